"""Bring what is known of one log file up to date, reading only what is new."""

from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from mindview.loading.open_file import OpenFile, cannot_read
from mindview.readers import scanning
from mindview.readers.log_format import PROBE_BYTES, Batch, Packed, Reader, Series
from mindview.readers.records import Key, Probe, Problem, RawKey
from mindview.store.chunks import Chunk, LogState, joined
from mindview.store.index import Index

WHOLE_BYTES = 256 << 10
MAX_FAULTS = 20  # Per file; further ones are only counted.


def can_go_on(log: LogState, file: OpenFile, reader: Reader) -> bool:
    """Whether the bytes behind `log` are still those of `file`, as far as that can be told cheaply."""
    then, now = log.file, file.listed
    if reader.changes == "database":
        return now.inode == then.inode
    grew = reader.changes == "appended" and now.inode == then.inode and now.size > then.size
    return (grew or now == then) and file.has(log.probes)


def read_whole(file: OpenFile, reader: Reader) -> LogState | None:
    """A small log in one step, if it is sound and its format has that short cut. Sweeps have thousands."""
    listed = file.listed
    if type(reader).read_whole is Reader.read_whole or not 0 < listed.size <= WHOLE_BYTES:
        return None
    content, size = file.window(0, listed.size)
    if size < listed.size or not (points := reader.read_whole(content, size, listed.format)):
        return None
    probes = _probed_ends(LogState(listed), file, size)
    return LogState(listed, size, tuple(points.new_keys), _chunk_of(points), probes)


def read_on(log: LogState, file: OpenFile, reader: Reader, index: Index) -> Iterator[LogState]:
    """Yield the state after each batch; the last one is complete."""
    log = replace(log, tail_fault=None)
    file.end, file.state, file.facts, file.keys = log.end, log.state, log.facts, log.keys
    try:
        for batch in reader.read(file):
            log = _extend(LogState(log.file) if batch.reset else log, batch, file, index)
            file.end, file.state, file.facts, file.keys = log.end, log.state, log.facts, log.keys
            yield log
    except ValueError as error:
        log = replace(log, tail_fault=(None, 0, cannot_read(file.listed.name, error)))
    yield replace(log, file=file.listed)


def _extend(log: LogState, batch: Batch, file: OpenFile, index: Index) -> LogState:
    points = batch.points if isinstance(batch.points, Packed) else _pack(batch.points, log.keys)
    kept, probes = batch.faults[: MAX_FAULTS - len(log.faults)], log.probes
    if batch.end > log.end:
        damaged = (
            file.probe(start, min(end, start + PROBE_BYTES)) for start, end, _ in kept if start is not None
        )
        probes = *_probed_ends(log, file, batch.end), *probes[2:], *damaged
    return LogState(
        log.file,
        batch.end,
        log.keys + tuple(points.new_keys),
        _with_points(log.chunks, points, index),
        probes,
        log.faults + tuple(kept),
        log.fault_count + len(batch.faults),
        batch.tail_fault,
        log.state if batch.state is None else batch.state,
        batch.facts or log.facts,
    )


def _probed_ends(log: LogState, file: OpenFile, end: int) -> tuple[Probe, Probe]:
    head = log.probes[0] if log.end >= PROBE_BYTES else file.probe(0, min(PROBE_BYTES, end))
    return head, file.probe(max(head[1], end - PROBE_BYTES), end)


def _pack(points: Mapping[Key, Series], known: tuple[RawKey, ...]) -> Packed:
    series: dict[RawKey, Series] = dict.fromkeys(known if points else (), ((), (), ()))
    for (tag, kind), (steps, times, values) in points.items():
        key = tag.encode(errors="backslashreplace"), kind.encode()
        series[key] = steps, bytes(8 * len(steps)) if times is None else times, values
    return Packed(list(series)[len(known) :], *scanning.pack(series.values()))


def _chunk_of(points: Packed) -> tuple[Chunk, ...]:
    """Or none."""
    if not points.data and points.restart is None:
        return ()
    return (Chunk(points.table, points.restart, len(points.data), points.data),)


def _with_points(chunks: tuple[Chunk, ...], points: Packed, index: Index) -> tuple[Chunk, ...]:
    """A growing log's few new points gather in one chunk in memory, until that is worth writing."""
    if not (new := _chunk_of(points)):
        return chunks
    chunk = new[0]
    last = chunks[-1] if chunks else None
    if last and isinstance(last.data, bytes) and not chunk.restart and not last.is_full:
        chunks, chunk = chunks[:-1], joined([last, chunk])
    return (*chunks, index.store(chunk)[0] if chunk.is_full else chunk)


def problems_of(run: str, log: LogState) -> Iterator[Problem]:
    name = log.file.name
    for start, _, message in log.faults:
        yield Problem(run, name, start, message)
    if more := log.fault_count - len(log.faults):
        yield Problem(run, name, None, f"Skipped {more:,} more damaged places in {name}.")
    if log.tail_fault:
        yield Problem(run, name, log.tail_fault[0], log.tail_fault[2])
