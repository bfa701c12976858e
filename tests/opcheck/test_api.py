"""Operator checks under /api/v1, on finished dumps and growing ones."""

import json
import threading

import numpy as np
import pytest

from benchmarks.dumps import write_operator
from mindview.opcheck import check, live
from tests.support import wait_for
from tests.support.dumps import DUMP, ROOT, SAMPLE, TRUTH, f16, verdicts

NEGATE = "Elewise", {"elewiseType": 5}


@pytest.fixture
def api(client, monkeypatch):
    """`api(logdir, dump)` gives `ask(route)`, which waits for the work, and `ask.now(route)`."""
    monkeypatch.setattr(live, "RESCAN_SECONDS", 0)

    def api(logdir, dump="tensors/0_7"):
        get = client(logdir).get

        def now(route="", **parameters):
            return get(f"/api/v1/opcheck{route}", query_string={"dump": dump, **parameters})

        def ask(route="", **parameters):
            return wait_for(lambda: not (body := now(route, **parameters).json).get("checking") and body)

        ask.now = now
        return ask

    return api


def test_the_sample(api):
    ask = api(SAMPLE, DUMP)
    assert ask("/dumps")["dumps"] == [{"name": name, "tokens": [3]} for name in (DUMP, f"{DUMP[:-7]}1_41873")]
    assert verdicts(ask()) == verdicts(ask("/report")) == TRUTH
    assert ask(standard="msit")["counts"] == {"pass": 27, "fail": 7, "unsupported": 1, "unreadable": 1}
    assert str(SAMPLE) not in json.dumps(ask("/report"))
    assert ask.now("/report", format="xlsx").data.startswith(b"PK")

    detail = ask("/operator", id="50_2_4_0")
    assert detail["result"]["parameters"]["transposeB"] is True
    (histogram,) = detail["histograms"]
    allowed = histogram["edges"].index(1)
    assert (sum(histogram["counts"][:allowed]), sum(histogram["counts"][allowed:])) == (23 * 192, 192)
    slices = ask("/tensors", id="50_2_4_0", slice="16:18")
    expected, actual, gap = (
        np.reshape(slices[key]["values"], (2, 192)) for key in ("expected", "actual", "difference")
    )
    assert (actual[0] == actual[1]).all()
    assert (gap == actual - expected).all()
    assert "Infinity" in ask("/tensors", id="50_2_10_0")["difference"]["values"]


def test_every_operator_can_be_opened(api):
    ask = api(SAMPLE, DUMP)
    for id, _, verdict in TRUTH:
        assert ask("/operator", id=id)["result"]["verdict"] == verdict
        assert ("error" in ask("/tensors", id=id)) == verdict.startswith("un")


@pytest.mark.parametrize("logdir", [ROOT, ROOT.parent])
def test_the_log_folder_may_be_a_device_or_a_token(api, logdir):
    assert verdicts(api(logdir, ".")()) == TRUTH


def test_bad_requests(api):
    ask = api(SAMPLE, DUMP)
    for route, parameters, status, code in [
        ("", {"dump": str(ROOT.parent)}, 404, "unknown_dump"),
        ("", {"token": 4}, 404, "unknown_token"),
        ("", {"standard": "mine"}, 400, "bad_parameter"),
        ("/operator", {"id": "50"}, 404, "unknown_operator"),
        ("/operator", {"id": "../0_0"}, 404, "unknown_operator"),
        ("/tensors", {"id": "0_0", "output": 1}, 404, "unknown_output"),
        ("/tensors", {"id": "0_0", "slice": "99"}, 400, "bad_slice"),
    ]:
        assert ask(route, **parameters)["error"]["code"] == code
        assert ask.now(route, **parameters).status_code == status


def test_a_large_output_opens_at_its_worst_element(api, dump, tmp_path):
    wrong = np.zeros((3, 400, 600), np.float16)
    wrong[2, 390, 300] = 5
    dump(*NEGATE, [np.zeros_like(wrong)], [wrong])
    gap = api(tmp_path)("/tensors", id="0")["difference"]
    assert (gap["slice"], sum(gap["values"])) == ("2, 272:400, 172:428", 5)


def test_a_long_check_reports_progress(api, dump, tmp_path, monkeypatch):
    for _ in range(2):
        dump(*NEGATE, [f16([1])], [f16([-1])])
    release, judge = threading.Event(), check._judge

    def slow(operator, *rest):
        assert operator.site.id == "0" or release.wait(60)
        return judge(operator, *rest)

    monkeypatch.setattr(check, "_judge", slow)
    monkeypatch.setattr(live, "PATIENCE_SECONDS", 0.01)
    ask = api(tmp_path)
    try:
        partial = wait_for(lambda: (body := ask.now().json)["ops"] and body)
        assert (partial["checking"], partial["total"], len(partial["ops"])) == (True, 2, 1)
        assert ask.now("/operator", id="1").json["checking"]
        assert ask.now("/report").json["error"]["code"] == "still_checking"
    finally:
        release.set()
    assert ask()["counts"]["pass"] == 2


def test_a_dump_that_is_being_written(api, dump, tmp_path):
    gather = {"rankSize": 2}, [f16([1])], [f16([[1], [1]])]
    dump("AllGather", *gather)
    running = dump(*NEGATE, [f16([1])], [])
    ask = api(tmp_path)

    def becomes(*wanted):
        return wait_for(lambda: [op["verdict"] for op in ask()["ops"]] == [*wanted])

    assert becomes("unsupported", "unreadable")
    assert ask("/operator", id="1")["result"]["verdict"] == "unreadable"
    write_operator(running, {}, [], [f16([-1])])
    write_operator(tmp_path / "tensors/1_8/1/0_AllGatherOperation", *gather)
    dump(*NEGATE, [f16([1])], [f16([1])])
    assert becomes("pass", "pass", "fail")
    assert ask("/operator", id="1")["result"]["verdict"] == "pass"
    (tmp_path / "tensors/0_7/10").mkdir()
    assert ask("/dumps")["dumps"][0]["tokens"] == [1, 10]
