"""Cut Chrome's trace JSON into batches of events, without ever holding the whole file."""

import contextlib
import gzip
import json
import math
import re
import zlib
from collections.abc import Callable, Iterator
from io import BufferedReader
from typing import Any, Literal, NamedTuple

import msgspec
from msgspec import Raw, Struct, field

from mindview.errors import BadInput, TooLarge
from mindview.readers.traces import GZIP_MAGIC

BLOCK_BYTES = 1 << 19
MAX_TRACE_BYTES = 4 << 30  # After unzipping.
MAX_EVENTS = 25_000_000
MAX_EVENT_BYTES = 16 << 20  # Also of what stands before the first event, and after the last.
MAX_UNZIP_RATIO = 200  # Real traces unzip 8 to 35 times.
SMALL_BYTES = 256 << 20  # The ratio is not held against a trace below this size.

_OPENING = re.compile(rb'\A(?:\xef\xbb\xbf)?\s*\[|"traceEvents"\s*:\s*\[')
_BETWEEN_EVENTS = re.compile(rb'\}\s*,\s*\{\s*"')
_SEPARATORS = re.compile(rb"[\s,]*")
_LENIENT = json.JSONDecoder(strict=False, parse_constant=lambda _: None)

Phase = Literal[
    "X", "M", "C", "i", "I", "s", "t", "f", "B", "E", "b", "n", "e", "S", "T", "p", "F",
    "P", "N", "O", "D", "R", "V", "v", "c", "(", ")",
]  # fmt: skip


class Args(Struct, frozen=True, gc=False):
    """The arguments that analyses need. The rest are read when a span is looked at."""

    correlation: int | str = 0
    shapes: Raw = field(default=Raw(), name="Input Dims")
    stack: str = field(default="", name="Call stack")
    module: str = field(default="", name="Module Hierarchy")
    task: str = field(default="", name="Task Type")


class Event(Struct, gc=False):
    ph: Phase
    cat: str | None = ""
    name: str = ""
    pid: int | str = ""
    tid: int | str = ""
    ts: float = math.nan
    dur: float = math.nan
    id: int | str = 0
    args: Args = Args()


class Batch(NamedTuple):
    text: bytes  # A valid JSON array of these events.
    events: list[Event]


_decode_events = msgspec.json.Decoder(list[Event], strict=False).decode
_decode_event = msgspec.json.Decoder(Event, strict=False).decode
_UNREADABLE = ValueError, msgspec.DecodeError, RecursionError


class EventStream:
    """Iterate once. The attributes then say what else the file held."""

    def __init__(self, file: BufferedReader, name: str, on_read: Callable[[int], None]) -> None:
        self.header: dict[str, Any] = {}  # The keys beside `traceEvents`.
        self.complete = False
        self.skipped = self.repaired = 0
        self._file, self._name, self._on_read = file, name, on_read

    def __iter__(self) -> Iterator[Batch]:
        blocks, rest, count = self._blocks(), b"", 0
        while not (opening := _OPENING.search(rest)):
            if not (block := next(blocks, b"")) or len(rest) > MAX_EVENT_BYTES:
                raise BadInput(f"{self._name} is not a profiler trace: it has no traceEvents.", "not_a_trace")
            rest += block
        before, rest = rest[: opening.end()], rest[opening.end() :]
        while not self.complete:
            block = next(blocks, b"")
            batch, rest = self._take(rest + block, last=not block)
            if (count := count + len(batch.events)) + self.skipped > MAX_EVENTS:
                raise self._too_large(f"holds more than the limit of {MAX_EVENTS:,} events")
            if len(rest) > MAX_EVENT_BYTES:
                raise self._too_large(f"has an event above the limit of {MAX_EVENT_BYTES >> 20} MiB")
            if batch.events:
                yield batch
            if not block:
                break
        while len(rest) < MAX_EVENT_BYTES and (block := next(blocks, b"")):
            rest += block
        self.header = _header(before + rest) or _header(before + b"]}")

    def _blocks(self) -> Iterator[bytes]:
        zipped = self._file.peek(2).startswith(GZIP_MAGIC)
        read, size = (gzip.GzipFile(fileobj=self._file) if zipped else self._file).read1, 0
        pieces: list[bytes] = []
        # Piece by piece, as a damaged or unfinished archive raises, and loses what that call had unzipped.
        with contextlib.suppress(EOFError, zlib.error, gzip.BadGzipFile):
            while piece := read(BLOCK_BYTES):
                pieces.append(piece)
                size += len(piece)
                if size > MAX_TRACE_BYTES:
                    raise self._too_large(f"unzips to more than the limit of {MAX_TRACE_BYTES >> 30} GiB")
                if size > max(SMALL_BYTES, MAX_UNZIP_RATIO * self._file.tell()):
                    raise self._too_large(
                        f"unzips to more than the limit of {MAX_UNZIP_RATIO} times its size"
                    )
                if sum(map(len, pieces)) >= BLOCK_BYTES:
                    self._on_read(self._file.tell())
                    yield b"".join(pieces)
                    pieces.clear()
        if pieces:
            yield b"".join(pieces)

    def _take(self, text: bytes, last: bool) -> tuple[Batch, bytes]:
        """The whole events at the start of the text, and what follows them."""
        if not last and (cut := _last_gap(text)):
            # The gap may lie in a string or a nested list. Then the text before it is not valid.
            array = b"".join((b"[", memoryview(text)[_skip_separators(text, 0) : cut], b"]"))
            with contextlib.suppress(*_UNREADABLE):
                return Batch(array, _decode_events(array)), text[cut:]
        pieces, end = self._one_by_one(text, last)
        array = b"[" + b",".join(pieces) + b"]"
        return Batch(array, _decode_events(array)), text[end:]

    def _one_by_one(self, text: bytes, last: bool) -> tuple[list[bytes], int]:
        pieces: list[bytes] = []
        end, characters = 0, text.decode("latin-1")  # One for each byte, so that positions agree.
        while (start := _skip_separators(text, end)) < len(text):
            if characters[start] == "]":
                self.complete = True
                return pieces, start
            try:
                end = start + _value_length(characters, start)
            except (ValueError, RecursionError) as error:
                if str(error).startswith("Unterminated"):
                    break  # The rest of this string is yet to come.
                failed_at = start + max(0, getattr(error, "pos", 0) - 1)
                if gap := _BETWEEN_EVENTS.search(text, failed_at):
                    end = gap.start() + 1
                elif last and (closing := re.search(rb"\}\s*\]\s*(?:[,}]|\Z)", text[failed_at + 1 :])):
                    end = failed_at + closing.start() + 2
                else:
                    break  # The rest of this event is yet to come.
                self.skipped += 1
            else:
                if piece := self._valid(text[start:end]):
                    pieces.append(piece)
        return pieces, end

    def _valid(self, piece: bytes) -> bytes | None:
        """The event as it is; else with valid text, and at worst without its arguments."""
        if _is_event(piece):
            return piece
        with contextlib.suppress(*_UNREADABLE, AttributeError):
            parsed = _LENIENT.decode(piece.decode(errors="replace"))
            event = {key: value for key, value in parsed.items() if value is not None}
            for attempt in [event, {key: value for key, value in event.items() if key != "args"}]:
                if _is_event(repaired := json.dumps(attempt, ensure_ascii=False).encode(errors="replace")):
                    self.repaired += 1
                    return repaired
        self.skipped += piece != b"{}"  # Some writers end the list with an empty event.
        return None

    def _too_large(self, why: str) -> TooLarge:
        return TooLarge(f"{self._name} {why}. Trace fewer steps, or trace without stacks.")


def _is_event(text: bytes) -> bool:
    try:
        _decode_event(text)
    except _UNREADABLE:
        return False
    return True


def _skip_separators(text: bytes, start: int) -> int:
    return match.end() if (match := _SEPARATORS.match(text, start)) else start


def _value_length(text: str, start: int) -> int:
    """It looks at little more than the value, as an error counts the lines of all that it was given."""
    size = 4096
    while True:
        try:
            return _LENIENT.raw_decode(text[start : start + size])[1]
        except json.JSONDecodeError as error:
            ran_out = error.pos > size - 16 or error.msg.startswith("Unterminated")
            if not ran_out or start + size >= len(text):
                raise
        size *= 8


def _last_gap(text: bytes) -> int:
    for reach in 4096, len(text):
        if ends := [gap.start() + 1 for gap in _BETWEEN_EVENTS.finditer(text, max(0, len(text) - reach))]:
            return ends[-1]
    return 0


def _header(document: bytes) -> dict[str, Any]:
    with contextlib.suppress(*_UNREADABLE):
        if isinstance(header := _LENIENT.decode(document.decode("utf-8-sig", "replace")), dict):
            return header
    return {}
