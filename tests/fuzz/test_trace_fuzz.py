"""Whatever events a trace holds, every route answers."""

import json

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.traces import ask, save

odd = st.sampled_from([None, True, -1, 2**70, 1e308, float("nan"), "", "\ud800", "7", [], {"a": [1]}])
times = st.one_of(
    *[st.integers(0, 3000)] * 6, st.sampled_from([-3.9e15, 3.9e15, "1736408883688177.930"]), odd
)
names = (
    "a",
    "ProfilerStep#1",
    "nccl",
    "gloo:x",
    "[memory]",
    "cudaStreamSynchronize",
    "process_name",
    "a.py(1): f",
)
keys = (
    "correlation",
    "Input Dims",
    "Call stack",
    "Total Allocated",
    "Bytes",
    "Device Type",
    "Task Type",
    "name",
)
values = odd | st.sampled_from([1, 2, "Overlap Analysis", "Ascend Hardware", "AI_CORE"])
events = st.fixed_dictionaries(
    {
        "ph": st.sampled_from("XXXXXMCisf"),
        "name": st.sampled_from([*names, "enumerate(DataLoader)#", "nn.Module: M", "Computing"]),
        "cat": st.sampled_from(["cpu_op", "kernel", "cuda_runtime", "python_function", "Trace", "", None]),
        "pid": st.sampled_from([0, 1, "1"]),
        "tid": st.sampled_from([0, 1]),
        "ts": times,
        "dur": times,
        "args": st.dictionaries(st.sampled_from(keys), values, max_size=3),
    }
)


@settings(max_examples=settings.default.max_examples // 2)
@given(ranks=st.lists(st.lists(events, min_size=4, max_size=25), min_size=2, max_size=2))
def test_any_events_can_be_looked_at(client, tmp_path_factory, ranks):
    folder = tmp_path_factory.mktemp("traces")
    for rank, each in enumerate(ranks):
        save(folder / f"rank{rank}.json", each)
    api = client(folder)
    profile = ask(api, "/list")["profiles"][0]["name"]
    for route in "", "/overview", "/ranks", "/compare":
        text = json.dumps(ask(api, route, profile=profile, against=profile))
        assert "NaN" not in text
    for route in "/table", "/timeline", "/find", "/memory":
        ask(api, route, trace="rank0.json")
    ask(api, "/range", trace="rank0.json", start_us=0, end_us=2000)
    for span in ask(api, "/window", trace="rank0.json", counter=[0, 1], search="a")["blocks"]["span"][:4]:
        details = ask(api, "/span", trace="rank0.json", span=span)
        assert 0 <= details["self_us"] <= details["us"]
    api.logs.close()
