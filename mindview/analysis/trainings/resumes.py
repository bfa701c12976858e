"""Find the runs that take up an earlier one in a new folder."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from itertools import accumulate, compress, pairwise

import numpy as np
from numpy.typing import NDArray

from mindview.analysis.trainings.folders import parent_of
from mindview.analysis.trainings.settings import lasting
from mindview.analysis.trainings.sources import CLOCK_SLACK_SECONDS, Link, Member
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
        for tag, (points, first, _) in member.run.extents().items():
            if tag in paces and points and first < earliest.get(tag, math.inf):
                earliest[tag] = first
    late = [each for each in late if each.start > earliest[each.pace[0]] or each.pace[1].points < FEW_POINTS]
    formats = {each.format for each in late}
    keys = {
        each.name: (each.format, lasting(settings_of(each)) or _numbered_in(each.name))
        for each in members
        if each.format in formats and each.run.points
    }
    alike: dict[object, list[Member]] = {key: [] for each in late if (key := keys[each.name])[1]}
    for member in members if alike else ():
        if (same := alike.get(keys.get(member.name))) is not None and member.has_curves:
            same.append(member)
    peers = {key: _Peers(same) for key, same in alike.items() if len(same) > 1}
    for later in sorted(late, key=lambda each: each.order):
        equal = isinstance((key := keys[later.name])[1], frozenset)
        if key in peers and (earlier := peers[key].resumed_by(later, must_end_there=not equal)):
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
    for each in peers.values():
        watched.update(member.name for member in compress(each.members, each.began_before))


def _numbered_in(name: str) -> str:
    """Without settings, only the folders that a trainer numbers or dates by itself can be one training."""
    return parent_of(name) if _NUMBERED.search(name) else ""


class _Peers:
    """Runs that could resume each other, as columns: each of thousands may be weighed against all."""

    def __init__(self, members: list[Member]) -> None:
        self.members = members
        facts = [(each.last_step, each.pace[1].interval, each.times[1], each.run.started) for each in members]
        self._last_steps, self._intervals, self._ended, self._started = np.array(facts, float).T
        self.began_before, self._resumed = np.zeros((2, len(members)), bool)  # Any that was asked about.
        self._beginnings: dict[str, NDArray[np.float64]] = {}
        below = defaultdict(list)
        for number, member in enumerate(members):
            for folder in _way_to(member.name):
                below[folder].append(number)
        self._below = {folder: np.array(numbers) for folder, numbers in below.items()}

    def resumed_by(self, later: Member, *, must_end_there: bool) -> Member | None:
        """The nearest by folder that fits; of those one not yet resumed, the nearest by step, the latest."""
        tag, curve = later.pace
        if tag not in self._beginnings:
            self._beginnings[tag] = np.array([_beginning(each, tag) for each in self.members])
        fits = self._beginnings[tag] < curve.first
        self.began_before |= fits
        # What was logged between the last flush and the checkpoint can be lost.
        gaps = float(later.start) - self._last_steps
        fits &= gaps <= 2 * np.maximum(self._intervals, max(curve.interval, 1))
        if must_end_there:
            fits &= gaps >= 0
        if began := later.times[0]:
            fits &= self._ended <= began + CLOCK_SLACK_SECONDS
        for folder in reversed(_way_to(later.name)):
            numbers = self._below[folder]
            if len(numbers := numbers[fits[numbers]]):
                order = -self._started[numbers], np.abs(gaps[numbers]), self._resumed[numbers]
                best = int(numbers[np.lexsort(order)[0]])
                self._resumed[best] = True
                return self.members[best]
        return None


def _way_to(name: str) -> list[str]:
    """The log folder, each folder on the way, and the run's own."""
    return list(accumulate(name.split("/"), "{}/{}".format, initial=""))


def _beginning(member: Member, tag: str) -> float:
    """A curve that starts after this step began later than the member's."""
    own = member.extents.get(tag) or member.pace[1]
    even = own.points < 2 or own.interval.is_integer()
    return own.first + (0.0 if even else UNEVEN_INTERVALS * own.interval)
