"""Join runs into trainings, and keep that current without starting again for each append."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from itertools import chain

from mindview.analysis.trainings.copies import copy_links
from mindview.analysis.trainings.folders import Placed, folder_links, mirror_links, placements
from mindview.analysis.trainings.lone import LoneTraining
from mindview.analysis.trainings.resumes import id_links, resume_links
from mindview.analysis.trainings.sources import Link, Member
from mindview.analysis.trainings.training import Training
from mindview.readers.settings import Settings
from mindview.store.run import Run

SettingsOf = Callable[[Run], Settings]


class Joined:
    """The trainings of one snapshot. `choices` has the user's: runs with one text there are one training."""

    def __init__(
        self,
        runs: Mapping[str, Run],
        choices: Mapping[str, str],
        settings_of: SettingsOf,
        previous: "Joined | None" = None,
    ) -> None:
        known = previous.members if previous else {}
        self.members: dict[str, Member] = {
            name: member if (member := known.get(name)) and member.run is run else Member(run)
            for name, run in runs.items()
        }
        self.choices = choices
        self.trainings: dict[str, Training] = {}
        self.owners: dict[str, str] = {}  # The training of each run.
        self._watched: set[str] = set()
        self._has_copies: bool = False
        changed = [member for name, member in self.members.items() if member is not known.get(name)]
        if (
            previous
            and choices == previous.choices
            and known.keys() == runs.keys()
            and previous._holds_for(changed)
        ):
            self.owners, self._watched, self._has_copies = (
                previous.owners,
                previous._watched,
                previous._has_copies,
            )
            self.trainings = previous.trainings.copy()
            for name in {self.owners[member.name] for member in changed}:
                old = self.trainings[name]
                members = [self.members[each.name] for each in old.members]
                self.trainings[name] = _made(name, members, old.placed, old.reasons, old)
        else:
            self._join(settings_of, previous.trainings if previous else {})

    def _holds_for(self, changed: Iterable[Member]) -> bool:
        return all(
            each.name not in self._watched and self._outline(each) == self._outline(self.members[each.name])
            for each in changed
        )

    def _outline(self, member: Member) -> object:
        """All that joining has learnt from a run. Copies are compared again whenever its points double."""
        run, start = member.run, member.starts_late and member.start
        size = run.points.bit_length() if self._has_copies else bool(run.points)
        return run.generation, run.state, len(run.logs), run.keys, run.facts, start, size

    def _join(self, settings_of: SettingsOf, known: Mapping[str, Training]) -> None:
        members = self.members
        placed = placements(members, settings_of)
        below = defaultdict(list)
        for name, place in placed.items():
            below[place.folder].append(name)

        def settings_around(member: Member) -> Settings:
            if own := settings_of(member.run):
                return own
            folder = placed[member.name].folder if member.name in placed else member.name
            holders = (members[name].run for name in (folder, *below[folder]) if name in members)
            return next(filter(None, map(settings_of, holders)), {})

        # Values are read only where there are several writers.
        self._has_copies = len({each.format for each in members.values() if each.run.points}) > 1
        groups = _Groups(self.choices)
        links = chain(
            self._chosen_links(),
            folder_links(placed, members),
            mirror_links(placed, members),
            id_links(members.values()),
            resume_links(members.values(), settings_around, self._watched),
            copy_links(members.values() if self._has_copies else ()),
        )
        for link in links:
            groups.add(link)
        for name, member in members.items():
            if name not in self.owners:
                names = groups.of(name)
                if not names and name not in placed and name not in known:  # As for most, the first time.
                    self.trainings[name], self.owners[name] = _made(name, [member], {}, {}, None), name
                    continue
                own = (
                    sorted(map(members.__getitem__, names), key=lambda each: each.order)
                    if names
                    else [member]
                )
                training = self._training(own, placed, groups.reasons, known)
                self.trainings[training.name] = training
                self.owners.update(dict.fromkeys(names or [name], training.name))

    def _chosen_links(self) -> Iterable[Link]:
        first: dict[str, str] = {}
        for name, choice in self.choices.items():
            if name in self.members and (other := first.setdefault(choice, name)) != name:
                yield Link(name, other, f"You joined it to {other}.")

    def _training(
        self,
        members: list[Member],
        placed: Mapping[str, Placed],
        reasons: Mapping[str, str],
        known: Mapping[str, Training],
    ) -> Training:
        names = [each.name for each in members]
        own_places = {name: placed[name] for name in names if name in placed}
        own_reasons = {name: reasons[name] for name in names if name in reasons}
        # The first run with curves names it, so that a copy which appears later changes no name.
        name = (
            min(members, key=lambda each: (each.rank[0], not each.has_curves)).name
            if len(members) > 1
            else names[0]
        )
        if name in own_places:
            folder = own_places[name].folder
            if folder in names or (folder not in self.members and folder not in self.trainings):
                name = folder
        old = known.get(name)
        if old and (old.members, old.placed, old.reasons) == (members, own_places, own_reasons):
            return old
        return _made(name, members, own_places, own_reasons, old)


def _made(
    name: str,
    members: list[Member],
    placed: Mapping[str, Placed],
    reasons: Mapping[str, str],
    old: Training | None,
) -> Training:
    if len(members) == 1 and len(members[0].run.logs) < 2 and not (placed or reasons):
        return LoneTraining(members[0], old)
    return Training(name, members, placed, reasons, old)


class _Groups:
    """Sets of runs. Two that the user put in different trainings are never united."""

    def __init__(self, choices: Mapping[str, str]) -> None:
        self.reasons: dict[str, str] = {}
        self._choices = choices
        self._groups: dict[str, list[str]] = {}

    def of(self, name: str) -> list[str] | None:
        return self._groups.get(name)

    def add(self, link: Link) -> None:
        small, large = sorted((self._groups.setdefault(name, [name]) for name in link[:2]), key=len)
        if small is not large:
            if (
                self._choices
                and len({self._choices[name] for name in small + large if name in self._choices}) > 1
            ):
                return
            large += small
            self._groups.update(dict.fromkeys(small, large))
        self.reasons[link.run] = " ".join(filter(None, (self.reasons.get(link.run), link.reason)))
