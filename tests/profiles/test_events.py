"""Cutting trace JSON into events, whatever the blocks' size and the file's state."""

import gzip
import io
import json

import pytest

from mindview.errors import BadInput, TooLarge
from mindview.profiles import events
from mindview.profiles.events import EventStream
from tests.support.traces import span

# Their text looks like the gap between two events, or like the end of the list.
EVENTS = [
    span("plain", 1, 1),
    span('x}, {"ph": "X"}]}', 2, 1),
    span("nested", 3, 1, groups=[{"name": 1}, {"ph": 2}]),
    span("é漢", 4, 1, long="}, {" * 30),
    span("last", 5, 1),
]
NAMES = [event["name"] for event in EVENTS]
DOCUMENT = json.dumps(
    {"schemaVersion": 1, "traceEvents": EVENTS, "after": [{"a": 1}, {"b": 2}]}, ensure_ascii=False
).encode()


def read(content):
    stream = EventStream(io.BufferedReader(io.BytesIO(content)), "t.json", lambda _: None)
    return [event.name for batch in stream for event in batch.events], stream


def test_any_block_size_reads_the_same(monkeypatch):
    for size in range(1, len(DOCUMENT) + 1, 3):
        monkeypatch.setattr(events, "BLOCK_BYTES", size)
        names, stream = read(DOCUMENT)
        assert (names, stream.complete, stream.skipped) == (NAMES, True, 0), size
        assert stream.header == {"schemaVersion": 1, "traceEvents": [], "after": [{"a": 1}, {"b": 2}]}


def test_a_cut_anywhere_keeps_the_whole_events_before_it():
    texts = [json.dumps(event, ensure_ascii=False).encode() for event in EVENTS]
    ends = [DOCUMENT.index(text) + len(text) for text in texts]
    for cut in range(DOCUMENT.index(b"[") + 1, ends[-1] + 1):
        names, stream = read(DOCUMENT[:cut])
        assert (names, stream.complete) == (NAMES[: sum(end <= cut for end in ends)], False), cut
        assert stream.header["schemaVersion"] == 1


def test_a_cut_archive_gives_what_unzips():
    zipped = gzip.compress(json.dumps([span(f"op{number}", number, 1) for number in range(3000)]).encode())
    names, stream = read(zipped[: len(zipped) // 2])
    assert (len(names) > 1000, stream.complete) == (True, False)
    assert names == [f"op{number}" for number in range(len(names))]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(EVENTS).encode(),
        json.dumps(EVENTS, indent="\t").replace("\n", "\r\n").encode(),
        b"\xef\xbb\xbf" + json.dumps(EVENTS).encode(),
        json.dumps(EVENTS).encode()[:-1] + b",\n]",
        json.dumps([*EVENTS, {}]).encode(),
        gzip.compress(DOCUMENT[:200]) + gzip.compress(DOCUMENT[200:]),
    ],
)
def test_other_spellings_read_the_same(content):
    names, stream = read(content)
    assert (names, stream.complete, stream.skipped, stream.repaired) == (NAMES, True, 0, 0)


@pytest.mark.parametrize("place", range(3))
@pytest.mark.parametrize(
    ("bad", "kept"),
    [
        (b'{"ph": "X", "name": "a\xff\xfeb"}', "a\ufffd\ufffdb"),
        (b'{"ph": "X", "name": "a\\ud800b"}', "a?b"),
        (b'{"ph": "X", "name": "a\x01\tb"}', "a\x01\tb"),
        (b'{"ph": "X", "name": "n", "args": {"x": NaN}}', "n"),
        (b'{"ph": "X", "name": "n", "args": [1], "dur": null}', "n"),
        (b'{"ph": "X", "name": "say "hi""}', None),
        (b'{"ph": "X", "name": "odd " quote"}', None),
        (b'{"ph": "X", "name": "C:\\Users\\x.py"}', None),
        (b'{"ph": "X", "name": ["n"]}', None),
        (b'{"ph": "X", "args": ' + b"[" * 5000 + b"}", None),
        (b"17", None),
    ],
)
def test_a_bad_event_costs_only_itself(bad, kept, place):
    texts, expected = [json.dumps(span(name, 1, 1)).encode() for name in "ab"], ["a", "b"]
    texts.insert(place, bad)
    expected.insert(place, kept)
    names, stream = read(b'{"traceEvents": [' + b",\n".join(texts) + b'\n], "traceName": "t"}')
    assert names == [name for name in expected if name]
    assert (stream.complete, stream.repaired, stream.skipped) == (True, bool(kept), not kept)


@pytest.mark.parametrize(
    ("limits", "message"),
    [
        ({"MAX_TRACE_BYTES": 1000}, "unzips to more than the limit"),
        ({"SMALL_BYTES": 1000, "MAX_UNZIP_RATIO": 2}, "2 times its size"),
        ({"MAX_EVENTS": 10}, "limit of 10 events"),
        ({"MAX_EVENT_BYTES": 50, "BLOCK_BYTES": 16}, "has an event above"),
    ],
)
def test_limits_refuse_by_name(monkeypatch, limits, message):
    for name, value in limits.items():
        monkeypatch.setattr(events, name, value)
    with pytest.raises(TooLarge, match=f"t.json .*{message}"):
        read(gzip.compress(json.dumps(EVENTS * 100).encode()))


def test_other_json_is_refused_by_name():
    with pytest.raises(BadInput, match=r"t\.json is not a profiler trace"):
        read(b'{"schemaVersion": 1, "deviceProperties": []}')
