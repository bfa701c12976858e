"""Windows of the timeline, and the closer looks."""

import numpy as np
import pytest

from tests.support.traces import GPU, PROFILES, ask, launch, named, save, span


@pytest.fixture
def asking(client, tmp_path):
    def asking(events):
        save(tmp_path / "t.json", events)
        api = client(tmp_path)
        return lambda route, **parameters: ask(api, route, trace="t.json", **parameters)

    return asking


def test_every_span_is_in_one_block_at_any_zoom(asking):
    random = np.random.default_rng(0)
    lengths = np.ceil(random.lognormal(0, 2, 4000)).astype(int)
    starts = np.cumsum(lengths + random.integers(0, 3, 4000)) - lengths
    starts, get = (
        starts - starts[0],
        asking([span("op", int(s), int(n)) for s, n in zip(starts, lengths, strict=True)]),
    )
    for length in 1, 30, 1000, 10_000, int(starts[-1]):
        first = int(random.integers(starts[-1] - length + 1))
        blocks = get("/window", start_us=first, end_us=first + length, width=100)["blocks"]
        assert len(blocks["row"]) <= 102
        begins, inside = np.array(blocks["start_us"]), (starts + lengths > first) & (starts < first + length)
        holders = np.searchsorted(begins, starts[inside], "right") - 1
        assert (holders >= 0).all()
        assert ((starts + lengths)[inside] <= (begins + blocks["us"])[holders]).all()
        for begin, us, count, longest in zip(
            begins, blocks["us"], blocks["count"], blocks["span"], strict=True
        ):
            own = lengths[(starts >= begin) & (starts < begin + us)]
            assert (count, lengths[longest]) == (len(own), own.max())
            assert count == 1 or own.max() < 4 * length / 100


def test_a_rare_or_long_span_and_a_match_show_when_zoomed_out(asking):
    events = [span(f"op{at % 2}", at * 10, 9 if at == 3001 else 5) for at in range(5000)]
    get = asking([*events, span("rare", 20_006, 0.001)])
    window = get("/window", width=50, search="OP1")
    single = zip(window["rare"]["name"], window["rare"]["start_us"], strict=True)
    assert {("rare", 20_006), ("op1", 30_010)} <= {(window["names"][name], start) for name, start in single}
    assert (sum(window["blocks"]["count"]), sum(window["matches"]["count"])) == (5001, 2500)
    assert get("/find", search="OP1") | {"span": 0} == {
        "count": 2500,
        "total_us": 12_504,
        "index": 1500,
        "span": 0,
    }
    assert get("/span", span=get("/find", name="op1", index=-1)["span"])["start_us"] == 49_990


@pytest.mark.parametrize("by", ["correlation", "flow"])
def test_a_launch_leads_to_its_kernel(asking, by):
    events = launch("aten::mm", "gemm", 100, 50, **{"Input Dims": [[2, 3]], "big": 2**70})
    if by == "flow":
        events[1]["args"] = events[2]["args"] = {}
        flow = {"cat": "ac2g", "name": "ac2g", "id": "7"}
        events += flow | {"ph": "s", "ts": 103, "pid": "1", "tid": 1}, flow | {"ph": "f", "ts": 110, **GPU}
    get = asking([*events, named(0, "gpu"), named(0, "stream 7 ", 7)])
    operator, kernel = (get("/span", span=get("/find", name=name)["span"]) for name in ("aten::mm", "gemm"))
    assert operator["links"] == kernel["links"]
    assert [(link["source"]["name"], link["target"]["name"]) for link in kernel["links"]] == [
        ("cudaLaunchKernel", "gemm")
    ]
    assert (kernel["lane"], kernel["shape"]) == ("gpu, stream 7", "[[2, 3]]")
    assert (operator["self_us"], dict(operator["args"])["big"]) == (4, str(2**70))


def test_a_range_counts_only_what_lies_in_it(asking):
    get = asking([span("outer", 0, 100), span("inner", 40, 20), span("other", 0, 100, tid=2)])
    rows = get("/range", start_us=50, end_us=80, last_lane=0)["rows"]
    assert [(row["name"], row["total_us"], row["self_us"]) for row in rows] == [
        ("outer", 30, 20),
        ("inner", 10, 10),
    ]
    assert get("/range", start_us=60, end_us=80)["spans"] == 2


def test_the_peak_of_memory_survives_any_width(asking):
    def allocation(ts, allocated):
        args = {"Total Allocated": allocated, "Total Reserved": 900, "Device Type": 1, "Device Id": 0}
        return {"ph": "i", "name": "[memory]", "pid": 1, "tid": 1, "ts": ts, "args": args}

    events = [allocation(ts, 800 if ts == 501 else ts % 7) for ts in range(1000)]
    get = asking([*events, span("early", 0, 400), span("outer", 450, 550), span("inner", 500, 2)])
    [memory] = get("/memory", width=8)["devices"]
    assert (memory["device"], memory["peak"], memory["peak_us"]) == ("GPU 0", 800, 501)
    assert [each["name"] for each in memory["running"]] == ["outer", "inner"]
    assert (max(memory["allocated"]["high"]), set(memory["reserved"]["last"])) == (800, {900})
    assert len(memory["allocated"]["last"]) <= 6


def test_python_calls_have_a_lane_of_their_own(client):
    api = client(PROFILES / "with_stack")
    timeline = ask(api, "/timeline", trace=ask(api, "")["profiles"][0]["name"])
    assert [(lane["spans"], lane["python"]) for lane in timeline["lanes"]] == [
        (1785, False),
        (1967, True),
        (1, False),
    ]
    assert [counter["name"] for counter in timeline["counters"]] == ["CPU allocated"]
