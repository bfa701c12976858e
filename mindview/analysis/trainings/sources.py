"""What joining needs to know of a run. Each fact is worked out when it is first asked for."""

from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import NamedTuple

from msgspec import Struct

from mindview.analysis.roles import LOSSES, Role, roles_of
from mindview.lazy import cached_property
from mindview.readers.formats import DIALECTS, natural_key
from mindview.store.lines import Line, main_line
from mindview.store.run import Run

CLOCK_SLACK_SECONDS = 60  # Two machines' clocks differ.
HEAD_POINTS = 16
MAX_TELLING_CURVES = 6
SYSTEM_TAGS = "system/"  # They describe the machine, and count steps of their own.
SESSION_START = "_hparams_/session_start_info"


class Link(NamedTuple):
    """Two runs belong together. The reason is said of the first."""

    run: str
    other: str
    reason: str


class Extent(Struct, frozen=True, gc=False):
    points: int
    first: int
    last: int

    @property
    def interval(self) -> float:
        return abs(self.last - self.first) / max(1, self.points - 1)


def shared_folders(paths: Iterable[Sequence[str]]) -> int:
    """How many folders these paths have in common from the start."""
    return len([*takewhile(lambda parts: len(set(parts)) == 1, zip(*paths, strict=False))])


def is_placeholder(tag: str, value: float) -> bool:
    """Of a metric that was declared at step 0: Lightning logs -1, and its manual has users log 0."""
    return value == 0 or (value == -1 and tag.startswith(("hp_metric", "hp/")))


def is_placeholder_line(tag: str, line: Line) -> bool:
    return line.is_metric and is_placeholder(tag, line.point(line.count - 1).value)


def may_start_late(run: Run) -> bool:
    """Most runs begin at once, and this is asked of thousands."""
    return bool([first for _, first, _ in run.extents().values() if first > 1])


class Source:
    """What one writer left in a run, or in the runs of a training that was resumed."""

    def __init__(self, run: Run) -> None:
        self.run, self.name, self.format = run, run.name, run.format

    @property
    def rank(self) -> tuple[bool, bool, str]:
        """The copy to show comes first: event files have real steps, and not every table has times."""
        return self.format not in DIALECTS, not self.run.times, self.format

    @cached_property
    def extents(self) -> dict[str, Extent]:
        """Of the curves that say how the training went."""
        extents = self.run.extents().items()
        return {tag: Extent(*each) for tag, each in extents if each[0] and not tag.startswith(SYSTEM_TAGS)}

    def line(self, tag: str) -> Line:
        return main_line(self.run.lines(tag))

    def head(self, tag: str, step: int | None = None) -> list[float]:
        """A curve's first values, or those from a step on."""
        if (tag, step) not in self._heads:
            line = self.run.lines(tag)[0]
            start = 0 if step is None else line.window(step, None)[0]
            self._heads[tag, step] = line.read(start, start + HEAD_POINTS).values.tolist()
        return self._heads[tag, step]

    @cached_property
    def _heads(self) -> dict[tuple[str, int | None], list[float]]:
        return {}

    @cached_property
    def telling_heads(self) -> dict[str, list[float]]:
        """The first values of the curves that no two trainings share, unlike schedules and counters."""
        roles = roles_of(tuple(self.extents))
        tags = [tag for tag, role in roles.items() if role not in (Role.RATE, Role.GAUGE)]
        tags.sort(key=lambda tag: (roles[tag] not in LOSSES, tag.lower()))
        heads = {tag: self.head(tag) for tag in tags[:MAX_TELLING_CURVES]}
        return {tag: head for tag, head in heads.items() if 2 * len(set(head)) > len(head) and any(head)}


class Member(Source):
    """A run, as a part of a training."""

    @property
    def id(self) -> str | None:
        return self.run.facts.id

    @property
    def order(self) -> tuple[float, list[str | int]]:
        return self.run.facts.started or self.times[0] or self.run.started, natural_key(self.name)

    @property
    def times(self) -> tuple[float, float]:
        """Of its first and last points, or zeros."""
        return self.run.times or (0, 0)

    @property
    def is_session(self) -> bool:
        return self.run.has(SESSION_START, "hparams")

    @property
    def has_curves(self) -> bool:
        return bool(self.extents)

    @cached_property
    def pace(self) -> tuple[str, Extent]:
        """The curve with the most points. A resumed job may well log a total at step 0 again."""
        longest = "", Extent(0, 0, 0)
        for tag, extent in self.extents.items():
            if extent.points > longest[1].points:
                longest = tag, extent
        return longest

    @property
    def start(self) -> int:
        return self.pace[1].first

    @property
    def starts_late(self) -> bool:
        if not may_start_late(self.run):
            return False
        dense = (each for each in self.extents.values() if 2 * each.points >= self.pace[1].points)
        return self.has_curves and all(each.first > max(1, each.interval) for each in dense)

    @property
    def last_step(self) -> int:
        return max([each.last for each in self.extents.values()], default=0)

    @cached_property
    def sources(self) -> list[Source]:
        """One for each writer of scalars. Its other files go with the first."""
        run = self.run
        if len(run.logs) < 2:
            return [self]
        formats = sorted(
            {log.file.format for log in run.logs if any(key[1] == b"scalar" for key in log.keys)}
        )
        if len(formats) < 2:
            return [self]
        parts = []
        for own in formats:
            others = (
                set(formats) - {own} if own == formats[0] else {each.format for each in run.files} - {own}
            )
            files = tuple(file for file in run.files if file.format not in others)
            logs = [log for log in run.logs if log.file.format not in others]
            parts.append(Source(Run(run.name, files, run.state, logs)))
        return parts
