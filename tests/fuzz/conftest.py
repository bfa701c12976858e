"""One application over the samples and the extreme logs, and real names to ask it about."""

from functools import cache
from itertools import pairwise

import pytest

from mindview.logs.folder import Logs
from mindview.web.app import create_app
from mindview.web.settings import Settings
from tests.support import SAMPLES, extremes, wait_for
from tests.support.trackers import unpack

KIND_OF_ROUTE = {
    "images": "image", "audio": "audio", "histograms": "histogram", "tensors": "tensor", "text": "text",
    "pr-curves": "pr_curve", "landscapes": "landscape", "steps": "histogram", "tags": "histogram",
}  # fmt: skip


@pytest.fixture(scope="session")
def api(tmp_path_factory):
    """A test client in which an exception that would be a 5xx is raised."""
    extremes.write_all(folder := tmp_path_factory.mktemp("extremes"))
    folders = {name: SAMPLES / name for name in ("tensorboard", "mindspore", "graphs", "ge", "opcheck")}
    folders |= {name: SAMPLES / "profiles" / name for name in ("baseline", "three_ranks")}
    folders["wandb"] = unpack("wandb_basic", tmp_path_factory.mktemp("wandb"))
    with Logs.read(folders | {"extreme": folder}, tmp_path_factory.mktemp("workspace")) as logs:
        app = create_app(logs, Settings())
        app.testing = True
        client = app.test_client()
        client.logs = logs
        yield client


def embeddings(api):
    for each in api.get("/api/v1/embeddings").json["embeddings"]:
        yield {"run": each["run"], "name": each["name"], "index": 0}


def profiles(api):
    for each in api.get("/api/v1/profile/list").json["profiles"]:
        names = {"profile": each["name"], "against": each["name"], "trace": each["traces"][0]["name"]}
        yield names | {"span": 0, "start_us": 0, "end_us": 1e5, "search": "aten"}


def tables(api):
    return ({"run": run.name, "tag": tag} for run in api.logs.runs() for tag in run.tags("table"))


OTHER_SUBJECTS = {"embeddings": embeddings, "profile": profiles, "sources": tables}


@pytest.fixture(scope="session")
def subjects(api):
    """`subjects(path)` gives sets of parameters that name things which exist, to get past the 404s."""

    def get(route, **parameters):
        return api.get(f"/api/v1/{route}", query_string=parameters).json

    def graphs():
        for graph in get("graphs")["graphs"]:
            id = graph["id"]
            if graph["run"] in ("graphs/.", "ge/.", "mindspore/graph_pb") and "transformer" not in str(graph):
                node = get("graphs/search", id=id, q="a")["hits"][0]["name"]
                yield {"id": id, "before": id, "after": id, "name": node, "node": node, "q": "a"}

    def operators():
        for dump in get("opcheck/dumps")["dumps"]:
            wait_for(lambda name=dump["name"]: not get("opcheck", dump=name)["checking"])
            yield {"dump": dump["name"], "id": "0_0"}

    def series(kind):
        runs = [run for run in api.logs.runs() if run.tags(kind)]
        extreme = [run for run in runs if run.name.startswith("extreme")]
        samples = {run.format: run for run in runs if run not in extreme}
        for run in *extreme, *samples.values():
            for tag in list(run.tags(kind))[: 1 if kind == "scalar" and "names" not in run.name else 9]:
                names = {"tag": tag, "x_tag": tag, "kind": kind, "group": "all", "query": "?"}
                yield {
                    "run": run.name,
                    "name": "a",
                    **names,
                    **dict.fromkeys(["metric", "column"], f"max:{tag}"),
                }

    @cache
    def subjects(path):
        topic = path.removeprefix("/api/v1").split("/")[1]
        if topic in ("graphs", "opcheck"):
            return list(graphs() if topic == "graphs" else operators())
        if topic in OTHER_SUBJECTS:
            return list(OTHER_SUBJECTS[topic](api))
        if topic in ("trainings", "compare"):
            names = [each["run"] for each in series("scalar")]
            return [
                {"a": a, "b": b, "label": "x", "run": [a, b] if path.endswith("join") else a}
                for a, b in pairwise(dict.fromkeys(names))
            ]
        return list(series(KIND_OF_ROUTE.get(topic, "scalar")))

    return subjects
