"""Figures and findings, on real CPU traces and on small device traces with known causes."""

import json

import pytest

import mindview
from tests.support import SAMPLES
from tests.support.traces import GPU, PROFILES, ask, launch, named, save, span, step


@pytest.fixture(scope="module")
def samples():
    with mindview.open(PROFILES) as reader:
        yield reader


@pytest.fixture
def report(client, tmp_path):
    def report(*ranks):
        for rank, events in enumerate(ranks):
            save(tmp_path / f"{rank}.json", events, distributedInfo={"rank": rank})
        return ask(client(tmp_path), "")

    return report


def kinds(answer):
    return [(finding["kind"], finding["rank"]) for finding in answer["findings"]]


def self_times(answer):
    return {row["name"]: row["self_us"] for row in answer["profiles"][0]["operators"]}


def test_figures_agree_with_the_truth(samples):
    traces = {trace.name: trace for trace in samples.profile().profiles}
    truths = json.loads((PROFILES / "truth.json").read_text())
    assert traces.keys() == truths.keys()
    for name, truth in truths.items():
        trace = traces[name]
        assert (trace.spans, trace.kernels, trace.device) == (truth["spans"], [], None)
        assert [{"name": each.name, "us": each.us} for each in trace.steps] == truth["steps"]
        for row, expected in zip(trace.operators, truth["operators"], strict=False):
            assert row.name == expected.pop("name")
            assert {key: getattr(row, key) for key in expected} == pytest.approx(expected, rel=1e-6)
        for each in trace.steps:
            parts = each.compute_us, each.communication_us, each.loading_us, each.idle_us
            assert (sum(parts), min(parts) >= 0) == (pytest.approx(each.us), True)


def test_each_sample_gets_only_its_own_finding(samples):
    found = {name: samples.profile(name).findings for name in samples.profiles()}
    assert {name: [(each.kind, each.rank) for each in own] for name, own in found.items()} == {
        "baseline": [],
        "regressed": [],
        "slow_input": [("input_bound", None)],
        "three_ranks": [("straggler", 1)],
        "with_stack": [],
    }
    assert found["slow_input"][0].message == "Waiting for data takes 137 ms of each 169 ms step (81%)."
    assert found["three_ranks"][0].message.endswith("214 ms more than they do in aten::mm.")


def test_what_grew_the_most_comes_first(samples):
    first = samples.profile("regressed", against="baseline").changes[0]
    assert (first.name, first.before_us, first.after_count) == ("aten::sort", 0, 2)
    assert first.change_us == pytest.approx(193_944.933 / 5)


def test_changes_are_per_step(client, tmp_path):
    for name, count in ("short", 1), ("long", 4):
        events = [
            each for at in range(count) for each in (step(at, at * 1000, 1000), span("op", at * 1000, 60))
        ]
        save(tmp_path / name / "t.json", [*events, step(count, count * 1000, 1)])
    answer = ask(client(tmp_path), "/compare", profile="long", against="short")
    assert [(change["after_us"], change["change_us"]) for change in answer["changes"]] == [(60, 0)]


def test_everyone_waits_for_the_late_rank(client):
    for each in ask(client(PROFILES), "/ranks", profile="three_ranks")["steps"]:
        assert (each["late"], [rank["waited_for"] for rank in each["ranks"]]) == (1, [1, None, 1])


@pytest.mark.parametrize(("kernel", "copy"), [("kernel", "gpu_memcpy"), ("Kernel", "Memcpy")])
def test_a_gpu_step(report, kernel, copy):
    answer = report(
        [
            step(1, 0, 1000),
            span("ProfilerStep#1", 100, 800, "gpu_user_annotation", **GPU),
            span("enumerate(DataLoader)#next", 0, 120, "user_annotation"),
            span("gemm", 100, 300, kernel, **GPU),
            span("gemm", 150, 100, kernel, pid=0, tid=8),
            span("ncclDevKernel_AllReduce", 300, 500, kernel, pid=0, tid=9),
            span("Memcpy DtoH", 850, 50, copy, **GPU),
        ]
    )
    [trace] = answer["profiles"]
    assert trace["device"] == {"compute_us": 300, "communication_us": 500, "overlap_us": 100, "idle_us": 50}
    [only] = trace["steps"]
    assert [only[f"{part}_us"] for part in ("compute", "communication", "loading", "idle")] == [
        350,
        400,
        100,
        150,
    ]
    assert [(row["count"], row["total_us"]) for row in trace["kernels"]] == [(1, 500), (2, 400)]
    assert kinds(answer) == [("communication_bound", 0)]


def test_small_launches(report):
    answer = report([step(1, 0, 3000), *(e for at in range(0, 3000, 30) for e in launch("add", "k", at, 3))])
    assert kinds(answer) == [("launch_bound", 0)]
    assert "the median kernel takes 3 µs" in answer["findings"][0]["message"]
    [row] = answer["profiles"][0]["operators"]
    assert (row["count"], row["total_us"], row["self_us"], row["device_us"]) == (100, 800, 400, 300)


def test_synchronisation(report):
    events = [step(1, 0, 5000)]
    for at in range(0, 5000, 1000):
        events += launch("mm", "gemm", at, 500)
        events += (
            span("aten::item", at + 20, 500),
            span("cudaStreamSynchronize", at + 25, 490, "cuda_runtime"),
        )
    answer = report(events)
    assert kinds(answer) == [("sync_bound", 0)]
    assert "cudaStreamSynchronize in aten::item" in answer["findings"][0]["message"]


def test_a_busy_host_and_a_busy_device(report):
    assert kinds(report([step(1, 0, 9000), *launch("mm", "gemm", 0, 8900)])) == []
    answer = report([step(1, 0, 9000), span("aten::sort", 0, 8000), *launch("mm", "gemm", 8000, 900)])
    assert (kinds(answer), "aten::sort" in answer["findings"][0]["message"]) == ([("host_bound", 0)], True)


def test_ranks_that_take_turns_have_no_straggler(report):
    def rank(number):
        for at in range(4):
            work = 900 if at % 2 == number else 300
            yield step(at, at * 1000, 1000)
            yield span("gemm", at * 1000, work, "kernel", **GPU)
            yield span("ncclKernel", at * 1000 + work, 1000 - work, "kernel", **GPU)

    assert [kind for kind, _ in kinds(report([*rank(0)], [*rank(1)]))] == ["communication_bound"]


def test_ascend(client, tmp_path):
    def timed(name, ns, dur, cat=None, pid=1, **args):
        event = span(name, f"1736408883688{ns // 1000:03}.{ns % 1000:03}", dur, cat, pid, **args)
        return {key: value for key, value in event.items() if value is not None}

    for rank in 0, 1:
        events = [
            timed("ProfilerStep#50", 1, 900, "cpu_op"),
            timed("aten::mm", 10_001, "0.101", "cpu_op", **{"Input Dims": "2,3;\r\n3,4"}),
            timed("aten::empty", 10_103, 0.002, "cpu_op"),
            timed("MatMul", 100_000, 200, pid=2, **{"Task Type": "AI_CORE"}),
            timed("Notify Wait", 300_000, 500, pid=2, **{"Task Type": "Notify Wait"}),
            timed("Computing", 100_000, 200, pid=3),
            timed("Communication", 250_000, 550, pid=3, tid=2),
            timed("Communication(Not Overlapped)", 300_000, 500, pid=3, tid=3),
            timed("Free", 800_000, 7, pid=3, tid=4),
            named(2, "Ascend Hardware"),
            named(3, "Overlap Analysis"),
        ]
        folder = tmp_path / f"host_{9 - rank}_ascend_pt"
        save(folder / "ASCEND_PROFILER_OUTPUT/trace_view.json", json.dumps(events).encode())
        save(folder / f"profiler_info_{rank}.json", json.dumps({"rank_id": rank}).encode())
        rows = [
            "Component,Timestamp(us),Total Allocated(MB),Total Reserved(MB),Device Type",
            "APP,1736408883688005.000\t,,99,NPU:0",
            "PTA+GE,1736408883688010.051\t,1.5,4,NPU:0" if rank == 0 else "PTA+GE,soon",
        ]
        save(folder / "ASCEND_PROFILER_OUTPUT/memory_record.csv", "\r\n".join(rows).encode())
    api = client(tmp_path)
    answer = ask(api, "", profile=".")
    [memory] = ask(api, "/memory", trace=answer["profiles"][0]["name"])["devices"]
    assert (memory["peak"], memory["reserved"]["last"]) == (1.5 * 2**20, [4 * 2**20])
    assert [each["name"] for each in memory["running"]] == ["ProfilerStep#50", "aten::mm"]
    assert ["Left out memory_record.csv: line 3" in warning for warning in answer["warnings"]] == [True]
    assert [trace["rank"] for trace in answer["profiles"]] == [0, 1]
    trace = answer["profiles"][0]
    assert trace["device"] == {"compute_us": 200, "communication_us": 550, "overlap_us": 50, "idle_us": 7}
    assert [row["name"] for row in trace["kernels"]] == ["MatMul"]
    assert self_times(answer) == {"aten::mm": 0.101, "aten::empty": 0.002}
    assert ask(api, "/table", trace=trace["name"], group="shape")["rows"][0]["detail"] == "[[2, 3], [3, 4]]"


def test_mindspore_on_a_cpu(client):
    api = client(SAMPLES / "mindspore/profiled")
    [trace] = ask(api, "")["profiles"]
    assert (trace["spans"], sum(row["count"] for row in trace["operators"])) == (252, 102)
    modules = {row["detail"] for row in ask(api, "/table", trace=trace["name"], group="module")["rows"]}
    assert "Default/network-WithLossCell/_backbone-LeNet/conv1-Conv2d" in modules


@pytest.mark.parametrize("wrong", [(30, 100), (70, 50), (-20, 40), (70, 900)])
def test_a_span_that_overlaps_wrongly_costs_only_itself(report, wrong):
    events = [each for at in (0, 100, 200) for each in (span("outer", at, 60), span("inner", at + 40, 10))]
    if wrong == (70, 900):
        events.append(span("outer", 950, 60))
    expected = self_times(report(events))
    answer = report([*events, span("wrong", *wrong)])
    assert self_times(answer) == expected | {"wrong": wrong[1]}
    assert "1 operator that other spans overlap" in answer["warnings"][0]


def test_spans_without_times_cost_only_themselves(report):
    lacking = {key: value for key, value in span("lacking", 2, 1).items() if key != "dur"}
    odd = lacking, span("negative", 3, -1), span("late", 1e300, 1), span("text", "soon", 1)
    answer = report([span("outer", 0, 10), span("zero", 1, 0), *odd, {"ph": "B", "name": "b", "ts": 1}])
    assert self_times(answer) == {"outer": 10, "zero": 0}
    assert [warning.partition(": ")[2] for warning in answer["warnings"]] == [
        "Skipped 1 event, whose JSON is damaged.",
        "Left out 3 events with no usable time, duration or value.",
        "MindView does not show 1 event of phase B.",
    ]


def test_a_kernel_that_lost_its_time_does_not_stretch_the_trace(report):
    answer = report([*launch("mm", "gemm", 17 * 10**14, 5), span("lost", 0, 1, "kernel", pid=0, tid=9)])
    assert (answer["profiles"][0]["whole"]["us"], answer["profiles"][0]["device"]["idle_us"]) == (15, 0)
    assert "Left out 1 event" in answer["warnings"][0]


def test_tables_by_shape_module_and_line(client):
    api = client(PROFILES / "with_stack")
    trace = ask(api, "")["profiles"][0]["name"]

    def details(group, search):
        rows = ask(api, "/table", trace=trace, group=group, search=search)["rows"]
        return [(row["detail"], row["count"]) for row in rows]

    # A backward operator counts for the module and the line of its forward.
    assert details("module", "ATEN::convolution_backward") == [("Conv2d_1", 5), ("Conv2d_0", 5)]
    assert details("source", "mkldnn_convolution") == details("source", "aten::convolution_backward")
    assert details("source", "mkldnn_convolution")[0][0].startswith("prof.py(")
    assert details("shape", "mkldnn_convolution")[1][0].startswith("[[32, 3, 32, 32], ")
    counts = [row["count"] for row in ask(api, "/table", trace=trace, sort="count", ascending=True)["rows"]]
    assert counts == sorted(counts)


def test_csv_keeps_names_from_being_formulas(client, tmp_path):
    save(tmp_path / "t.json", [span("=cmd,1", 0, 2.5)])
    text = client(tmp_path).get("/api/v1/profile/table.csv?trace=t.json").text
    assert text.splitlines() == ["name,count,total_us,self_us,device_us", '"\'=cmd,1",1,2.5,2.5,0.0']
