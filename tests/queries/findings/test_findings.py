import json
import math
from types import SimpleNamespace

import numpy as np
import pytest

from benchmarks.trainings.judge import GENERATORS, cases, detected, findings_in, strays
from mindview.analysis.roles import Overrides, Role, roles_of, training_siblings
from mindview.queries.findings import findings as query
from mindview.queries.findings.findings import findings
from mindview.store.series import Points
from tests.support import SAMPLES, Log

TRAININGS = SAMPLES / "trainings"
TRUTH = json.loads((TRAININGS / "truth.json").read_text())["runs"]


def series(values, steps=None, seconds=None):
    values = np.asarray(values, float)
    steps = np.arange(len(values)) if steps is None else np.asarray(steps)
    return Points(steps, steps * 1.0 if seconds is None else np.cumsum(seconds), values)


def decay(count=1000, noise=0.03):
    level = 0.3 + 2 * np.exp(-10 * np.arange(count) / count)
    return level * np.random.default_rng(0).lognormal(0, noise, count)


def found(**tags):
    run = {tag: each if isinstance(each, Points) else series(each) for tag, each in tags.items()}
    return [(each.tag, each.kind, each.step) for each in findings_in({"run": run})]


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
        tags = {tag: logs.scalars(run, tag) for tag in run.tags("scalar")}
        planted = {fault["kind"] for fault in TRUTH[run.name]}
        for share in np.linspace(0.01, 0.55, 19):
            assert {each.kind for each in findings_in({run.name: tags}, share)} <= planted, (run.name, share)


def test_of_the_frameworks_samples_only_the_diverged_run_is_blamed(load):
    assert {(each.run, each.kind) for each in findings(load(SAMPLES / "mindspore")).findings} == {
        ("diverged", "non_finite")
    }
    assert not findings(load(SAMPLES / "tensorboard" / "keras")).findings


@pytest.mark.parametrize(("name", "seeds"), [("networks", 10), ("curves", 100), ("contests", 50)])
def test_generated_trainings(name, seeds):
    """A few mistakes are expected where noise swamps a short log. `benchmarks.findings` counts them."""
    results = [(case, findings_in(case.logged.runs)) for case in cases(GENERATORS[name], range(seeds))]
    missed = [case.seed for case, seen in results if case.fault and not detected(case, seen)]
    alarms = [case.seed for case, seen in results if strays(case, seen)]
    assert len(results) >= seeds / 2
    assert len(missed) <= seeds // 25
    assert len(alarms) <= seeds // 100


@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1e-6, 0), (1e4, 0), (1, -5)])
def test_each_kind_at_any_scale(scale, offset):
    def kinds(**tags):
        return [each[1:] for each in found(**{tag: values * scale + offset for tag, values in tags.items()})]

    steps = np.arange(1000)
    assert kinds(loss=decay()) == []
    assert kinds(loss=decay() + 5 * np.isin(steps, [400, 800])) == [("spike", 400), ("spike", 800)]
    assert kinds(loss=np.where(steps < 600, decay(), np.nan)) == [("non_finite", 600)]
    assert kinds(loss=decay() + 3 * (steps >= 700)) == [("divergence", 700)]
    assert kinds(loss=decay() / decay(noise=0)) == [("plateau", 0)]
    [(kind, step)] = kinds(loss=decay(), val_loss=decay(noise=0) + steps / 1000)
    assert kind == "overfitting"
    assert 270 < step < 330


def test_pauses_are_healthy_and_do_not_hide_a_slowdown():
    seconds = np.full(1000, 0.1)
    seconds[::25], seconds[:3], seconds[300] = 20, 60, 86_400
    assert found(loss=series(decay(), seconds=seconds)) == []
    seconds[610:] += 0.2
    assert found(loss=series(decay(), seconds=seconds)) == [("loss", "slowdown", 609)]


def test_a_restart_of_the_learning_rate_is_healthy():
    rate = (1 + np.cos(np.pi * (np.arange(1000) % 450) / 450)) / 2
    assert found(loss=decay() * (1 + 1.5 * rate), lr=rate) == []


def test_skipped_updates_of_mixed_precision_are_healthy():
    norms = np.where(np.isin(np.arange(1000), [0, 1, 500]), np.inf, 1)
    assert found(loss=decay(), grad_norm=norms) == []


@pytest.mark.parametrize("count", [1, 2, 5, 9, 16, 40, 301])
def test_extreme_values_break_no_rule(count):
    random = np.random.default_rng(count)
    extremes = [0, 1, -1, 1e308, -1e308, 5e-324, math.inf, math.nan]
    for _ in range(15):
        pool = random.choice(extremes, random.integers(1, 5))
        tags = {
            tag: series(random.choice(pool, count), seconds=random.choice([0, 1, -1, 1e300], count))
            for tag in ("loss", "val_loss", "lr", "grad_norm", "kl_loss", "other")
        }
        assert all(0 <= step < count for _, _, step in found(**tags))


@pytest.mark.parametrize(
    ("training", "validation", "rate"),
    [
        ("Loss/train", "Loss/test", "LR"),
        ("train_loss_step", "val_loss", "lr-AdamW/pg1"),
        ("train/loss", "eval/loss", "train/learning_rate"),
        ("loss/auto", "eval_loss", "lr"),
        ("trainLoss", "validLoss", "learningRate"),
        ("train/cross_entropy", "dev/cross_entropy", "optim/lr"),
        ("mse", "val_mse", "lr"),
        ("lm loss", "lm loss validation", "learning-rate"),
        ("训练损失", "验证损失", "学习率"),
    ],
)
def test_usual_names_are_recognised(training, validation, rate):
    roles = roles_of((training, validation, rate, "loss_scale"), False, Overrides())
    assert list(roles.values()) == [Role.TRAINING, Role.VALIDATION, Role.RATE, Role.GAUGE]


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
