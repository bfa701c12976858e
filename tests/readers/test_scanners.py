"""The C scanner and the Python reader agree with each other, and with protobuf, on any bytes."""

import os
import struct

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from tensorboard.util.tensor_util import make_tensor_proto

from mindview.proto import tensorboard_pb2
from mindview.readers import columns, framing, python_columns, python_extremes, python_scanner
from mindview.readers.formats import DIALECTS, format_of
from mindview.readers.points import decode
from mindview.readers.scanning import Scan
from tests.support import SAMPLES, SESSION_START, field, length_header, record, varint

if os.environ.get("CI"):
    from mindview.readers import _scanner
else:
    _scanner = pytest.importorskip(
        "mindview.readers._scanner", reason="Install a C compiler, then reinstall."
    )

LOGS = [path for path in sorted(SAMPLES.rglob("events.*")) if "trainings" not in path.parts]


def blocks_of(table, data):
    for row in map(columns.Row._make, columns.rows(table)):
        block = row.columns(lambda start, size: data[start : start + size])
        assert framing.crc32c(block) == row.crc
        yield row, [column.tolist() for column in decode(row, block)]


def comparable(scan):
    """NaNs differ in their payload bits, and with them the blocks' checksums."""
    series = []
    for row, points in blocks_of(scan.table, scan.data):
        series.append(repr((row._replace(crc=0), points)))
    return replace(scan, table=series, data=None)


def scan_both(data, fmt="tensorboard", start=0, base=0, known=()):
    ours, theirs = (
        Scan(*scanner.scan(bytearray(data), start, len(data), base, DIALECTS[fmt], known))
        for scanner in (_scanner, python_scanner)
    )
    assert comparable(ours) == comparable(theirs)
    return ours


def values_of(scan):
    return dict(
        zip(scan.new_keys, (points[2] for _, points in blocks_of(scan.table, scan.data)), strict=True)
    )


def optional(strategy):
    return st.just(b"") | strategy


def message(*parts):
    return st.tuples(*parts).flatmap(st.permutations).map(b"".join)


def wrapped(number, strategy):
    return strategy.map(lambda body: field(number, body))


def integer(number, strategy):
    return strategy.map(lambda value: varint(number << 3) + varint(value))


INT64 = st.integers(-3, 6) | st.integers(-(2**63), 2**63 - 1)
SMALL_INT = st.integers(-(2**31), 2**31 - 1)
FLOAT = st.floats(width=32).map(struct.Struct("<f").pack)
DOUBLE = st.floats().map(struct.Struct("<d").pack)
TENSOR = message(
    integer(1, st.sampled_from([*python_scanner.DTYPES, 0, 7, 8, 99])),
    optional(wrapped(2, wrapped(2, integer(1, st.integers(0, 2))))),
    st.one_of(
        st.just(b""),
        wrapped(
            4, st.sampled_from([1, 2, 4, 8]).flatmap(lambda size: st.binary(min_size=size, max_size=size))
        ),
        wrapped(5, st.lists(FLOAT, max_size=2).map(b"".join)),
        FLOAT.map(b"\x2d".__add__),
        wrapped(6, DOUBLE),
        st.sampled_from([7, 13]).flatmap(lambda n: integer(n, SMALL_INT) | wrapped(n, SMALL_INT.map(varint))),
        st.sampled_from([10, 16, 17]).flatmap(lambda n: integer(n, INT64)),
        integer(11, st.integers(0, 1)),
    ),
)
PLUGIN = st.sampled_from([b"scalars", b"scalars", b"images", b"hparams", b"mesh", b""])
VALUE = message(
    optional(wrapped(1, st.sampled_from([b"loss", b"acc", b"\xff"]) | st.binary(max_size=3))),
    optional(wrapped(7, st.just(b"node"))),
    optional(wrapped(9, wrapped(1, wrapped(1, PLUGIN)))),
    st.one_of(
        FLOAT.map(b"\x15".__add__),
        FLOAT.map(b"\x1d".__add__),
        wrapped(8, TENSOR),
        st.sampled_from([4, 5, 6, 10, 12, 40]).map(lambda number: field(number, b"")),
        st.just(b"\x0a\x7f"),
    ),
)
EVENT = message(
    optional(DOUBLE.map(b"\x09".__add__)),
    optional(integer(2, INT64)),
    st.one_of(
        *[wrapped(5, st.lists(wrapped(1, VALUE), max_size=3).map(b"".join))] * 3,
        st.sampled_from(
            [SESSION_START, field(4, b"graph"), field(6, b"x"), field(9, b""), b"\x2a\x02\x0a\x05"]
        ),
        st.binary(max_size=6),
    ),
)
DAMAGE = st.binary(max_size=14) | st.just(bytes(20)) | st.sampled_from([3, 60, 2**50]).map(length_header)
FILE = st.lists(st.one_of(*[EVENT.map(record)] * 4, DAMAGE), max_size=8).map(b"".join)


@given(FILE, st.sampled_from(list(DIALECTS)))
def test_scanners_agree_on_a_file_cut_at_any_byte(data, fmt):
    for cut in range(len(data) + 1):
        first = scan_both(data[:cut], fmt)
        scan_both(data, fmt, start=first.end, base=1 << 40, known=tuple(first.new_keys))


STEPS = st.lists(st.integers(-2, 6) | st.integers(-(2**63), 2**63 - 1), min_size=1, max_size=5) | st.builds(
    lambda first, stride, count: list(range(first, first + stride * count, stride)),
    st.sampled_from([-3, 0, 7, 2**52 - 9, 2**60]),
    st.sampled_from([1, 3, 2**49 + 1]),
    st.integers(1, 7),
)
ODD_VALUES = st.lists(wrapped(1, VALUE), max_size=1).map(b"".join)
ROUND = st.lists(
    st.lists(st.sampled_from([b"a", b"b", b"train/loss", b"lr"]), max_size=3), min_size=1, max_size=3
)


@given(ROUND, st.lists(STEPS, min_size=1, max_size=4), st.just(b"") | ODD_VALUES, st.data())
def test_scanners_agree_on_a_loop_that_logs_the_same_tags_at_each_step(tags, stretches, odd, data):
    events = [
        b"\x09"
        + struct.pack("<d", step / 3 + place)
        + b"\x10"
        + varint(step)
        + field(
            5, b"".join(field(1, field(1, t) + b"\x15" + struct.pack("<f", step + len(t))) for t in own) + odd
        )
        for steps in stretches
        for step in steps
        for place, own in enumerate(tags)
    ]
    whole = b"".join(map(record, events))
    scan_both(whole)
    at, change = data.draw(st.integers(0, len(whole) - 1)), data.draw(st.sampled_from([1, 128]))
    scan_both(whole[:at])
    scan_both(whole[:at] + bytes([whole[at] ^ change]) + whole[at + 1 :])
    event = events[at := at % len(events)]
    for place in range(len(event)):  # With checksums that hold.
        events[at] = event[:place] + bytes([event[place] ^ change]) + event[place + 1 :]
        scan_both(b"".join(map(record, events)))


def test_a_long_loop_is_read_whole_across_steps_of_more_bytes():
    def event(step, tag):
        value = field(1, field(1, tag) + b"\x15" + struct.pack("<f", step))
        return record(b"\x09" + struct.pack("<d", step) + b"\x10" + varint(step) + field(5, value))

    steps = [*range(0, 20_000, 2), 20_005, 20_006]
    found = scan_both(b"".join(event(step, tag) for step in steps for tag in (b"a", b"b")))
    assert [points for _, points in blocks_of(found.table, found.data)] == [[steps] * 3] * 2


@given(TENSOR)
def test_scanners_agree_on_every_tensor_encoding_with_any_bit_changed(tensor):
    changed = [
        tensor[:at] + bytes([byte ^ 1 << bit]) + tensor[at + 1 :]
        for at, byte in enumerate(tensor)
        for bit in range(8)
    ]
    values = (field(1, field(1, b"%d" % n) + field(8, each)) for n, each in enumerate([tensor, *changed]))
    scan_both(record(field(5, b"".join(values))))


@pytest.mark.parametrize("shape", [(), (1,), (1, 1)])
@pytest.mark.parametrize("dtype", ["f2", "f4", "f8", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "?"])
def test_a_number_reads_as_tensorboard_wrote_it(dtype, shape):
    number = np.array(-3).astype(dtype)
    tensor = make_tensor_proto(number.reshape(shape)).SerializeToString()
    found = scan_both(record(field(5, field(1, field(1, b"x") + field(8, tensor)))))
    assert values_of(found) == {(b"x", b"scalar"): [float(number)]}


@given(st.binary(max_size=200), st.sampled_from(list(DIALECTS)))
def test_c_scanner_survives_any_payload(payload, fmt):
    for event in payload, field(5, field(1, payload)), field(5, field(1, field(8, b"\x08\x01" + payload))):
        data = bytearray(record(event))
        assert Scan(*_scanner.scan(data, 0, len(data), 0, DIALECTS[fmt], ())).end == len(data)


@pytest.mark.parametrize("path", LOGS, ids=lambda path: path.parent.name)
def test_scanners_agree_on_the_samples(path):
    scan = scan_both(path.read_bytes(), format_of(path.name))
    assert (scan.end, scan.faults) == (path.stat().st_size, [])


@given(STEPS, st.data())
def test_compact_blocks_lose_nothing_however_they_are_joined(steps, data):
    values = [data.draw(st.floats(width=32) | st.floats()) for _ in steps]
    records = []
    for step, value in zip(steps, values, strict=True):
        event = tensorboard_pb2.Event(step=step, wall_time=1.5)
        event.summary.value.add(tag=b"x", tensor={"dtype": 2, "double_val": [value]})
        records.append(record(event.SerializeToString()))
    cut = data.draw(st.integers(0, len(steps)))
    whole, *halves = (scan_both(b"".join(part)) for part in (records, records[:cut], records[cut:]))
    ((row, points),) = blocks_of(whole.table, whole.data)
    assert repr(points) == repr([steps, [1.5] * len(steps), values])
    ((joined_row, joined),) = blocks_of(
        *_scanner.concatenate([(half.table, half.data) for half in halves if half.table])
    )
    assert (joined_row[3:], repr(joined)) == (row[3:], repr(points))


@pytest.mark.parametrize("shape", [b"\x12\x03\x08\x00", b"\x12\x03\x08\x01\x12"])
def test_a_tensor_with_a_malformed_shape_is_no_number(shape):
    tensor = b"\x08\x01" + field(2, shape)
    assert scan_both(record(field(5, field(1, field(1, b"x") + field(8, tensor))))).new_keys == [
        (b"x", b"tensor")
    ]


def test_many_tags_stay_apart():
    values = (field(1, field(1, b"tag%d" % n) + b"\x15" + struct.pack("<f", n)) for n in range(3000))
    data = record(field(5, b"".join(values)))
    assert values_of(scan_both(data * 2)) == {(b"tag%d" % n, b"scalar"): [n, n] for n in range(3000)}


def test_every_float16_reads_as_numpy_reads_it():
    event = tensorboard_pb2.Event()
    for bits in range(0, 1 << 16, 7):
        event.summary.value.add(tag=b"x", tensor={"dtype": 19, "half_val": [bits]})
    found = values_of(scan_both(record(event.SerializeToString())))[b"x", b"scalar"]
    np.testing.assert_array_equal(found, np.arange(0, 1 << 16, 7, dtype=np.uint16).view(np.float16))


def test_headers_that_all_claim_a_bad_payload_take_bounded_work():
    scan = scan_both(length_header(600_000) * 100_000)
    assert (scan.end, scan.data) == (0, b"")


def test_a_record_is_found_after_zeros_of_any_length():
    event = record(field(4, bytes(253)))  # Its length, 256, starts with a zero too.
    for count in range(1, 50):
        assert scan_both(bytes(count) + event + bytes(count)).faults == [(0, count, False)]


def test_checksum_of_the_standard_check_value():
    assert framing.masked_crc(b"123456789") == 0xC78AB0E5


@pytest.mark.parametrize("count", [511, 512, 1024, 1025, 3000])
@pytest.mark.parametrize("style", ["plain", "wide", "broken", "all broken"])
def test_both_write_the_same_summaries(count, style):
    random = np.random.default_rng(count)
    steps, times = np.arange(count) * 3, 1 + random.random(count)
    values = random.integers(1, 50, count).astype(float)
    if style != "plain":
        steps, values = random.integers(-(2**63), 2**63 - 1, count), values / 3
    if "broken" in style:
        values[: 1500 if style == "broken" else count] = np.nan
        values[-2:], times[5] = (np.inf, -np.inf), np.nan
    series = [(steps.tobytes(), times.tobytes(), values.tobytes()), (b"", b"", b"")]
    packed = _scanner.pack(series)
    assert packed == python_columns.pack(series)
    assert _scanner.summarise(series[0]) == python_columns.summarise(series[0])
    assert _scanner.concatenate([packed] * 2) == python_columns.concatenate([packed] * 2)
    for twin in _scanner, python_columns:
        with pytest.raises(ValueError, match="checksum"):
            twin.concatenate([(packed[0], packed[1][1:])])
        with pytest.raises(ValueError, match="length"):
            twin.pack([(series[0][0], b"", b"")])


@pytest.mark.parametrize("count", [3, 2000])
def test_wall_times_that_repeat_are_kept_once(count):
    steps, times = np.arange(count), 1 + np.arange(count) / 4
    series = [
        (steps, times, steps / 2),
        ((), (), ()),
        (steps**2, times, steps / 3),
        (steps, np.append(times[:-1], 0), steps / 2),
        (steps, np.append(times[:-1], -0.0), steps / 2),
        (steps[:-1], times[:-1], steps[:-1] / 2),
        (steps[:-1], times[:-1], steps[:-1] / 4),
    ]
    raw = [tuple(np.array(column).tobytes() for column in each) for each in series]
    table, data = packed = _scanner.pack(raw)
    assert packed == python_columns.pack(raw)
    assert _scanner.concatenate([packed] * 2) == python_columns.concatenate([packed] * 2)
    rows, points = zip(*blocks_of(table, data), strict=True)
    assert repr(points) == repr(tuple([np.array(column).tolist() for column in each] for each in series))
    places = [row.times_at for row in rows if row.points]
    assert [places.index(each) for each in places] == [0, 0, 2, 3, 4, 4]


@given(st.lists(st.tuples(st.floats() | st.integers(0, 2), st.floats()), min_size=1, max_size=60), st.data())
def test_both_pick_the_same_extremes(pairs, data):
    values, smoothed = np.tile(np.array(pairs, float).T, data.draw(st.sampled_from([1, 9]))).copy()
    arguments = (
        values,
        data.draw(st.sampled_from([smoothed, np.empty(0)])),
        data.draw(st.integers(1, len(pairs))),
    )
    assert _scanner.extremes(*arguments) == python_extremes.extremes(*arguments)
