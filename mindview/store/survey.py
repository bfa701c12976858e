"""List and count a run's series from its tables alone."""

import sys
from collections.abc import Sequence
from itertools import compress
from weakref import WeakValueDictionary

from msgspec import Struct

from mindview.lazy import cached_property
from mindview.readers.columns import all_rise, extents, rows
from mindview.readers.formats import HPARAMS_END, STEPLESS_KINDS
from mindview.readers.records import Key, RawKey
from mindview.store.chunks import LogState

_PLUGIN_KINDS = "image", "histogram", "audio", "text", "pr_curve"

_FormatsAndKeys = tuple[tuple[str, tuple[RawKey, ...]], ...]  # Of each log of a run.
Extent = tuple[int, int, int]  # How many points there are, and the first and last step.


class Numbers(dict[Key, list[int | None]]):
    """Each series' row in each log's tables. Once made, it never changes."""

    @cached_property
    def tags(self) -> dict[str, list[str]]:
        """By kind."""
        found: dict[str, list[str]] = {}
        for tag, kind in self:
            found.setdefault(kind, []).append(tag)
        return found

    @cached_property
    def scalar_rows(self) -> list[dict[str, int]]:
        """For each log, by tag."""
        tags = self.tags.get("scalar", ())
        logs = zip(*(self[tag, "scalar"] for tag in tags), strict=True)
        return [{tag: row for tag, row in zip(tags, log, strict=True) if row is not None} for log in logs]


class _Series(Numbers):
    """Those of logs with these formats and keys."""

    def __init__(self, logs: _FormatsAndKeys) -> None:
        self.keys_by_log = [[(_name(tag), _name(kind)) for tag, kind in keys] for _, keys in logs]
        for position, keys in enumerate(self.keys_by_log):
            for number, (tag, kind) in enumerate(keys):
                # A tensor with no plugin's name is of the kind that an earlier file gave its tag.
                if kind == "tensor" and logs[position][0] == "tensorboard" and (tag, kind) not in self:
                    keys[number] = tag, next((each for each in _PLUGIN_KINDS if (tag, each) in self), kind)
            for number, key in enumerate(keys):
                self.setdefault(key, [None] * len(logs))[position] = number
        self.is_scalar = [kind == "scalar" for _, kind in self]
        self.scalars = [tag for tag, _ in compress(self, self.is_scalar)]
        raw = [key for _, keys in logs for key in keys]
        # Whether the series are the rows of one log's tables, and no name alone calls for a closer look.
        self.is_plain = (
            any(len(keys) == len(raw) == len(self) for _, keys in logs)
            and HPARAMS_END not in raw
            and all(kind != "undecodable" for _, kind in self)
        )
        self._latest: tuple[tuple[Extent, ...], dict[str, Extent]] = (), {}

    def curves_with(self, rows: tuple[Extent, ...]) -> dict[str, Extent]:
        """Runs that trained equally long share the answer."""
        latest = self._latest
        if latest[0] != rows:
            own = zip(self.scalars, compress(rows, self.is_scalar), strict=False)
            latest = self._latest = rows, {tag: extent for tag, extent in own if extent[0]}
        return latest[1]


class Survey(Struct, gc=False):
    numbers: Numbers
    curves: dict[str, Extent]  # Of each scalar's writes.
    undecodable: dict[Key, int] = {}  # How many writes.
    irregular: list[Key] = []  # The series whose steps need a closer look.


# Runs of one sweep have the same series, and share them. An entry goes with the last run that has it.
_in_use: WeakValueDictionary[_FormatsAndKeys, _Series] = WeakValueDictionary()


def survey(logs: Sequence[LogState]) -> Survey:
    shape = tuple([(log.file.format, log.keys) for log in logs])
    listed = _in_use.get(shape) or _in_use.setdefault(shape, _Series(shape))
    chunks = [chunk for log in logs for chunk in log.chunks] if listed.is_plain else ()
    if len(chunks) == 1 and all_rise(table := chunks[0].table):  # As in each of a sweep's thousands of runs.
        return Survey(listed, listed.curves_with(tuple(extents(table))))
    return _survey_chunks(logs, listed)


def _survey_chunks(logs: Sequence[LogState], listed: _Series) -> Survey:
    numbers: Numbers = listed
    if len(logs) > 1 and len({log.file.format for log in logs if log.keys}) > 1:
        numbers = _without_copies(logs, numbers)
    found: dict[Key, Extent] = {}
    irregular: set[Key] = set()
    for position, (log, keys) in enumerate(zip(logs, listed.keys_by_log, strict=True)):
        has_metrics = HPARAMS_END in log.keys
        for chunk in log.chunks:
            if chunk.restart:
                irregular.update(key for key, (_, _, last) in found.items() if last >= chunk.restart)
            for key, row in zip(keys, rows(chunk.table), strict=False):
                _, count, _, first, last, _, _, rising, _, _, _, _ = row
                if count and numbers[key][position] is not None:
                    points, start, end = found.get(key) or (0, first, first - 1)
                    if not rising or end >= first or (has_metrics and not first):
                        irregular.add(key)
                    found[key] = points + count, start, last
    return Survey(
        numbers,
        {tag: extent for (tag, kind), extent in found.items() if kind == "scalar"},
        {key: extent[0] for key, extent in found.items() if key[1] == "undecodable"},
        [key for key in found if key in irregular and _is_stepped(key)],
    )


def _is_stepped(key: Key) -> bool:
    return key[1] not in STEPLESS_KINDS and key[1] != "undecodable"


def _name(raw: bytes) -> str:
    """Runs have many tags in common, and so share the strings."""
    return sys.intern(raw.decode(errors="backslashreplace"))


def _without_copies(logs: Sequence[LogState], numbers: Numbers) -> Numbers:
    """A tag that is logged in two formats is read from the one with most points, or else with wall times."""
    tables = [[list(rows(chunk.table)) for chunk in log.chunks] for log in logs]
    chosen = Numbers(numbers)
    for key, own in numbers.items():
        merits: dict[str, tuple[int, bool]] = {}
        for log, chunks, number in zip(logs, tables, own, strict=True):
            for row in (table[number] for table in chunks if number is not None and number < len(table)):
                points, timed = merits.get(log.file.format, (0, False))
                merits[log.file.format] = points + row[1], timed or bool(row[5])
        if len(merits) > 1 and _is_stepped(key):
            best = max(merits, key=merits.__getitem__)
            chosen[key] = [n if log.file.format == best else None for log, n in zip(logs, own, strict=True)]
    return chosen
