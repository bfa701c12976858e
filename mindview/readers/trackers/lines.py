"""Cut a growing text file into blocks of whole lines, and say where a line lies."""

import functools
from collections.abc import Iterator
from itertools import accumulate

from mindview.readers.log_format import LogFile
from mindview.readers.records import Fault

BLOCK_BYTES = 2 << 20
MAX_LINE_BYTES = 16 << 20
MAX_BLOCK_FAULTS = 100


class Block:
    """`raw` is the bytes from `start` on, and `first_line` the number of lines before them."""

    def __init__(self, source: "Lines", raw: bytes, start: int, first_line: int) -> None:
        self.source, self.raw, self.start, self.first_line = source, raw, start, first_line
        self.end = start + len(raw)
        self._skipped: list[tuple[int, int, str, str]] = []  # First and last index, what, and why.

    @functools.cached_property
    def lines(self) -> list[str]:
        """Without their ends."""
        decoded = self.raw.decode(self.source.encoding, "backslashreplace")
        return decoded.removeprefix("\ufeff").removesuffix(self.source.newline).split(self.source.newline)

    @functools.cached_property
    def line_count(self) -> int:
        return self.raw.count(self.source.line_end)

    @property
    def next_line(self) -> int:
        return self.first_line + self.line_count

    @functools.cached_property
    def _offsets(self) -> list[int]:
        line_end = self.source.line_end
        return [
            *accumulate((len(line) + len(line_end) for line in self.raw.split(line_end)), initial=self.start)
        ]

    def offset(self, index: int) -> int:
        return min(self._offsets[min(index, len(self._offsets) - 1)], self.end)

    def before(self, index: int) -> None:
        """Leave the lines from this one on to a later block."""
        self.end, self.line_count = self.offset(index), index

    def skip(self, index: int, reason: str, what: str = "") -> None:
        """`what` is a part of the line, such as "a cell in "."""
        if self._skipped and self._skipped[-1][1:] == (index - 1, what, reason):
            self._skipped[-1] = self._skipped[-1][0], index, what, reason
        else:
            self._skipped.append((index, index, what, reason))

    def faults(self) -> list[Fault]:
        skipped = self._skipped
        if len(skipped) > MAX_BLOCK_FAULTS:
            rest = skipped[MAX_BLOCK_FAULTS:]
            summary = rest[0][0], rest[-1][1], f"{len(rest):,} more places in ", "they cannot be read either"
            skipped = [*skipped[:MAX_BLOCK_FAULTS], summary]
        return [self.fault(*each) for each in skipped]

    def fault(self, first: int, last: int, what: str, reason: str) -> Fault:
        start, stop = self.first_line + first + 1, self.first_line + last + 1
        place = f"line {start:,}" if first == last else f"lines {start:,} to {stop:,}"
        message = f"Skipped {what}{place} of {self.source.name}: {reason}."
        return self.offset(first), self.offset(last + 1), message


class Lines:
    def __init__(self, file: LogFile, encoding: str, newline: str) -> None:
        self._file, self.name = file, file.listed.name
        self.encoding, self.newline, self.line_end = encoding, newline, newline.encode(encoding)
        self.rest: Block | None = None  # A last line that has no end.

    def blocks(self, start: int, line: int) -> Iterator[Block]:
        """The next block starts at the last one's `end`, which its reader may move back."""
        size, wanted = self._file.listed.size, BLOCK_BYTES
        while start < size:
            window, length = self._file.window(start, min(wanted, size - start))
            is_last = length < wanted
            if (cut := window.rfind(self.line_end, 0, length)) >= 0:
                block = Block(self, bytes(memoryview(window)[: cut + len(self.line_end)]), start, line)
                yield block
                if block.end > start:
                    start, line, wanted = block.end, block.next_line, BLOCK_BYTES
                    continue
            elif is_last:
                self.rest = Block(self, bytes(window[:length]), start, line)
            if is_last:
                return
            if wanted >= MAX_LINE_BYTES:
                raise ValueError(f"line {line + 1:,} is longer than {MAX_LINE_BYTES >> 20} MB")
            wanted = MAX_LINE_BYTES
