"""MindInsight's routes where the recording does not reach: other logs, growing logs and bad requests."""

import json
import shutil
import struct
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mindview.logs.folder import Logs, open_sources
from mindview.queries.summaries.common_bins import Spread, on_common_bins
from mindview.store.workspace import Workspace
from mindview.web.app import create_app
from mindview.web.mindinsight.routes import ROUTES
from mindview.web.settings import Settings
from tests.support import SAMPLES, Log, curve, field, varint

ROOT = "/v1/mindinsight"
ADAM = "./sweep_adam_lr0.01"


def get(http, route, **query):
    return http.get(f"{ROOT}/datavisual/{route}", query_string=query).json


def lineages(http, **condition):
    return http.post(f"{ROOT}/lineagemgr/lineages", json=condition).json


def jobs(http):
    return {job["train_id"]: job for job in get(http, "train-jobs", limit=999)["train_jobs"]}


@pytest.fixture
def samples(client):
    return client(SAMPLES / "mindspore")


def test_the_layers_are_not_imported_at_start_up():
    code = "import sys, mindview.cli.commands.serve, mindview.web.app; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "mindview.web.compat" in modules
    assert not [name for name in modules if name.startswith(("mindview.web.mindi", "mindview.web.tensorb"))]


def test_every_point_of_a_growing_nested_run_is_served_below_a_prefix(tmp_path, client):
    log = Log(tmp_path / "a" / "b", "mindspore").write(curve(1, 1500))
    http = client(tmp_path, prefix="/p")
    log.append([(1501, float("inf"))], log.encode(curve(1502, 1502))[:-3])
    http.logs.refresh()
    query = {"train_id": "./a/b", "tag": "loss/scalar"}
    points = http.get(f"/p{ROOT}/datavisual/scalar/metadata", query_string=query).json["metadatas"]
    assert [(point["step"], point["value"]) for point in points] == [*curve(1, 1500), (1501, None)]
    assert jobs(http)["./a/b"]["is_integrity"] is False


def test_a_request_that_comes_before_loading_gets_the_whole_series(tmp_path):
    Log(tmp_path / "logs", "mindspore").write(curve(1, 3))
    with Logs(open_sources(tmp_path / "logs"), Workspace.at(tmp_path / "workspace")) as logs:
        http = create_app(logs, Settings()).test_client()
        logs.pool.start(0)
        assert len(get(http, "scalar/metadata", train_id="./", tag="loss/scalar")["metadatas"]) == 3


def test_profiler_and_dump_folders_belong_to_their_jobs(tmp_path, client):
    Log(tmp_path / "trained", "mindspore").write(curve(1, 2))
    for file in (
        "trained/profiler/profiler_info_0.json",
        "trained/profiler/gpu_op_type_info_0.csv",
        "trained/profiler/cpu_op_type_info_0.csv",
        "trained/profiler/dynamic_shape_info_0.json",
        "dumped/overflow/rank_0/.dump_metadata/data_dump.json",
        "checked/dump/tensors/0_1234/0/op.json",
        "neither/profiler/notes.txt",
        "neither/rank_0/notes.txt",
    ):
        (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / file).write_text("{}")
    shutil.copytree(SAMPLES / "mindspore" / "profiled", tmp_path / "new")
    http = client(tmp_path)
    keys = "summary_files", "profiler_dir", "profiler_type", "graph_mode", "dump_dir"
    assert {name: tuple(map(job.get, keys)) for name, job in jobs(http).items()} == {
        "./trained": (1, "./profiler", "gpu", "dynamic", None),
        "./dumped": (0, None, "", None, "./dumped/overflow"),
        "./checked": (0, None, "", None, "./checked/dump"),
        "./new": (0, f"./{next((tmp_path / 'new').iterdir()).name}", "cpu", "static", None),
    }
    assert not any(get(http, "plugins", train_id="./dumped")["plugins"].values())
    assert get(http, "landscape/intervals", train_id="./dumped") == {"intervals": []}


def test_every_tag_of_tensorboard_runs_is_served(client):
    http, served = client(SAMPLES / "tensorboard"), set()
    routes = {
        "scalar": ("scalar/metadata", "metadatas", {}),
        "image": ("image/metadata", "metadatas", {}),
        "histogram": ("histograms", "histograms", {}),
        "tensor": ("tensors", "tensors", {"detail": "histogram"}),
        "graph": ("graphs/nodes/all", "all_nodes_detail", {}),
        "optimized_graph": ("graphs/nodes/all", "all_nodes_detail", {"mode": "optimize"}),
    }
    for train_id, job in jobs(http).items():
        for plugin, (route, key, more) in routes.items():
            for tag in job["plugins"][plugin]:
                assert get(http, route, train_id=train_id, tag=tag, **more)[key], (train_id, tag)
                served.add(plugin)
    assert served >= set(routes) - {"tensor"}
    runs = {f"./{run['name']}": run for run in http.get("/api/v1/runs").json["runs"] if run["hparams"]}
    models = {each["summary_dir"]: each["model_lineage"] for each in lineages(http)["object"]}
    assert {name: (model["user_defined"], model["metric"]) for name, model in models.items()} == {
        name: (run["hparams"], run["metrics"]) for name, run in runs.items()
    }
    assert http.post(f"{ROOT}/optimizer/targets/search").json["targets"]


def test_a_remark_is_the_runs_note_and_outlives_the_server(client, tmp_path):
    first = client(SAMPLES / "mindspore", tmp_path)
    for added in ({"remark": "baseline"}, {"tag": 3}):
        assert first.put(f"{ROOT}/lineagemgr/lineages?train_id={ADAM}", json=added).status_code == 200
    second = client(SAMPLES / "mindspore", tmp_path)
    note = second.get("/api/v1/notes").json["notes"][ADAM[2:]]
    assert (note["text"], note["mark"]) == ("baseline", 3)
    top = lineages(second, sorted_name="tag", sorted_type="descending")["object"][0]
    assert (top["summary_dir"], top["added_info"]) == (ADAM, {"tag": 3, "remark": "baseline"})


def test_runs_share_a_dataset_mark_when_their_pipelines_are_equal(samples):
    found = lineages(samples)["object"]
    pairs = {(each["model_lineage"]["dataset_mark"], json.dumps(each["dataset_graph"])) for each in found}
    assert len(dict(pairs)) == len({graph for _, graph in pairs}) == len(pairs) < len(found)


def test_missing_values_sort_first_and_nan_last(samples):
    def order(name):
        return [each["summary_dir"] for each in lineages(samples, sorted_name=name)["object"]]

    assert order("learning_rate")[0] == order("loss")[-1] == "./diverged"
    assert lineages(samples, learning_rate={"lt": 9})["count"] == len(order("loss")) - 1


def test_bad_filters_and_notes_get_mindinsights_codes(samples):
    for condition in (
        {"limit": True},
        {"offset": -1},
        {"sorted_type": "ascending"},
        {"sorted_name": "colour"},
        {"sorted_name": "loss", "sorted_type": "up"},
        {"epoch": {"eq": 1.5}},
        {"epoch": 3},
        {"optimizer": {"lt": "Adam"}},
        {"optimizer": {"in": "Adam"}},
        {"metric/Accuracy": {"eq": "high"}},
        {"metric/": {"eq": 1}},
        {"lineage_type": {"eq": "graph"}},
    ):
        assert lineages(samples, **condition)["error_code"] == "50542218", condition
    for train_id, added, code in (
        (ADAM, {"remark": "x" * 129}, "50542081"),
        (ADAM, {"colour": 1}, "50542081"),
        (ADAM, [], "50540002"),
        ("bare", {}, "50540002"),
        ("./tensors", {}, "50540002"),
        ("./missing", {}, "50545005"),
    ):
        reply = samples.put(f"{ROOT}/lineagemgr/lineages?train_id={train_id}", json=added)
        assert (reply.status_code, reply.json["error_code"]) == (400, code), (train_id, added)


def test_the_requests_that_crash_mindinsight_are_answered(samples):
    query = {"tag": "body.0.weight/tensor", "detail": "data", "step": 48, "dims": "[-1,-1]"}
    [tensor] = get(samples, "tensors", train_id="./diverged", **query)["tensors"]
    assert tensor["values"][0]["value"]["data"] == "NAN"
    assert samples.get(f"{ROOT}/datasets/dataset_graph").json["error_code"] == "50540003"


def test_a_slice_is_checked_against_the_rank_and_the_limit(tmp_path, client):
    log = Log(tmp_path, "mindspore")
    shape = b"\x08" + varint(400) + b"\x08" + varint(300)
    values = field(3, struct.pack("<120000f", *range(120_000)))
    log.write(log.summary(1, field(1, b"w") + field(8, shape + b"\x10\x0b" + values)))
    http = client(tmp_path)

    def ask(dims):
        return get(http, "tensors", train_id="./", tag="w/tensor", detail="data", step=1, dims=dims)

    assert ask("[1, ::-100]")["tensors"][0]["values"][0]["value"]["data"] == [599, 499, 399]
    assert ask("[:,:]")["error_code"] == "50545013"
    for dims in ("[0]", "[]", "0,0", "[0,0,]", "[...,0]", "[0,::0]", "[0,0,0]"):
        assert ask(dims)["error_code"] == "50540002", dims


def test_a_route_that_mindview_lacks_points_to_the_docs(samples):
    reply = samples.get(f"{ROOT}/profile/summary/propose")
    assert (reply.status_code, reply.json["error_code"]) == (404, "50545001")
    assert "docs/switching.md" in reply.json["error_msg"]


@given(st.lists(st.lists(st.floats(-1e30, 1e30, width=64), min_size=2, max_size=40, unique=True), max_size=4))
def test_common_bins_keep_each_steps_total(steps):
    spreads = []
    for values in map(sorted, steps):
        buckets = np.column_stack([values[:-1], values[1:], np.full(len(values) - 1, 7)])
        spreads.append(Spread(values[0], values[-1], buckets))
    totals = [sum(count for *_, count in rows) for rows in on_common_bins(spreads)]
    assert totals == [7 * (len(values) - 1) for values in steps]


ODD = st.sampled_from(
    ["", "0", "-1", "1e400", "9" * 30, "\0", "../..", "./", "/", "٣", "[:,9999999999999999999]"]
)
USUAL = {
    "train_id": [ADAM, "./diverged", "./landscape", "./operators", "./profiled", "./mindir", "./graph_pb"],
    "tag": ["loss/auto/scalar", "input/image", "logits/tensor", "logits/histogram", "ms_output.pb"],
    "step": ["1", "80"],
    "dims": ["[0,:]", "[5:2,::-1]"],
    "detail": ["data", "stats", "histogram"],
    "mode": ["normal", "optimize"],
    "name": ["Default"],
    "search": ["op"],
    "offset": ["1"],
    "limit": ["2"],
    "type": ["final"],
    "plugin_name": ["graph"],
}
QUERIES = st.fixed_dictionaries(
    {"train_id": st.sampled_from(USUAL["train_id"])},
    optional={name: st.sampled_from(values) | ODD for name, values in list(USUAL.items())[1:]},
) | st.dictionaries(st.sampled_from(list(USUAL)), ODD)
KEYS = st.sampled_from([
    "train_ids", "tag", "remark", "limit", "offset", "sorted_name", "sorted_type", "lineage_type", "loss",
    "epoch", "network", "metric/Loss", "user_defined/act", "eq", "lt", "in", "not_in",
])  # fmt: skip
BODIES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | KEYS
    | st.sampled_from(["\ud800", ADAM, "model"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=2),
    max_leaves=4,
)


def test_no_parameters_get_a_server_error(samples):
    @settings(max_examples=settings().max_examples // 2)
    @given(QUERIES, BODIES)
    def ask_every_route(query, body):
        for route, methods in ROUTES.items():
            for method in methods:
                reply = samples.open(
                    f"{ROOT}/{route}", method=method, query_string=query, data=json.dumps(body)
                )
                assert reply.status_code == 200 or (reply.status_code == 400 and reply.json["error_code"])

    ask_every_route()
