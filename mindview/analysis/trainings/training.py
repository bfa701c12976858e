"""A training as requests see it: a run that holds the series of all its runs, each curve once."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from msgspec.structs import asdict

from mindview.analysis.trainings.copies import twin
from mindview.analysis.trainings.derived import derived_lines, expression_in
from mindview.analysis.trainings.folders import Placed, is_mirror
from mindview.analysis.trainings.resumed import Resumed
from mindview.analysis.trainings.sources import Extent, Member, Source, is_placeholder
from mindview.readers.formats import FORMATS, STEPLESS_KINDS
from mindview.readers.records import Facts, Item, Key
from mindview.store.lines import Line, ReadAs, main_line
from mindview.store.run import Run
from mindview.wording import listing

_UNPLACED = Placed("", "")


class Strand(NamedTuple):
    """One writer's part of a training, through all of its resumes."""

    source: Source
    parts: list[Source]
    prefix: str
    suffix: str


class Origin(NamedTuple):
    strand: Strand
    tag: str  # As logged.

    def lines(self, read_as: ReadAs, kind: str) -> list[Line]:
        return list(self.strand.source.run.lines(self.tag, read_as, kind))


class Contents(NamedTuple):
    series: dict[Key, list[Origin]]  # More than one only where writers disagree.
    placeholders: list[str]
    copies: list[Origin]


class Training(Run):
    def __init__(
        self,
        name: str,
        members: Sequence[Member],
        placed: Mapping[str, Placed],
        reasons: Mapping[str, str],
        previous: "Training | None" = None,
    ) -> None:
        """`members` are in the order in which they began."""
        runs = self.runs = [each.run for each in members]
        self.name, self.members, self.placed, self.reasons = name, members, placed, reasons
        self.state = next((run.state for run in runs if run.state != "CACHED"), "CACHED")
        self.files = tuple(file for run in runs for file in run.files)
        self.logs = [log for run in runs for log in run.logs]
        self.problems = [problem for run in runs for problem in run.problems]
        self.version = object()
        self._generations = [run.generation for run in runs]
        grown = previous and previous._generations == self._generations
        self.generation = previous.generation if previous and grown else self.version
        # So that an append to a resumed training reads nothing again.
        self._resumed: dict[tuple[str, ...], Run] = dict(previous._resumed) if previous and grown else {}

    @property
    def folders(self) -> list[str]:
        return [run.name for run in self.runs]

    @cached_property
    def strands(self) -> list[Strand]:
        """Those whose curves are preferred come first."""
        parts = defaultdict(list)
        for member in self.members:
            _, _, prefix, suffix = self.placed.get(member.name, _UNPLACED)
            for source in () if len(self.members) > 1 and is_mirror(member, self.members) else member.sources:
                parts[source.format, prefix, suffix].append(source)
        strands = [Strand(self._stitched(key, each), each, *key[1:]) for key, each in parts.items()]
        return sorted(strands, key=lambda strand: strand.source.rank) if len(strands) > 1 else strands

    def _stitched(self, key: tuple[str, ...], parts: Sequence[Source]) -> Source:
        if len(parts) == 1:
            return parts[0]
        self._resumed[key] = Resumed([each.run for each in parts], self._resumed.get(key))
        return Source(self._resumed[key])

    @cached_property
    def contents(self) -> Contents:
        found = Contents({}, [], [])
        for strand in self.strands:
            source = strand.source
            rivals = {
                tag: origin.strand.source.head(origin.tag)
                for (tag, kind), (origin, *_) in found.series.items()
                if kind == "scalar" and origin.strand.source.format != source.format
                if origin.tag in origin.strand.source.extents
            }
            for tag, kind in source.run.keys:
                origin, key = Origin(strand, tag), (_shown_tag(strand, tag, kind), kind)
                if kind == "scalar" and tag not in source.extents and _is_placeholder(source.run, tag):
                    found.placeholders.append(tag)
                elif (
                    kind == "scalar"
                    and rivals
                    and tag in source.extents
                    and (same := twin(source, tag, rivals))
                ):
                    del rivals[same]
                    shown = found.series[same, kind]
                    if _goes_further(origin, shown[0]):
                        shown[0], origin = origin, shown[0]
                    found.copies.append(origin)
                else:
                    found.series.setdefault(key, []).append(origin)
        return found

    @cached_property
    def curves(self) -> dict[str, Extent]:
        """Those of the writer that is shown first, as another may count steps in its own way."""
        found: dict[str, Extent] = {}
        writer = None
        for (tag, kind), (origin, *_) in self.contents.series.items():
            source = origin.strand.source
            if kind == "scalar" and origin.tag in source.extents:
                writer = writer or source.format
                if source.format == writer:
                    found[tag] = source.extents[origin.tag]
        return found

    @property
    def last_step(self) -> int | None:
        return max((each.last for each in self.curves.values()), default=None)

    @property
    def resumes(self) -> list[int]:
        """The first step of each part that took over in a new folder."""
        starts: dict[tuple[str, str, str], list[int]] = defaultdict(list)
        for member in self.members if len(self.members) > 1 else ():
            if member.has_curves:
                _, _, prefix, suffix = self.placed.get(member.name, _UNPLACED)
                starts[member.format, prefix, suffix].append(member.start)
        first, *later = max(starts.values(), key=len, default=[0])
        return sorted({step for step in later if step > first})

    def origins(self, tag: str, kind: str = "scalar") -> list[tuple[Run, str]]:
        """Each run that logged a part of the series, with the tag as logged."""
        runs = {run.name: run for run in self.runs}
        return [
            (runs[part.name], logged)
            for strand, logged in self.contents.series.get((tag, kind), ())
            for part in strand.parts
            if part.run.has(logged, kind)
        ]

    def origin(self, tag: str, step: int | None = None, kind: str = "scalar") -> tuple[str, str]:
        """The run and the tag under which the point at a step was logged, or else the last point."""
        origins = self.origins(tag, kind) or [(self, tag)]
        begun = [
            (run, logged)
            for run, logged in origins
            if any(
                line.count and not line.is_metric and (step is None or line.first_step <= step)
                for line in run.lines(logged, kind=kind)
            )
        ]
        run, logged = (begun or origins)[-1]
        return run.name, logged

    def left_out(self) -> list[str]:
        """What the runs hold that the training does not show, in sentences."""
        copies = defaultdict(list)
        for strand, tag in self.contents.copies:
            copies[strand.parts[0].name, FORMATS[strand.source.format].title].append(f"`{tag}`")
        return [
            *(f"`{tag}` has only a placeholder, and is left out." for tag in self.contents.placeholders),
            *(
                f"{title} in {name} repeats {listing(tags)}. Each curve is shown once."
                for (name, title), tags in copies.items()
            ),
        ]

    # What follows makes it a run.

    @property
    def keys(self) -> Sequence[Key]:
        return list(self.contents.series)

    @property
    def format(self) -> str:
        return self.strands[0].source.format

    @property
    def kinds(self) -> set[str]:
        kinds = set().union(*(run.kinds for run in self.runs))
        return kinds - {"scalar"} if self.contents.placeholders and not self.tags("scalar") else kinds

    @cached_property
    def started(self) -> float:
        return min(run.started for run in self.runs)

    @property
    def times(self) -> tuple[float, float] | None:
        known = [times for run in self.runs if (times := run.times)]
        return (min(known)[0], max(last for _, last in known)) if known else None

    @cached_property
    def points(self) -> int:  # type: ignore[override]
        return sum(strand.source.run.points for strand in self.strands)

    @cached_property
    def facts(self) -> Facts:
        """The latest run that says a thing wins."""
        said: dict[str, Any] = {}
        for run in self.runs:
            said |= {name: value for name, value in asdict(run.facts).items() if value}
        return Facts(**said)

    @cached_property
    def set_aside(self) -> dict[Key, int]:  # type: ignore[override]
        if not any(strand.source.run.set_aside for strand in self.strands):
            return {}
        return {key: count for key in self.contents.series if (count := self.replaced(*key))}

    def extents(self) -> Mapping[str, tuple[int, int, int]]:
        return {
            tag: extent
            for (tag, kind), ((strand, logged), *_) in self.contents.series.items()
            if kind == "scalar" and (extent := strand.source.run.extents().get(logged))
        }

    def tags(self, kind: str) -> list[str]:
        return [key[0] for key in self.contents.series if key[1] == kind]

    def has(self, tag: str, kind: str) -> bool:
        return (tag, kind) in self.contents.series or (kind == "scalar" and bool(expression_in(self, tag)))

    def replaced(self, tag: str, kind: str = "scalar") -> int:
        origins = self.contents.series.get((tag, kind), ())
        return sum(strand.source.run.replaced(logged, kind) for strand, logged in origins)

    def lines(self, tag: str, read_as: ReadAs = "auto", kind: str = "scalar") -> list[Line]:
        origins = self.contents.series.get((tag, kind))
        if not origins:
            return derived_lines(self, tag, read_as) if kind == "scalar" else []
        lines = origins[0].lines(read_as, kind)
        for origin in origins[1:]:
            for line in origin.lines(read_as, kind):
                label = f"{FORMATS[origin.strand.source.format].title} {line.label}".strip()
                lines.append(line.but(label=label, job=lines[-1].job, rank=lines[-1].rank + 1))
        return lines

    def items(self, tag: str, kind: str, *, all_writes: bool = False) -> list[Item]:
        origins = self.contents.series.get((tag, kind), [])
        if kind in STEPLESS_KINDS:
            return [item for strand, logged in origins for item in strand.source.run.items(logged, kind)]
        # A reader fetches a value by the tag as logged.
        lines = origins[0].lines("writes" if all_writes else "auto", kind) if origins else []
        return main_line(lines).items(origins[0].tag) if lines else []


def _shown_tag(strand: Strand, tag: str, kind: str) -> str:
    if kind in STEPLESS_KINDS or tag.startswith(strand.prefix):
        return tag + strand.suffix
    return strand.prefix + tag


def _is_placeholder(run: Run, tag: str) -> bool:
    lines = run.lines(tag)
    return all(line.is_metric and is_placeholder(tag, line.read().values[-1]) for line in lines)


def _goes_further(one: Origin, other: Origin) -> bool:
    """A job that is killed loses what one writer had not yet flushed, and the other may have it."""
    own, theirs = (each.strand.source.extents[each.tag] for each in (one, other))
    return (
        own.points > theirs.points
        and (own.first, own.last) != (theirs.first, theirs.last)
        and (own.first <= theirs.first and own.last >= theirs.last)
    )
