"""When traces are found, read, waited for and read again."""

import json
import shutil

import pytest

from mindview.profiles import columns, importer
from mindview.queries.profiles import reading
from tests.support import Log, curve, flip, wait_for
from tests.support.traces import PROFILES, ask, save, span

EVENTS = [span(f"op{number}", number * 10, 5) for number in range(20)]
DOCUMENT = json.dumps({"traceEvents": EVENTS}).encode()


@pytest.fixture
def imports(monkeypatch):
    names, real = [], importer.import_trace
    monkeypatch.setattr(importer, "import_trace", lambda *given: names.append(given[1]) or real(*given))
    return names


def test_traces_belong_to_the_training_beside_them_and_are_only_listed(client, tmp_path, imports):
    for run in "a", "b/tensorboard", "c/one", "c/two":
        Log(tmp_path / run).write(curve(0, 3, base=len(run) + ord(run[-1])))
    for name in "a/t.json.gz", "b/profiler/t.json", "c/t.json", "lone/t.json":
        save(tmp_path / name, EVENTS)
    for name, content in {
        "config.json": b'{"lr": 1}',
        "rows.json": b'[{"ph": 7.0, "pid": 1}]',
        "0.json": b"",
    }.items():
        save(tmp_path / "a" / name, content)
    api = client(tmp_path)
    owners = {profile["name"]: profile["training"] for profile in ask(api, "/list")["profiles"]}
    assert owners == {"a": "a", "b/profiler": "b/tensorboard", "c": None, "lone": None}
    status = api.get("/api/v1/status").json
    assert (status["runs"], status["warnings"], imports) == (4, [], [])


def test_a_trace_is_read_once_until_it_changes(client, tmp_path, imports):
    path, workspace = save(tmp_path / "logs/t.json", EVENTS), tmp_path / "workspace"
    for _ in range(2):
        api = client(path.parent, workspace)
        assert ask(api, "/span", trace="t.json", span=3)["name"] == "op3"
    assert imports == ["t.json"]
    save(path, EVENTS[:5])
    api.logs.refresh()
    assert ask(api, "")["profiles"][0]["spans"] == 5
    assert len(list(workspace.glob("index/*/traces/*"))) == 1


@pytest.mark.parametrize("share", [0.02, 0.3, 0.6, 0.995])
def test_damage_in_the_index_costs_a_second_reading(client, tmp_path, share):
    def answers():
        api = client(tmp_path / "logs", tmp_path / "workspace")
        return ask(api, ""), ask(api, "/window", trace="t.json"), ask(api, "/span", trace="t.json", span=1)

    save(tmp_path / "logs/t.json", EVENTS)
    expected = answers()
    [saved] = tmp_path.glob("workspace/index/*/traces/*")
    saved.write_bytes(flip(saved.read_bytes(), int(share * saved.stat().st_size)))
    assert answers() == expected


def test_without_an_index_a_trace_still_opens(client, tmp_path):
    save(tmp_path / "logs/t.json", EVENTS)
    (tmp_path / "workspace").mkdir()
    (tmp_path / "workspace/index").touch()
    assert ask(client(tmp_path / "logs", tmp_path / "workspace"), "/span", trace="t.json", span=1)["us"] == 5


@pytest.mark.parametrize("begun", [DOCUMENT[:900], b'{"schemaVersion": 1, "deviceProperties": [{'])
def test_a_trace_that_is_being_written_is_waited_for(client, tmp_path, monkeypatch, begun):
    monkeypatch.setattr(reading, "QUIET_SECONDS", 60)
    (tmp_path / "t.json").write_bytes(begun)
    api = client(tmp_path)
    wait_for(lambda: ask(api, "/progress", profile="t.json")["state"] == "writing")
    (tmp_path / "t.json").write_bytes(DOCUMENT)
    api.logs.refresh()
    wait_for(lambda: ask(api, "/progress", profile="t.json")["state"] == "ready", 30)
    answer = ask(api, "")
    assert (answer["profiles"][0]["spans"], answer["warnings"]) == (20, [])


def test_the_wait_has_a_limit(client, tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "QUIET_SECONDS", 60)
    monkeypatch.setattr(reading, "WRITER_SECONDS", 0)
    (tmp_path / "t.json").write_bytes(DOCUMENT[:900])
    answer = client(tmp_path).get("/api/v1/profile")
    assert (answer.status_code, "t.json is still being written" in answer.text) == (503, True)


def test_a_trace_that_was_cut_short_shows_what_it_holds(client, tmp_path):
    save(tmp_path / "t.json", DOCUMENT[: DOCUMENT.index(b"op7")])
    answer = ask(client(tmp_path), "")
    assert (answer["profiles"][0]["spans"], "t.json: The trace was cut short" in answer["warnings"][0]) == (
        7,
        True,
    )


@pytest.mark.parametrize(
    ("limit", "message"), [("MAX_NAMES", "5 different names"), ("MAX_LANES", "5 threads")]
)
def test_limits_refuse_by_name(client, tmp_path, monkeypatch, limit, message):
    monkeypatch.setattr(columns, limit, 5)
    save(tmp_path / "t.json", [span("op", 0, 1, tid=number) for number in range(6)])
    answer = client(tmp_path).get("/api/v1/profile")
    assert (answer.status_code, f"t.json holds more than the limit of {message}" in answer.text) == (
        413,
        True,
    )


def test_in_a_child_process_a_bad_trace_costs_no_other(client, tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "SMALL_BYTES", 0)
    shutil.copytree(PROFILES / "baseline", tmp_path / "good")
    save(tmp_path / "bad.json", b'{"schemaVersion": 1, "deviceProperties": []}')
    answer = ask(client(tmp_path), "")
    assert [trace["spans"] for trace in answer["profiles"]] == [1786]
    assert answer["warnings"] == ["bad.json is not a profiler trace: it has no traceEvents."]


@pytest.mark.parametrize(
    "events", [[], [{"ph": "C", "name": "c", "ts": 1, "args": {"v": 1}}], [span("op", 0, 0)]]
)
def test_next_to_nothing_answers_every_route(client, tmp_path, events):
    save(tmp_path / "t.json", events)
    api = client(tmp_path)
    for route in "", "/overview", "/ranks", "/compare":
        ask(api, route, profile="t.json", against="t.json")
    for route in "/table", "/timeline", "/window", "/find", "/range", "/memory":
        ask(api, route, trace="t.json", start_us=0, end_us=1, search="op", counter=0)
    assert api.get("/api/v1/profile/span?trace=t.json&span=1").status_code == 404
    assert api.get("/api/v1/profile/table?trace=../t.json").json["error"]["code"] == "unknown_trace"
