"""Parse a protobuf file without its weights, which are stepped over on the wire and never read."""

import os
from typing import BinaryIO, TypeVar

from google.protobuf.descriptor import Descriptor
from google.protobuf.message import Message

from mindview.errors import BadInput, TooLarge
from mindview.graphs.importers.builder import MAX_NESTING, too_deep
from mindview.readers.wire import BYTES, FIXED32, FIXED64, VARINT, Malformed, read_varint

M = TypeVar("M", bound=Message)

KEPT_TENSOR_BYTES = 4096  # Smaller tensors can be shapes or indices, which shape inference needs.
MAX_STRUCTURE_BYTES = 1 << 30  # What is left of a file without its weights.

_WINDOW_BYTES = 1 << 16
_LONGEST_HEADER = 20  # A key and a length.
_MESSAGES_PER_SUBGRAPH = 3  # A graph, a node and an attribute.


def parse_slim(file: BinaryIO, message: type[M]) -> M:
    size = os.fstat(file.fileno()).st_size
    descriptor: Descriptor = message.DESCRIPTOR  # type: ignore[assignment]
    return message.FromString(_WeightSkipper(file.fileno(), size).message(0, size, descriptor, 0))


class _WeightSkipper:
    def __init__(self, descriptor: int, size: int) -> None:
        self.file, self.size, self.kept = descriptor, size, 0

    def message(self, start: int, end: int, descriptor: Descriptor, depth: int) -> bytes:
        """The message at these offsets, re-encoded without large tensor data or large unknown fields."""
        if depth > _MESSAGES_PER_SUBGRAPH * (MAX_NESTING + 2):
            raise too_deep()
        parts = []
        while start < end:
            stop, key, content, after = self._next_large_field(start, end)
            parts.append(self._read(start, stop))
            field = descriptor.fields_by_number.get(key >> 3) if key >> 3 < 1 << 29 else None
            if field and field.message_type:
                inner = self.message(content, after, field.message_type, depth + 1)
                parts += _varint(key), _varint(len(inner)), inner
            elif field and descriptor.name != "Tensor":
                parts.append(self._read(stop, after))
            elif field and (skipped := descriptor.fields_by_name.get("skipped")):
                place = b"".join(map(_varint, (1 << 3, key >> 3, 2 << 3, content, 3 << 3, after - content)))
                parts += _varint(skipped.number << 3 | BYTES), _varint(len(place)), place
            start = after
        return b"".join(parts)

    def _next_large_field(self, start: int, end: int) -> tuple[int, int, int, int]:
        """Its offset, key, content offset and end; with none, the key is 0 and the offsets are `end`."""
        position = 0
        try:
            while start + position < end:
                start, position = start + position, 0
                window = os.pread(self.file, min(_WINDOW_BYTES, end - start), start)
                if not window:
                    raise self._cut_short(end)
                last = len(window) - (_LONGEST_HEADER if len(window) == _WINDOW_BYTES else 0)
                while position < last:
                    key = window[position]
                    # Nearly every field of a large graph is a node of under 128 bytes, so this comes first.
                    if key & 0x87 == BYTES and (size := window[position + 1]) < 128:
                        position += size + 2
                        continue
                    key, content, after = _field_at(window, position)
                    if after - content > KEPT_TENSOR_BYTES:
                        if start + after > end:
                            raise self._overrun(start + position, start + after, end)
                        return start + position, key, start + content, start + after
                    position = after
        except (Malformed, IndexError):
            raise BadInput(f"it is damaged or cut short at byte {start + position:,}.") from None
        if start + position > end:
            raise self._overrun(start, start + position, end)
        return end, 0, end, end

    def _read(self, start: int, end: int) -> bytes:
        self.kept += end - start
        if self.kept > MAX_STRUCTURE_BYTES:
            raise TooLarge(f"without its weights it is still over {MAX_STRUCTURE_BYTES >> 20:,} MB.")
        return os.pread(self.file, end - start, start)

    def _overrun(self, start: int, after: int, end: int) -> BadInput:
        return (
            self._cut_short(after) if end == self.size else BadInput(f"it is damaged after byte {start:,}.")
        )

    def _cut_short(self, expected: int) -> BadInput:
        size = os.fstat(self.file).st_size
        return BadInput(f"it is cut short. It has {size:,} bytes and should have at least {expected:,}.")


def _field_at(data: bytes, position: int) -> tuple[int, int, int]:
    """A field's key, and where its content starts and ends."""
    key, position = read_varint(data, position)
    wire_type = key & 7
    if wire_type == BYTES:
        size, position = read_varint(data, position)
        return key, position, position + size
    if wire_type == VARINT and key:
        return key, position, read_varint(data, position)[1]
    if wire_type in (FIXED32, FIXED64):
        return key, position, position + (4 if wire_type == FIXED32 else 8)
    raise Malformed


def _varint(number: int) -> bytes:
    groups = [number >> shift & 127 for shift in range(0, number.bit_length() or 1, 7)]
    return bytes([*(group | 128 for group in groups[:-1]), groups[-1]])
