"""Find the runs that take up an earlier one in a new folder."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from itertools import pairwise

from mindview.analysis.trainings.folders import parent_of
from mindview.analysis.trainings.settings import lasting
from mindview.analysis.trainings.sources import CLOCK_SLACK_SECONDS, Link, Member, shared_folders
from mindview.readers.settings import Settings

FEW_POINTS = 3  # A test of the finished model may have no curve of its training's.
UNEVEN_INTERVALS = 5  # Where steps come unevenly, as episodes do, a rerun's first can be late by chance.

_NUMBERED = re.compile(r"(^|/)(version_\d+|[A-Z][a-z]{2}\d\d_\d\d-\d\d-\d\d_[^/_]*)$")


def id_links(members: Collection[Member]) -> Iterator[Link]:
    by_id = defaultdict(list)
    for member in members:
        if member.id:
            by_id[member.format, member.id].append(member)
    for same in by_id.values():
        for earlier, later in pairwise(sorted(same, key=lambda each: each.order)):
            if later.order[0] > earlier.order[0]:  # Otherwise one folder is a backup of the other.
                yield Link(
                    later.name, earlier.name, f"It resumes {earlier.name}: both have the id {later.id}."
                )


def resume_links(
    members: Collection[Member], settings_of: Callable[[Member], Settings], watched: set[str]
) -> Iterator[Link]:
    """Settings are read only if some run starts late. `watched` gets the runs whose growth could matter."""
    # Agents often log nothing in their first steps, all alike.
    earliest: dict[str, int] = {}
    late = [each for each in members if each.starts_late]
    paces = {each.pace[0] for each in late}
    for member in members if late else ():
        for tag, extent in member.extents.items():
            if tag in paces and (tag not in earliest or extent.first < earliest[tag]):
                earliest[tag] = extent.first
    late = [each for each in late if each.start > earliest[each.pace[0]] or each.pace[1].points < FEW_POINTS]
    formats = {each.format for each in late}
    keys = {
        each.name: (each.format, lasting(settings_of(each)) or _numbered_in(each.name))
        for each in members
        if each.format in formats and each.has_curves
    }
    peers = defaultdict(list)
    for member in members:
        if member.name in keys and keys[member.name][1]:
            peers[keys[member.name]].append(member)
    resumed: set[str] = set()
    for later in sorted(late, key=lambda each: each.order):
        equal = isinstance(keys[later.name][1], frozenset)
        before = [each for each in peers.get(keys[later.name], ()) if _began_before(each, later)]
        watched.update(each.name for each in before)
        if fitting := [each for each in before if _reaches(each, later, must_end_there=not equal)]:
            earlier = min(fitting, key=lambda each: _remoteness(each, later, resumed))
            resumed.add(earlier.name)
            settings = "the settings are equal" if equal else "neither has settings"
            if later.id and later.id == earlier.id:
                continue
            where = "inside" if later.start <= earlier.last_step else "at the end of"
            yield Link(
                later.name,
                earlier.name,
                f"It resumes {earlier.name}: {settings}, "
                f"and it starts at step {later.start:,}, {where} that run's curve.",
            )


def _numbered_in(name: str) -> str:
    """Without settings, only the folders that a trainer numbers or dates by itself can be one training."""
    return parent_of(name) if _NUMBERED.search(name) else ""


def _began_before(earlier: Member, later: Member) -> bool:
    tag, curve = later.pace
    own = earlier.extents.get(tag) or earlier.pace[1]
    even = own.points < 2 or own.interval.is_integer()
    lead = curve.first - own.first
    return earlier is not later and lead > (0 if even else UNEVEN_INTERVALS * own.interval)


def _reaches(earlier: Member, later: Member, *, must_end_there: bool) -> bool:
    # What was logged between the last flush and the checkpoint can be lost.
    gap = later.start - earlier.last_step
    if gap > 2 * max(earlier.pace[1].interval, later.pace[1].interval, 1) or (must_end_there and gap < 0):
        return False
    (_, ended), (began, _) = earlier.times, later.times
    return not ended or not began or ended <= began + CLOCK_SLACK_SECONDS


def _remoteness(earlier: Member, later: Member, resumed: set[str]) -> tuple[float, ...]:
    shared = shared_folders([earlier.name.split("/"), later.name.split("/")])
    return -shared, earlier.name in resumed, abs(later.start - earlier.last_step), -earlier.run.started
