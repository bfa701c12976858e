"""The records of an index's catalog: the states of log files, with the chunks that they have gained."""

import contextlib
import functools
from collections.abc import Iterable

import msgspec

from mindview.readers.framing import Records, frame
from mindview.readers.records import Facts, Fault, Probe, RawKey, SourceFile
from mindview.store.chunks import Chunk, Descriptor, LogState

RECORD_ENTRIES = 64  # They share the cost of a record, and are read again together if it is damaged.


class _Entry(msgspec.Struct, array_like=True, gc=False):
    """A LogState as the catalog holds it."""

    file: SourceFile
    end: int
    keys: msgspec.Raw  # The logs of a sweep have the same, which are decoded once and shared.
    after: int | None  # The offset of the chunk that these follow, in the file's previous entry.
    chunks: list[tuple[bytes, int | None, int, int]]  # Table, restart, size, offset.
    probes: tuple[Probe, ...]
    faults: tuple[Fault, ...]
    fault_count: int
    tail_fault: Fault | None
    state: bytes
    facts: Facts | None


_encode, _decode = msgspec.msgpack.Encoder().encode, msgspec.msgpack.Decoder(_Entry).decode


def entry(state: LogState, earlier: LogState | None = None) -> bytes:
    """Without the chunks of its `earlier` entry, or a long training's catalog would grow as a square."""
    file, end, keys, chunks, *rest = msgspec.structs.astuple(state)
    after, recorded = None, earlier.chunks if earlier else ()
    if recorded and recorded[-1].size and chunks[: len(recorded)] == recorded:
        after, chunks = recorded[-1].offset, chunks[len(recorded) :]
    extents = [(chunk.table, chunk.restart, chunk.size, chunk.offset) for chunk in chunks]
    try:
        return _encode(_Entry(file, end, msgspec.Raw(_encode(keys)), after, extents, *rest))
    except (UnicodeError, OverflowError):
        return b""  # A path that is not UTF-8 has no place in the catalog: that log is read at each start.


def records_of(entries: Iterable[bytes]) -> bytes:
    raw = list(map(msgspec.Raw, filter(None, entries)))
    return b"".join(
        frame(_encode(raw[start : start + RECORD_ENTRIES])) for start in range(0, len(raw), RECORD_ENTRIES)
    )


def states_in(records: Records, columns: Descriptor, available: int) -> dict[str, LogState]:
    """The last state of each file whose chunks all lie in the `available` bytes of the columns."""
    entries: list[msgspec.Raw] = []
    for _, _, payload in records:
        with contextlib.suppress(msgspec.DecodeError):
            entries += msgspec.msgpack.decode(payload, type=list[msgspec.Raw])
    states: dict[str, LogState] = {}
    decode_keys = functools.cache(msgspec.msgpack.Decoder(tuple[RawKey, ...]).decode)
    for raw in entries:
        try:
            file, end, raw_keys, after, extents, *rest = msgspec.structs.astuple(_decode(raw))
            keys = decode_keys(bytes(raw_keys))
        except (msgspec.DecodeError, UnicodeError):
            continue
        chunks: list[Chunk] = []
        if after is not None:
            chunks += earlier.chunks if (earlier := states.get(file.key)) else ()
            if not chunks or chunks[-1].offset != after:
                continue
        for table, restart, size, offset in extents:
            if offset + size > available:
                break
            chunks.append(Chunk(table, restart, size, columns, offset))
        else:
            states[file.key] = LogState(file, end, keys, tuple(chunks), *rest)
    return states
