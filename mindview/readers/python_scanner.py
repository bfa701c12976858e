"""The scanner in plain Python: the reader where nothing compiles, and the C scanner's test oracle."""

import struct
from array import array
from collections import defaultdict
from collections.abc import Iterator

from mindview.readers import python_columns
from mindview.readers.formats import Dialect
from mindview.readers.framing import HEADER, Records
from mindview.readers.records import RawFault, RawKey, RawScan
from mindview.readers.wire import BYTES, FIXED32, FIXED64, VARINT, Malformed, fields, last_field, read_varint

SCALAR, UNKNOWN, UNDECODABLE = b"scalar", b"unknown", b"undecodable"
BFLOAT16 = 14
# By dtype: its struct code, and the number of the field that lists it when there is no tensor_content.
DTYPES = {
    1: ("f", 5), 2: ("d", 6), 3: ("i", 7), 4: ("B", 7), 5: ("h", 7), 6: ("b", 7), 9: ("q", 10), 10: ("B", 11),
    BFLOAT16: ("H", 13), 17: ("H", 7), 19: ("e", 13), 22: ("I", 16), 23: ("Q", 17),
}  # fmt: skip
_LIST_TYPES = {"f": FIXED32, "d": FIXED64}

_Contents = defaultdict[tuple[int, int], list[bytes]]  # Of a message's fields, by number and wire type.


def tensor_number(message: bytes) -> float | None:
    """The value of a tensor that holds exactly one real number."""
    try:
        tensor = _contents(message)
        dims = [_contents(dim) for shape in tensor[2, BYTES] for dim in _contents(shape)[2, BYTES]]
        if (dtype := _integer(tensor, 1)) not in DTYPES or any(_integer(dim, 1) != 1 for dim in dims):
            return None
        code, number = DTYPES[dtype]
        size, list_type = struct.calcsize(code), _LIST_TYPES.get(code, VARINT)
        parts = tensor[number, BYTES] + tensor[number, list_type]
        listed = [element for part in parts for element in _elements(part, size, list_type)]
    except Malformed:
        return None
    if any(last := tensor[4, BYTES][-1:]):
        listed = last
    content, *more = listed or [bytes(size)]
    if more or len(content) != size:
        return None
    if dtype == BFLOAT16:
        code, content = "f", b"\0\0" + content
    return float(struct.unpack(f"<{code}", content)[0])


def _contents(message: bytes) -> _Contents:
    found: _Contents = defaultdict(list)
    for number, wire_type, _, _, content in fields(message):
        found[number, wire_type].append(content)
    return found


def _integer(message: _Contents, number: int) -> int:
    return read_varint(written[-1], 0)[0] if (written := message[number, VARINT]) else 0


def _elements(packed: bytes, size: int, wire_type: int) -> Iterator[bytes]:
    position = 0
    while position < len(packed):
        if wire_type == VARINT:
            number, position = read_varint(packed, position)
            yield (number % 256**size).to_bytes(size, "little")
        elif (position := position + size) > len(packed):
            raise Malformed
        else:
            yield packed[position - size : position]


class _Scanner:
    def __init__(self, dialect: Dialect, known: tuple[RawKey, ...]) -> None:
        self.dialect = dialect
        self.plugins = dict(dialect.plugins)
        self.series = {key: (array("q"), array("d"), array("d")) for key in known}
        self.first_kinds = dict(reversed(known))
        self.has_points = self.paused = False
        self.restart: int | None = None
        self.step, self.wall_time = 0, 0.0

    def add(self, tag: bytes, kind: bytes, value: float) -> None:
        if (tag, kind) not in self.series:
            self.series[tag, kind] = array("q"), array("d"), array("d")
            self.first_kinds.setdefault(tag, kind)
        steps, wall_times, values = self.series[tag, kind]
        steps.append(self.step)
        wall_times.append(self.wall_time)
        values.append(value)
        self.has_points = True

    def read_event(self, event: bytes, offset: int) -> None:
        """Keep every value that can be read, then raise Malformed if any could not."""
        self.step, self.wall_time = 0, 0.0
        bodies, restarts, valid = [], False, True
        for number, wire_type, start, end, content in fields(event):
            if (number, wire_type) == (1, FIXED64):
                (self.wall_time,) = struct.unpack("<d", content)
            elif (number, wire_type) == (2, VARINT):
                self.step = (read_varint(content, 0)[0] ^ 1 << 63) - (1 << 63)
            elif wire_type == BYTES and number < len(self.dialect.event_kinds):
                bodies.append((number, offset + start, offset + end - len(content), content))
                if self.dialect.tensorboard and number == 7:
                    restarts = read_varint(last_field(content, 1, VARINT) or b"\0", 0)[0] == 1
        if restarts and self.step <= 0:
            return  # Many writers begin so, and it replaces nothing.
        if restarts:
            self.paused = self.has_points
            if not self.paused:
                self.restart = self.step if self.restart is None else min(self.step, self.restart)
            return
        for number, field_offset, content_offset, content in bodies:
            if kind := self.dialect.event_kinds[number]:
                self.add(b"", kind, field_offset)
            elif number == 5:
                valid &= self.read_summary(content, content_offset)
        if not valid:
            raise Malformed

    def read_summary(self, summary: bytes, offset: int) -> bool:
        valid = True
        for number, wire_type, start, _, value in fields(summary):
            if (number, wire_type) == (1, BYTES):
                try:
                    self.read_value(value, offset + start)
                except Malformed:
                    valid = False
        return valid

    def read_value(self, message: bytes, offset: int) -> None:
        kinds = self.dialect.value_kinds
        kind, value = b"", float(offset)
        parts: dict[int, bytes] = {}
        for number, wire_type, _, _, content in fields(message):
            known = kinds[number] if number < len(kinds) else b""
            if known == SCALAR:
                if wire_type == FIXED32:
                    kind, value = SCALAR, struct.unpack("<f", content)[0]
            elif wire_type != BYTES:
                continue
            elif number == 1 or (self.dialect.tensorboard and number in (7, 8, 9)):
                parts[number] = content
            else:
                kind = kind or known or UNKNOWN
        tag = parts.get(1) or parts.get(7, b"")
        plugin = last_field(last_field(parts[9], 1), 1) if 9 in parts else b""
        if kind in (b"", UNKNOWN) and (8 in parts or plugin):
            # A writer may name the plugin on a tag's first value only.
            kind = self.plugins.get(plugin, plugin) or self.first_kinds.get(tag, b"")
            if kind in (b"", SCALAR, UNDECODABLE):
                if (scalar := tensor_number(parts.get(8, b""))) is not None:
                    kind, value = SCALAR, scalar
                else:
                    kind = UNDECODABLE if kind else b"tensor"
        if kind:
            self.add(tag, kind, value)


def scan(
    buffer: bytearray, start: int, size: int, base: int, dialect: Dialect, known: tuple[RawKey, ...], /
) -> RawScan:
    scanner = _Scanner(dialect, known)
    records = Records(bytes(memoryview(buffer)[:size]), start)
    faults: list[RawFault] = []
    end = start
    for record_start, record_end, payload in records:
        malformed = False
        try:
            scanner.read_event(payload, base + record_start + HEADER.size)
        except Malformed:
            malformed = True
        if scanner.paused:
            break
        if record_start > end:
            faults.append((base + end, base + record_start, False))
        if malformed:
            faults.append((base + record_start, base + record_end, True))
        end = record_end
    table, data = python_columns.pack(
        [(s.tobytes(), t.tobytes(), v.tobytes()) for s, t, v in scanner.series.values()]
    )
    new_keys = list(scanner.series)[len(known) :]
    return base + end, base + records.position, scanner.paused, scanner.restart, new_keys, table, data, faults
