"""A training as requests see it: a run that holds the series of all its runs, each curve once."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from msgspec.structs import asdict

from mindview.analysis.trainings.copies import twin
from mindview.analysis.trainings.derived import derived_lines, expression_in
from mindview.analysis.trainings.folders import Placed, is_mirror
from mindview.analysis.trainings.sources import Extent, Member
from mindview.analysis.trainings.strands import Strand
from mindview.lazy import cached_property
from mindview.readers.formats import FORMATS, STEPLESS_KINDS
from mindview.readers.records import Facts, Item, Key
from mindview.store.chunks import Chunk
from mindview.store.lines import Line, ReadAs, main_line
from mindview.store.run import Run
from mindview.wording import listing

_UNPLACED = Placed("", "")


class Origin(NamedTuple):
    strand: Strand
    tag: str  # As logged.

    def lines(self, read_as: ReadAs, kind: str) -> list[Line]:
        return list(self.strand.run.lines(self.tag, read_as, kind))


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
        self._stitched = previous._stitched_runs() if previous and grown else {}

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
        strands = [Strand(each, *key[1:], self._stitched.get(key)) for key, each in parts.items()]
        return sorted(strands, key=lambda strand: strand.rank) if len(strands) > 1 else strands

    def _stitched_runs(self) -> dict[tuple[str, str, str], Run]:
        strands = self.strands if len(self.runs) > 1 else ()
        return {(each.format, each.prefix, each.suffix): each.stitched for each in strands if each.stitched}

    @cached_property
    def contents(self) -> Contents:
        found = Contents({}, [], [])
        for strand in self.strands:
            rivals = {
                tag: (other, logged)
                for (tag, kind), ((other, logged), *_) in found.series.items()
                if kind == "scalar" and other.format != strand.format and logged in other.extents
            }
            for tag, kind in strand.keys:
                origin, is_curve = Origin(strand, tag), kind == "scalar" and tag in strand.extents
                if kind == "scalar" and not is_curve and strand.has_only_a_placeholder(tag):
                    found.placeholders.append(tag)
                elif is_curve and rivals and (same := twin(strand, tag, rivals)):
                    del rivals[same]
                    shown = found.series[same, kind]
                    if _goes_further(origin, shown[0]):
                        shown[0], origin = origin, shown[0]
                    found.copies.append(origin)
                else:
                    found.series.setdefault((strand.shown_tag(tag, kind), kind), []).append(origin)
        return found

    @cached_property
    def curves(self) -> dict[str, Extent]:
        """Those of the writer that is shown first, as another may count steps in its own way."""
        if len(self.strands) == 1 and not self.placed:
            return self.strands[0].extents
        shown = [
            (tag, strand, strand.extents[logged])
            for (tag, kind), ((strand, logged), *_) in self.contents.series.items()
            if kind == "scalar" and logged in strand.extents
        ]
        return {tag: extent for tag, strand, extent in shown if strand.format == shown[0][1].format}

    @property
    def last_step(self) -> int | None:
        return max([each.last for each in self.curves.values()], default=None)

    @property
    def resumes(self) -> list[int]:
        """The first step of each part that took over in a new folder."""
        if len(self.members) == 1:
            return []
        starts: dict[tuple[str, str, str], list[int]] = defaultdict(list)
        for member in self.members:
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

    def origin(self, tag: str, step: int | None = None, wall_time: float = 0) -> tuple[str, str]:
        """The run and the tag under which the point at a step was logged, or else the last point.

        Its time tells a point that a resume replaced from the one in its place.
        """
        origins = self.origins(tag) or [(self, tag)]
        begun = [
            (run, logged)
            for run, logged in origins
            if any(
                line.count and not line.is_metric and (step is None or line.first_step <= step)
                for line in run.lines(logged)
            )
        ]
        then = [(run, logged) for run, logged in begun if run.times and run.times[0] <= wall_time]
        run, logged = (then or begun or origins)[-1]
        return run.name, logged

    def left_out(self) -> list[str]:
        """What the runs hold that the training does not show, in sentences."""
        copies = defaultdict(list)
        for strand, tag in self.contents.copies:
            copies[strand.parts[0].name, FORMATS[strand.format].title].append(f"`{tag}`")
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
        formats = {source.format for member in self.members for source in member.sources}
        return formats.pop() if len(formats) == 1 else self.strands[0].format

    @property
    def kinds(self) -> set[str]:
        kinds = set().union(*(run.kinds for run in self.runs))
        return kinds if self.curves or self.tags("scalar") else kinds - {"scalar"}

    @cached_property
    def started(self) -> float:
        return min(run.started for run in self.runs)

    @property
    def updated(self) -> float:
        return max(run.updated for run in self.runs)

    @property
    def times(self) -> tuple[float, float] | None:
        known = [times for run in self.runs if (times := run.times)]
        return (min(known)[0], max(last for _, last in known)) if known else None

    @cached_property
    def points(self) -> int:  # type: ignore[override]
        return sum(strand.run.points for strand in self.strands)

    @cached_property
    def facts(self) -> Facts:
        """The latest run that says a thing wins."""
        if len(self.runs) == 1:
            return self.runs[0].facts
        said: dict[str, Any] = {}
        for run in self.runs:
            said |= {name: value for name, value in asdict(run.facts).items() if value}
        return Facts(**said)

    @cached_property
    def set_aside(self) -> dict[Key, int]:  # type: ignore[override]
        if not any(strand.run.set_aside for strand in self.strands):
            return {}
        return {key: count for key in self.contents.series if (count := self.replaced(*key))}

    def extents(self) -> Mapping[str, tuple[int, int, int]]:
        return {
            tag: extent
            for (tag, kind), ((strand, logged), *_) in self.contents.series.items()
            if kind == "scalar" and (extent := strand.run.extents().get(logged))
        }

    def tags(self, kind: str) -> list[str]:
        return [key[0] for key in self.contents.series if key[1] == kind]

    def has(self, tag: str, kind: str) -> bool:
        return (tag, kind) in self.contents.series or (kind == "scalar" and bool(expression_in(self, tag)))

    def replaced(self, tag: str, kind: str = "scalar") -> int:
        origins = self.contents.series.get((tag, kind), ())
        return sum(strand.run.replaced(logged, kind) for strand, logged in origins)

    def lines(self, tag: str, read_as: ReadAs = "auto", kind: str = "scalar") -> list[Line]:
        origins = self.contents.series.get((tag, kind))
        if not origins:
            return derived_lines(self, tag, read_as) if kind == "scalar" else []
        lines = origins[0].lines(read_as, kind)
        for origin in origins[1:]:
            for line in origin.lines(read_as, kind):
                label = f"{FORMATS[origin.strand.format].title} {line.label}".strip()
                lines.append(line.but(label=label, job=lines[-1].job, rank=lines[-1].rank + 1))
        return lines

    def short_curves(self) -> tuple[Chunk, Mapping[str, int]] | None:
        return self.runs[0].short_curves() if len(self.runs) == 1 and not self.placed else None

    def short_last_values(self, tags: Sequence[str]) -> None:
        return None

    def items(self, tag: str, kind: str, *, all_writes: bool = False) -> list[Item]:
        origins = self.contents.series.get((tag, kind), [])
        if kind in STEPLESS_KINDS:
            return [item for strand, logged in origins for item in strand.run.items(logged, kind)]
        # A reader fetches a value by the tag as logged.
        lines = origins[0].lines("writes" if all_writes else "auto", kind) if origins else []
        return main_line(lines).items(origins[0].tag) if lines else []


def _goes_further(one: Origin, other: Origin) -> bool:
    """A job that is killed loses what one writer had not yet flushed, and the other may have it."""
    own, theirs = (each.strand.extents[each.tag] for each in (one, other))
    covers = own.first <= theirs.first and own.last >= theirs.last
    return covers and (own.first, own.last) != (theirs.first, theirs.last) and own.points > theirs.points
