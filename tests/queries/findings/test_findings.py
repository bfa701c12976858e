import json
import math
from types import SimpleNamespace

import numpy as np
import pytest

from benchmarks.trainings.judge import findings_in
from mindview.analysis.roles import training_siblings
from mindview.queries.findings import findings as query
from mindview.queries.findings.findings import findings
from tests.support import SAMPLES, Log
from tests.support.findings import decay

TRAININGS = SAMPLES / "trainings"
TRUTH = json.loads((TRAININGS / "truth.json").read_text())["runs"]


def test_the_samples_have_their_planted_faults_and_no_others(run_cli):
    status, output, _ = run_cli("check", TRAININGS, "--json")
    everything = json.loads(output)["findings"]
    assert status == 1
    for folder in filter(lambda path: path.is_dir(), TRAININGS.iterdir()):
        own = [each for each in everything if each["run"] == folder.name]
        assert {each["kind"] for each in own} == {fault["kind"] for fault in TRUTH[folder.name]}
        assert len({each["tag"] for each in own}) == len(own)
        for fault in TRUTH[folder.name]:
            assert all(fault["from_step"] <= each["step"] <= fault["to_step"] for each in own)
    messages = {each["run"]: each["message"] for each in reversed(everything)}
    assert messages["run_02"] == (
        "train/loss jumped from 0.466 to 26.5 at step 755 and was back by step 756; "
        "meanwhile train/grad_norm rose from 0.308 to 1.16."
    )
    assert "it went first, and grad_norm followed at step 760" in messages["run_01"]
    assert "learning_rate rose from 0.03" in messages["run_05"]


def test_samples_raise_no_alarm_before_their_fault(load):
    logs = load(TRAININGS)
    for run in logs.runs():
        tags = {tag: run.scalars(tag) for tag in run.tags("scalar")}
        planted = {fault["kind"] for fault in TRUTH[run.name]}
        for share in np.linspace(0.01, 0.55, 19):
            assert {each.kind for each in findings_in({run.name: tags}, share)} <= planted, (run.name, share)


def test_of_the_frameworks_samples_only_the_diverged_run_is_blamed(load):
    assert {(each.run, each.kind) for each in findings(load(SAMPLES / "mindspore")).findings} == {
        ("diverged", "non_finite")
    }
    assert not findings(load(SAMPLES / "tensorboard" / "keras")).findings


def test_keras_siblings_are_judged_together(tmp_path, load):
    Log(tmp_path / "fit/train").write([(epoch, 2 / (1 + epoch)) for epoch in range(30)])
    Log(tmp_path / "fit/validation").write([(epoch, 2 / (1 + epoch) + epoch / 32) for epoch in range(30)])
    [finding] = findings(load(tmp_path)).findings
    assert (finding.run, finding.kind) == ("fit/validation", "overfitting")
    assert 6 <= finding.step <= 8
    assert "loss of fit/train kept falling" in finding.message
    assert training_siblings("evaluate_later/seed_1") == []


def test_exit_statuses_and_named_losses(tmp_path, run_cli, client):
    log = Log(tmp_path / "run")
    log.write(log.scalars([(step, 2.0) for step in range(300)], "energy"))
    status, output, _ = run_cli("check", tmp_path)
    assert (status, "--train-tag" in output) == (0, True)
    status, output, _ = run_cli("check", tmp_path, "--train-tag", "ener*")
    assert (status, "plateau" in output, output.splitlines()[-1]) == (1, True, "1 finding in 1 of 1 run.")
    answer = client(tmp_path).get("/api/v1/findings?train_tag=energy").json
    assert answer == json.loads(run_cli("check", tmp_path, "--train-tag", "energy", "--json")[1])
    (tmp_path / "empty").mkdir()
    for arguments in [tmp_path / "missing"], [tmp_path / "empty"], [tmp_path, "--val-tag", "absent"]:
        status, output, errors = run_cli("check", *arguments)
        assert (status, output, bool(errors)) == (2, "", True)


def test_only_a_run_that_grew_is_examined_again(tmp_path, load, monkeypatch):
    examined, original = [], query.examine
    monkeypatch.setattr(
        "mindview.queries.findings.findings.examine",
        lambda runs: examined.extend(run.name for run in runs) or original(runs),
    )
    _, growing = (Log(tmp_path / name).write(list(enumerate(decay(100)))) for name in ("done", "growing"))
    logs = load(tmp_path)
    assert findings(logs).findings == findings(logs).findings == []
    growing.append([(100, math.nan)])
    logs.refresh()
    assert [(each.run, each.step) for each in findings(logs).findings] == [("growing", 100)]
    assert examined == ["done", "growing", "growing"]


def test_a_batch_counts_the_training_halves_that_it_reads(tmp_path, load, monkeypatch):
    batches, original = [], query.examine
    monkeypatch.setattr(query, "BATCH_POINTS", 1000)
    monkeypatch.setattr(query, "examine", lambda runs: batches.append(len(runs)) or original(runs))
    for name in "abc":
        Log(tmp_path / name / "train").write(list(enumerate(decay(1000))))
        Log(tmp_path / name / "validation").write(list(enumerate(decay(10))))
    assert findings(load(tmp_path)).checked == 6
    assert batches == [1] * 6


def test_a_growing_run_is_examined_with_pauses(tmp_path, load, monkeypatch):
    log, rests = Log(tmp_path).write([(0, 1.0)]), []
    logs, cpu_seconds = load(tmp_path), iter(range(100))
    clock = SimpleNamespace(sleep=rests.append, monotonic=lambda: 0, thread_time=cpu_seconds.__next__)
    monkeypatch.setattr(query, "time", clock)
    for step in 1, 2, 3:
        log.append([(step, 1.0)])
        logs.refresh()
        findings(logs)
        findings(logs)
    assert list(filter(None, rests)) == [query.PAUSE_FACTOR]


@pytest.mark.parametrize(
    "name", ["bursty-clock", "rl-random-warmup", "loss-drops-to-zero", "best-value-in-message"]
)
def test_cases_made_after_public_logs(load, name):
    expected = json.loads((SAMPLES / "cases" / name / "expected.json").read_text())["expected"]["findings"][
        "run"
    ]
    for finding, fault in zip(findings(load(SAMPLES / "cases" / name)).findings, expected, strict=True):
        assert (finding.kind, finding.tag) == (fault["kind"], fault["tag"])
        assert fault["step_range"][0] <= finding.step <= fault["step_range"][1]
