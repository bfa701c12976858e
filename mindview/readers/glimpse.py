"""Look at the outline of a file, text or protobuf, with a few reads however large it is."""

import copy
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property

import webencodings

from mindview.readers.wire import BYTES, FIXED32, FIXED64, VARINT, Malformed, read_varint

BLOCK_BYTES = 1 << 16
MAX_BLOCKS = 8
MAX_FIELDS = 256  # Of one message.

_CONTROL_CHARACTER = re.compile(r"[\0-\x08\x0e-\x1f]").search


class Glimpse:
    def __init__(self, name: str, size: int, read: Callable[[int, int], bytes]) -> None:
        self.name, self.size, self._read = name, size, read
        self.head = read(0, min(size, BLOCK_BYTES))
        self._blocks = {0: self.head}
        text: str = webencodings.decode(self.head, "utf-8")[0]
        self.text = "" if _CONTROL_CHARACTER(text) else text  # Empty for a binary file.
        self.top = Outline(self, 0, size)

    def as_binary(self) -> "Glimpse":
        """A small binary message can happen to be all printable."""
        other = copy.copy(self)
        other.text = ""
        return other

    def at(self, offset: int, size: int) -> bytes:
        """Nothing, once too many places have been read."""
        for start, block in self._blocks.items():
            if start <= offset and min(offset + size, self.size) <= start + len(block):
                return block[offset - start : offset - start + size]
        if len(self._blocks) == MAX_BLOCKS:
            return b""
        self._blocks[offset] = self._read(offset, min(BLOCK_BYTES, self.size - offset))
        return self._blocks[offset][:size]


class Outline:
    """A message's fields, in whatever order they come. Long ones are stepped over."""

    def __init__(self, file: Glimpse, start: int, end: int) -> None:
        self._file, self._start, self._end = file, start, min(end, file.size)

    @cached_property
    def fields(self) -> dict[tuple[int, int], tuple[int, int]]:
        """Where the first content of each number and wire type starts and ends."""
        found: dict[tuple[int, int], tuple[int, int]] = {}
        position = self._start
        with suppress(Malformed):
            for _ in range(MAX_FIELDS):
                header = (
                    self._file.at(position, min(20, self._end - position)) if position < self._end else b""
                )
                key, used = read_varint(header, 0)
                number, wire_type = key >> 3, key & 7
                if not number or wire_type not in (VARINT, BYTES, FIXED32, FIXED64):
                    break
                size = 4 if wire_type == FIXED32 else 8
                if wire_type in (VARINT, BYTES):
                    size, used = read_varint(header, used)
                start, position = position + used, position + used + size * (wire_type != VARINT)
                found.setdefault((number, wire_type), (start, position))
        return found

    def has(self, number: int, wire_type: int = BYTES) -> bool:
        return (number, wire_type) in self.fields

    def inside(self, number: int) -> "Outline":
        return Outline(self._file, *self.fields.get((number, BYTES), (0, 0)))

    def word(self, number: int) -> bytes:
        start, end = self.fields.get((number, BYTES), (0, 0))
        return self._file.at(start, min(end - start, 256))
