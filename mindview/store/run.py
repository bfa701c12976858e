"""One run as requests see it. It never changes: when its files do, a new one takes its place."""

import copy
import functools
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal

from msgspec.structs import asdict

from mindview.readers.columns import rows
from mindview.readers.formats import FORMATS, HPARAMS_END, STEPLESS_KINDS, file_order
from mindview.readers.records import Facts, Item, Key, Problem, RawKey, SourceFile
from mindview.store.chunks import LogState, decode_keys

if TYPE_CHECKING:
    from mindview.store.series import Points, Writes

CacheState = Literal["NOT_IN_CACHE", "CACHING", "CACHED"]
_PLUGIN_KINDS = "image", "histogram", "audio", "text", "pr_curve"
_RUN_FORMATS = {"lineage": "mindspore", "projector": "tensorboard"}

_Numbers = Mapping[Key, Sequence[int | None]]  # Each series' row in each log's tables.


@functools.lru_cache(maxsize=16)
def _list_series(*logs: tuple[str, tuple[RawKey, ...]]) -> tuple[_Numbers, list[list[Key]]]:
    """The series of logs with these formats and keys, and each log's own. Runs of one sweep share them."""
    numbers: dict[Key, list[int | None]] = {}
    keys_by_log = [list(decode_keys(keys)) for _, keys in logs]
    for position, keys in enumerate(keys_by_log):
        for number, (tag, kind) in enumerate(keys):
            # A tensor with no plugin's name is of the kind that an earlier file gave its tag.
            if kind == "tensor" and logs[position][0] == "tensorboard" and (tag, kind) not in numbers:
                keys[number] = tag, next((each for each in _PLUGIN_KINDS if (tag, each) in numbers), kind)
        for number, key in enumerate(keys):
            numbers.setdefault(key, [None] * len(logs))[position] = number
    return numbers, keys_by_log


class Run:
    def __init__(
        self,
        name: str,
        files: tuple[SourceFile, ...],
        state: CacheState = "NOT_IN_CACHE",
        logs: Sequence[LogState] = (),
        problems: Sequence[Problem] = (),
    ) -> None:
        self.name, self.files, self.state, self.logs = name, files, state, logs
        self.problems = list(problems)
        self.version = object()  # Stands for this run in caches, which must not keep it alive.
        self.generation = self.version  # The same for as long as the run's files only grow.
        self.points = 0  # Scalars that stand.
        self._numbers: _Numbers = {}
        self._untidy: dict[Key, int] = {}  # Series with writes set aside, and how many are worth a notice.
        if logs:
            self._survey()

    @property
    def keys(self) -> Sequence[Key]:
        return list(self._numbers)

    @property
    def own_files(self) -> list[SourceFile]:
        """Without those that only give settings."""
        return [file for file in self.files if FORMATS[file.format].makes_a_run]

    @property
    def format(self) -> str:
        format = next((file.format for file in self.own_files if file.format != "graph"), "graph")
        return _RUN_FORMATS.get(format, format)

    @property
    def kinds(self) -> set[str]:
        return {FORMATS[file.format].kind for file in self.files} - {""} | {kind for _, kind in self._numbers}

    @functools.cached_property
    def facts(self) -> Facts:
        """What all its files say. Logs win over side files, and later files over earlier ones."""
        merged: dict[str, Any] = {}
        for log in sorted(self.logs, key=lambda log: FORMATS[log.file.format].role == "log"):
            for name, value in asdict(log.facts).items() if log.facts else ():
                if value is not None:
                    merged[name] = merged.get(name, {}) | value if isinstance(value, dict) else value
        return Facts(**merged)

    @functools.cached_property
    def started(self) -> float:
        """As logged, or the time in its earliest log's name, which copying and appending leave as it is."""
        times = (file_order(file.name)[0] or file.mtime_ns / 1e9 for file in self.own_files)
        return self.facts.started or float(min(times))

    @property
    def updated(self) -> float:
        return max(file.mtime_ns for file in self.own_files) / 1e9

    def tags(self, kind: str) -> list[str]:
        return [key[0] for key in self._numbers if key[1] == kind]

    def has(self, tag: str, kind: str) -> bool:
        return (tag, kind) in self._numbers

    def replaced(self, tag: str, kind: str = "scalar") -> int:
        """How many points later writes have set aside, except where MindSpore wrote a step twice."""
        return self._untidy.get((tag, kind), 0)

    def holds_the_same_as(self, other: "Run") -> bool:
        return (self.files, self.logs, self.problems) == (other.files, other.logs, other.problems)

    def with_logs(self, logs: Sequence[LogState]) -> "Run":
        """The same run, with its chunks in another place."""
        run = copy.copy(self)
        run.logs = logs
        return run

    # The methods below read the index and can raise IndexDamaged. Queries call them through `Logs`.

    def scalars(self, tag: str, *, all_writes: bool = False) -> "Points | None":
        key = tag, "scalar"
        if key not in self._numbers:
            return None
        writes = self._writes(key)
        return (
            writes.points.take(writes.standing()) if key in self._untidy and not all_writes else writes.points
        )

    def items(self, tag: str, kind: str, *, all_writes: bool = False) -> list[Item]:
        if (tag, kind) not in self._numbers:
            return []
        return self._writes((tag, kind)).items(
            tag, standing_only=(tag, kind) in self._untidy and not all_writes
        )

    def hparams_metrics(self) -> dict[str, float]:
        """The values that `add_hparams` wrote, by tag."""
        metrics = {}
        for position, log in enumerate(self.logs):
            if HPARAMS_END in log.keys:
                for tag, kind in decode_keys(log.keys):
                    if kind == "scalar":
                        writes = self._writes((tag, kind), slice(position, position + 1))
                        for index in writes.hparams_metrics():
                            metrics[tag] = float(writes.points.values[index])
        return metrics

    def _writes(self, key: Key, logs: slice = slice(None)) -> "Writes":
        from mindview.store.series import Writes  # Logs are being scanned before NumPy has been imported.

        return Writes(self.logs[logs], self._numbers[key][logs])

    def _survey(self) -> None:
        """List and count the series from the tables alone; only those whose steps ever fall are read."""
        last_steps: dict[Key, int] = {}
        counts: dict[Key, int] = {}
        untidy: set[Key] = set()
        self._numbers, keys_by_log = _list_series(*[(log.file.format, log.keys) for log in self.logs])
        for log, keys in zip(self.logs, keys_by_log, strict=True):
            for chunk in log.chunks:
                if chunk.restart is not None:
                    untidy.update(key for key, step in last_steps.items() if step >= chunk.restart)
                for key, (_, count, _, first, last, rising, _, _) in zip(
                    keys, rows(chunk.table), strict=False
                ):
                    if count:
                        if not rising or (key in last_steps and last_steps[key] >= first):
                            untidy.add(key)
                        last_steps[key] = last
                        counts[key] = counts.get(key, 0) + count
        for key, count in counts.items():
            if key[1] == "undecodable":
                self._note_undecodable(key, count)
            elif key in untidy and key[1] not in STEPLESS_KINDS:
                count = self._settle(key)
            if key[1] == "scalar":
                self.points += count

    def _settle(self, key: Key) -> int:
        writes = self._writes(key)
        standing = writes.standing()
        self._untidy[key] = writes.replaced(standing, repeats_are_normal=self.format == "mindspore")
        if pair := writes.overshadowed(standing):
            hidden, hiding = (log.file.name for log in pair)
            if not any(p.file == hidden and hiding in p.message for p in self.problems):
                message = (
                    f"New points of {key[0]!r} in {hidden} are hidden by {hiding}, which has the same or "
                    "earlier steps. Two jobs seem to log to one folder: give each its own."
                )
                self.problems.append(Problem(self.name, hidden, None, message))
        return int(standing.sum())

    def _note_undecodable(self, key: Key, count: int) -> None:
        first = self.items(*key)[0]
        more = f", and likewise at {count - 1:,} more" if count > 1 else ""
        message = f"Skipped the scalar {key[0]!r} at step {first.step}{more}: it is not one real number."
        self.problems.append(Problem(self.name, first.file.name, first.offset, message))
        self._numbers = {other: numbers for other, numbers in self._numbers.items() if other != key}
