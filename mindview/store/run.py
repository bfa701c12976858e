"""One run as requests see it. It never changes: when its files do, a new one takes its place."""

import copy
import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal

from msgspec.structs import asdict

from mindview.lazy import cached_property
from mindview.readers.columns import row_at, rows
from mindview.readers.formats import FORMATS, STEPLESS_KINDS, time_in
from mindview.readers.records import Facts, Item, Key, Problem, SourceFile
from mindview.store.chunks import Chunk, IndexDamaged, LogState
from mindview.store.survey import Extent, Numbers, survey

if TYPE_CHECKING:
    from mindview.readers.points import Points
    from mindview.store.lines import Line, ReadAs
    from mindview.store.steps import Steps

SHORT_BYTES = 1 << 16
CacheState = Literal["NOT_IN_CACHE", "CACHING", "CACHED"]
_RUN_FORMATS = {"lineage": "mindspore", "projector": "tensorboard"}
_NO_FACTS, _NO_NUMBERS = Facts(), Numbers()


class Run:
    def __init__(
        self,
        name: str,
        files: tuple[SourceFile, ...],
        state: CacheState = "NOT_IN_CACHE",
        logs: Sequence[LogState] = (),
        problems: Sequence[Problem] = (),
        previous: "Run | None" = None,
    ) -> None:
        """What `previous` learnt by reading the index is not read again."""
        self.name, self.files, self.state, self.logs = name, files, state, logs
        self.problems = list(problems)
        self.version = object()  # Stands for this run in caches, which must not keep it alive.
        self.generation = self.version  # The same for as long as the run's files only grow.
        self.points = 0  # Scalars that stand, in all lines.
        self.set_aside: dict[Key, int] = {}  # How many points resumes replaced, where they did.
        self._extents: dict[str, Extent] = {}
        self._numbers = _NO_NUMBERS
        self._steps: Steps | None = None  # Only where steps ever fail to rise.
        if logs:
            self._survey(previous)

    @property
    def keys(self) -> Sequence[Key]:
        return list(self._numbers)

    @property
    def own_files(self) -> list[SourceFile]:
        """Without those that only give settings."""
        return [file for file in self.files if FORMATS[file.format].makes_a_run]

    @property
    def format(self) -> str:
        for file in self.files:
            if file.format != "graph" and FORMATS[file.format].makes_a_run:
                return _RUN_FORMATS.get(file.format, file.format)
        return "graph"

    @cached_property
    def kinds(self) -> set[str]:
        return {FORMATS[file.format].kind for file in self.files} - {""} | self._numbers.tags.keys()

    @cached_property
    def facts(self) -> Facts:
        """What all its files say. Logs win over side files, and later files over earlier ones."""
        if not [log for log in self.logs if log.facts]:
            return _NO_FACTS
        merged: dict[str, Any] = {}
        for log in sorted(self.logs, key=lambda log: FORMATS[log.file.format].role == "log"):
            for name, value in asdict(log.facts).items() if log.facts else ():
                if value is not None:
                    merged[name] = merged.get(name, {}) | value if isinstance(value, dict) else value
        return Facts(**merged)

    @cached_property
    def started(self) -> float:
        """As logged, or the time in its earliest log's name, which copying and appending leave as it is."""
        times = [time_in(file.name) or file.mtime_ns / 1e9 for file in self.own_files]
        return self.facts.started or float(min(times))

    @property
    def updated(self) -> float:
        return max([file.mtime_ns for file in self.own_files]) / 1e9

    def tags(self, kind: str) -> list[str]:
        return [*self._numbers.tags.get(kind, ())]

    def has(self, tag: str, kind: str) -> bool:
        return (tag, kind) in self._numbers

    def replaced(self, tag: str, kind: str = "scalar") -> int:
        return self.set_aside.get((tag, kind), 0)

    def extents(self) -> Mapping[str, Extent]:
        """Of the main line of each scalar that is a curve, and not only a metric of `add_hparams`."""
        return self._extents

    @cached_property
    def times(self) -> tuple[float, float] | None:
        """The wall times of its first and last scalar, if it logs any."""
        logged: set[float] = set()
        for log in self.logs:
            for chunk in log.chunks:
                for (_, kind), row in zip(log.keys, rows(chunk.table), strict=False):
                    if row[1] and kind == b"scalar":
                        logged.update(row[5:7])
        ends = [time for time in logged if 0 < time < math.inf]
        return (min(ends), max(ends)) if ends else None

    def holds_the_same_as(self, other: "Run") -> bool:
        return (self.files, self.logs, self.problems) == (other.files, other.logs, other.problems)

    def with_logs(self, logs: Sequence[LogState]) -> "Run":
        """The same run, with its chunks in another place."""
        run = copy.copy(self)
        run.logs = logs
        return run

    def lines(self, tag: str, read_as: "ReadAs" = "auto", kind: str = "scalar") -> "list[Line]":
        """One for each job and rank that wrote the tag. Kinds without steps always give every write."""
        if (numbers := self._numbers.get((tag, kind))) is None:
            return []
        judged = read_as in ("auto", "resumes") and kind not in STEPLESS_KINDS
        if judged and self._steps and (tag, kind) in self._steps.judged:
            return self._steps.lines(self.logs, numbers, guess=read_as == "auto")
        from mindview.store.steps import as_written  # Logs are being scanned before NumPy is imported.

        return as_written(self.logs, numbers, by_file=read_as == "files")

    def line(self, tag: str, read_as: "ReadAs" = "auto", kind: str = "scalar") -> "Line | None":
        """The main line."""
        return max(self.lines(tag, read_as, kind), key=lambda line: line.precedence, default=None)

    def short_curves(self) -> tuple[Chunk, Mapping[str, int]] | None:
        """If the run is one small chunk, that and the row of each scalar which stands as it was written."""
        if not self._extents or not (short := self._short_chunk()):
            return None
        own = self._numbers.scalar_rows[short[0]]
        if self._steps or own.keys() != self._extents.keys():
            judged = self._steps.judged if self._steps else ()
            own = {tag: own[tag] for tag in self._extents if tag in own and (tag, "scalar") not in judged}
        return short[1], own

    def short_last_values(self, tags: Sequence[str]) -> dict[str, float] | None:
        """The last value of each of these curves, if the run is one small chunk whose steps only rise."""
        if self._steps or not (short := self.short_curves()):
            return None
        chunk, own = short
        try:
            held = chunk.in_memory()
            return {tag: held.last_value(own[tag]) for tag in tags if tag in own}
        except IndexDamaged:
            return None

    def _short_chunk(self) -> tuple[int, Chunk] | None:
        """The run's only chunk if it is small, after the position of its log."""
        found = None
        for at, log in enumerate(self.logs):
            if chunks := log.chunks:
                if found or len(chunks) > 1 or chunks[0].size > SHORT_BYTES:
                    return None
                found = at, chunks[0]
        return found

    def _only_item(self, tag: str, kind: str) -> Item | None:
        """A short run's one record of a kind without steps. A list reads the settings of thousands."""
        if (
            kind not in STEPLESS_KINDS
            or (tag, kind) not in self._numbers
            or not (short := self._short_chunk())
        ):
            return None
        at, chunk = short
        number, log = self._numbers[tag, kind][at], self.logs[at]
        if number is None or (row := row_at(chunk.table, number)).points != 1:
            return None
        try:
            return Item(
                row.first_step, row.first_time, log.file, int(chunk.last_value(number)), tag, log.probes
            )
        except IndexDamaged:
            return None

    def scalars(self, tag: str, *, all_writes: bool = False) -> "Points | None":
        """The main line, read whole."""
        line = self.line(tag, "writes" if all_writes else "auto")
        return line.read() if line else None

    def items(self, tag: str, kind: str, *, all_writes: bool = False) -> list[Item]:
        if item := self._only_item(tag, kind):
            return [item]
        line = self.line(tag, "writes" if all_writes else "auto", kind)
        return line.items(tag) if line else []

    def hparams_metrics(self) -> dict[str, float]:
        """The values that `add_hparams` wrote, by tag."""
        return {
            tag: value
            for (tag, kind), numbers in self._numbers.items()
            if kind == "scalar" and self._steps
            for value in self._steps.metrics(self.logs, numbers)
        }

    def _survey(self, previous: "Run | None") -> None:
        """Count the series from the tables alone. Only those whose steps ever fall are looked at closely."""
        found = survey(self.logs)
        self._numbers, self._extents = found.numbers, found.curves
        for count, _, _ in found.curves.values():
            self.points += count
        for key, count in found.undecodable.items():
            self._note_undecodable(key, count)
        if found.irregular:
            from mindview.store.steps import Steps

            self._steps = Steps(
                self.logs, self._numbers, found.irregular, previous._steps if previous else None
            )
            for key in found.irregular:
                self._settle(key)

    def _settle(self, key: Key) -> None:
        tag, kind = key
        lines = self.lines(tag, kind=kind)
        if replaced := sum(line.replaced for line in lines):
            self.set_aside[key] = replaced
        if kind == "scalar":
            self.points += sum(line.count for line in lines) - self._extents.pop(tag)[0]
            main = max(lines, key=lambda line: line.precedence)
            if main.count and not main.is_metric:
                self._extents[tag] = main.count, main.first_step, main.last_step

    def _note_undecodable(self, key: Key, count: int) -> None:
        first = self.items(*key, all_writes=True)[0]
        more = f", and likewise at {count - 1:,} more" if count > 1 else ""
        message = f"Skipped the scalar {key[0]!r} at step {first.step}{more}: it is not one real number."
        self.problems.append(Problem(self.name, first.file.name, first.offset, message))
        self._numbers = Numbers(each for each in self._numbers.items() if each[0] != key)
