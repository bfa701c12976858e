"""Parameters, errors, caching and the OpenAPI document."""

import gzip
import math

import pytest

from mindview.web.routing import all_routes
from tests.support import START_TIME, Log, curve


@pytest.fixture
def logdir(tmp_path):
    Log(tmp_path / "a").write(curve(1, 499), [(500, 1e6)], curve(501, 1000))
    Log(tmp_path / "b", "mindspore").write([(1, math.nan), (2, math.inf), (3, -math.inf), (2, 0.5)])
    return tmp_path


@pytest.fixture
def api(client, logdir):
    return client(logdir)


def one_series(api, query):
    (series,) = api.get(f"/api/v1/scalars?tag=loss&{query}").json["series"]
    return series


def test_reduction_keeps_the_spike_and_reports_the_whole_count(api):
    series = one_series(api, "run=a&max_points=20")
    assert (series["count"], max(series["values"])) == (1000, 1e6)
    assert len(series["steps"]) <= 20


@pytest.mark.parametrize(("x", "low"), [("step", 10), ("relative", 2.25), ("wall_time", START_TIME + 2.5)])
def test_zoom_gives_single_points_that_were_smoothed_over_the_whole_series(api, x, low):
    series = one_series(api, f"run=a&smoothing=0.9&max_points=20&x={x}&x_min={low}&x_max={low}")
    assert series["steps"] == [9, 10, 11]
    assert series["smoothed"] == one_series(api, "run=a&smoothing=0.9")["smoothed"][8:11]


def test_replaced_points_are_counted_and_can_be_had(api):
    series = one_series(api, "run=b")
    assert (series["values"], series["replaced"]) == (["NaN", 0.5], 2)
    assert one_series(api, "run=b&all_writes=true")["values"] == ["NaN", "Infinity", "-Infinity", 0.5]


def test_post_and_get_agree_and_a_missing_tag_adds_no_series(api):
    asked = {"tag": ["loss", "absent"], "run": ["b", "a"], "max_points": 8}
    answer = api.get("/api/v1/scalars", query_string=asked).json
    assert [series["run"] for series in answer["series"]] == ["b", "a"]
    assert (
        api.post("/api/v1/scalars", json=asked).json == api.post("/api/v1/scalars", data=asked).json == answer
    )
    assert api.post("/api/v1/scalars", json=asked | {"tag": "loss"}).json == answer


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "word"),
    [
        ("GET", "scalars", None, 400, "tag"),
        ("GET", "scalars?tag=loss&max_points=0", None, 400, "max_points"),
        ("GET", "scalars?tag=loss&max_points=many", None, 400, "max_points"),
        ("GET", "scalars?tag=loss&smoothing=nan", None, 400, "smoothing"),
        ("GET", "scalars?tag=loss&run=../a", None, 404, "../a"),
        ("GET", "tags?run=c", None, 404, "'c'"),
        ("GET", "nothing", None, 404, ""),
        ("POST", "scalars", b"[1]", 400, "object"),
        ("POST", "scalars", b"{", 400, "truncated"),
        ("DELETE", "scalars", None, 405, ""),
    ],
)
def test_errors_have_one_shape(api, method, path, body, status, word):
    answer = api.open(f"/api/v1/{path}", method=method, data=body)
    assert answer.status_code == status
    assert set(answer.json["error"]) == {"code", "message"}
    assert word in answer.json["error"]["message"]


@pytest.mark.parametrize("encoding", ["identity", "zstd"])
def test_an_etag_holds_until_the_answer_changes(api, logdir, encoding):
    url, headers = "/api/v1/scalars?tag=loss", {"Accept-Encoding": encoding}
    headers["If-None-Match"] = api.get(url, headers=headers).headers["ETag"]
    assert api.get(url, headers=headers).status_code == 304
    Log(logdir / "a").append(curve(1001, 1001))
    api.logs.refresh()
    assert api.get(url, headers=headers).status_code == 200


def test_a_long_answer_is_compressed_as_it_streams(api, monkeypatch):
    monkeypatch.setattr("mindview.queries.curves.scalars.HELD_POINTS", 10)
    url, elsewhere = "/api/v1/scalars?tag=loss", {"REMOTE_ADDR": "192.0.2.1"}
    for accepted, used in ("zstd", "zstd"), ("gzip", None):
        answer = api.get(url, headers={"Accept-Encoding": accepted}, environ_base=elsewhere)
        assert (answer.headers.get("Content-Encoding"), answer.content_length) == (used, None)


def test_answers_to_other_machines_are_compressed(api):
    url = "/api/v1/scalars?tag=loss"
    answer = api.get(url, headers={"Accept-Encoding": "gzip"}, environ_base={"REMOTE_ADDR": "192.0.2.1"})
    assert gzip.decompress(answer.data) == api.get(url).data


def test_the_openapi_document_lists_every_route(api):
    paths = api.get("/api/v1/openapi.json").json["paths"]
    assert set(paths) == {f"/api/v1{route.path}" for route in all_routes()}
    for path, operations in paths.items():
        refusal = api.open(path, method="PATCH")
        assert (refusal.status_code, set(refusal.allow)) == (405, set(map(str.upper, operations)))
    required = [each["name"] for each in paths["/api/v1/scalars"]["get"]["parameters"] if each["required"]]
    assert required == ["tag"]
