import math
import re

import numpy as np
import pytest

from benchmarks.trainings.judge import GENERATORS, cases, detected, findings_in, strays
from mindview.analysis.findings.examine import examine
from mindview.analysis.findings.model import number
from mindview.analysis.findings.subject import Subject
from mindview.analysis.roles import roles_of
from tests.support.findings import decay, findings_of, found, series

STEPS = np.arange(1000)
EPOCHS = np.arange(40)
OVERFIT = 0.5 + 1.5 * np.exp(-EPOCHS / 2) + EPOCHS / 80


def jitter(count, size):
    return np.random.default_rng(1).normal(0, size, count)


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


FAULTS = {
    "a spike on a small loss": (
        {"loss": decay(noise=0.3, floor=0.001, rate=20) + 0.03 * (STEPS == 800)},
        ("loss", "spike", 800),
    ),
    "a jump that lasts": ({"loss": decay() * np.where(STEPS >= 600, 1.4, 1)}, ("loss", "divergence", 600)),
    "a jump after a brief low": (
        {"loss": [*np.linspace(3, 0.2, 50), *[0.1] * 5, *[0.3] * 45]},
        ("loss", "divergence", 55),
    ),
    "a jump ten points from the end": (
        {"loss": [*np.linspace(3, 1, 50), *[1] * 40, *[1.3] * 10]},
        ("loss", "divergence", 90),
    ),
    "flat from the second point": ({"loss": np.r_[7, 2.3 + jitter(999, 0.02)]}, ("loss", "plateau", 1)),
    "a loss of 0": ({"loss": np.where(STEPS < 110, decay(), 0)}, ("loss", "collapse", 110)),
    "a lost reward": (
        {"reward": np.where(STEPS < 700, np.minimum(STEPS, 500), 20) + jitter(1000, 20)},
        ("reward", "collapse", 700),
    ),
    "a lost score": (
        {"val_acc": [0.5, 0.7, 0.8, 0.85, 0.88, 0.9, 0.1, 0.1, 0.1, 0.1]},
        ("val_acc", "collapse", 6),
    ),
    "overfitting in few epochs": (
        {"val_loss": [0.33, 0.31, 0.37, 0.49, 0.67, 0.9], "loss": [0.4, 0.25, 0.15, 0.08, 0.04, 0.02]},
        ("val_loss", "overfitting", 1),
    ),
    "overfitting, then the best checkpoint again": (
        {"val_loss": np.r_[OVERFIT, OVERFIT.min()], "loss": decay(41, rate=3)},
        ("val_loss", "overfitting", 8),
    ),
    "overfitting with a score that has stopped": (
        {"val_loss": OVERFIT, "loss": decay(40, rate=3), "val_acc": np.minimum(0.9, 0.7 + EPOCHS / 100)},
        ("val_loss", "overfitting", 8),
    ),
    "a score that falls with a NaN": (
        {"loss": np.where(STEPS < 600, decay(), np.nan), "acc": np.where(STEPS < 600, 1 - decay() / 3, 0.1)},
        ("loss", "non_finite", 600),
    ),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_found_and_its_sentence_quotes_logged_values(name):
    tags, expected = FAULTS[name]
    assert found(**tags) == [expected]
    message = re.sub(r"step [\d,]*\d", "", findings_of(**tags)[0].message)
    quoted = set(re.findall(r"\d+(?:\.\d+)?(?:e-\d+)?", message))
    assert quoted
    assert quoted <= {number(value) for values in tags.values() for value in values}


HEALTHY = {
    "a placeholder before the first evaluation": {
        "val_loss": np.r_[0, decay(10, rate=1)],
        "loss": decay(11, rate=3),
    },
    "a score that only ever fell": {"acc_mean_position": 3 + 40 / (1 + EPOCHS)},
    "a critic that was as wrong before": {
        "value_loss": np.where((STEPS < 3) | (STEPS > 990), 1e4, decay()),
        "reward": STEPS,
    },
    "an agent's other measures": {"approx_kl": decay() + 50 * (STEPS == 500), "reward": STEPS},
    "a loss rounded to 0": {"loss": decay(floor=0, rate=20).round(4)},
    "a term that is switched off": {"loss": decay(), "distill_loss": np.where(STEPS < 500, decay(), 0)},
    "a task solved in the first epoch": {"epoch_loss": np.r_[7, 1e-3 + jitter(99, 1e-5)]},
    "a reward that dips and returns": {
        "reward": np.where(STEPS // 100 % 3 == 2, 20, np.minimum(STEPS * 5, 500))
    },
    "a score that still improves": {
        "val_loss": OVERFIT,
        "loss": decay(40, rate=3),
        "val_acc": 0.7 + EPOCHS / 200,
    },
    "an mAP that still improves": {
        "val/loss": OVERFIT,
        "train/loss": decay(40, rate=3),
        "metrics/mAP50": EPOCHS / 50,
    },
    "a leap of mAP": {"mAP": np.where(EPOCHS == 30, 0.5, 0.01 + jitter(40, 0.001))},
    "a noisy validation loss": {"val_loss": decay(40, noise=0.15, rate=30), "loss": decay(40, rate=3)},
    "the best-scoring checkpoint again": {"val_loss": np.r_[decay(40), decay(40)[2]], "loss": decay(41)},
}


@pytest.mark.parametrize("name", HEALTHY)
def test_no_alarm(name):
    assert found(**HEALTHY[name]) == []


def test_a_slowdown_that_builds_gradually():
    [finding] = findings_of(loss=series(decay(), seconds=1 + np.maximum(0, STEPS - 200) / 500))
    assert (finding.kind, "ever longer" in finding.message) == ("slowdown", True)
    assert 200 <= finding.step <= 300


@pytest.mark.parametrize("burst", [[0.1, 1.9], [0.3, 0.3, 2.4], [0.001] * 49 + [50]])
def test_a_clock_in_bursts_is_no_slowdown(burst):
    seconds = np.where(STEPS < 600, np.resize(burst, 1000), 1)
    assert found(loss=series(decay(), seconds=seconds)) == []


def test_an_agent_is_slow_only_where_learning_does_not_explain_it():
    steps, learning = STEPS * 2048, np.maximum(0, STEPS - 200) + jitter(1000, 5)
    assert found(reward=series(learning, steps, np.where(STEPS <= 200, 1, 4))) == []
    lengths = np.where(STEPS < 400, 20 + STEPS / 10, 200) + jitter(1000, 2)
    assert found(reward=series(lengths, seconds=lengths), loss=series(decay(), seconds=lengths)) == []
    slowed = series(learning, steps, np.where(STEPS <= 600, 1, 4))
    assert found(reward=slowed) == [("reward", "slowdown", 600 * 2048)]


def test_runs_get_the_same_findings_together_as_alone():
    runs = [tags for tags, _ in FAULTS.values()] + list(HEALTHY.values())
    runs += [{"loss": decay() + 5 * (step == STEPS)} for step in (0, 7, 500, 998, 999)]
    subjects = [
        Subject("run", roles_of(tuple(tags)), {tag: series(each) for tag, each in tags.items()})
        for tags in runs
    ]
    assert examine(subjects) == [findings_of(**tags) for tags in runs]


@pytest.mark.parametrize("count", [17, 64, 103])
def test_a_sweep_of_short_runs_gets_the_same_findings_together_as_alone(count):
    random, steps = np.random.default_rng(count), np.arange(count)

    def curve():
        values = np.exp(-steps * random.uniform(0, 6) / count) + random.random(count) / 20
        for start in random.integers(0, count, random.integers(3)):
            values[start : start + random.choice([1, 2, 9, count])] += random.choice([0.3, 3, 300])
        return values

    runs = [{tag: curve() for tag in ("loss", "val_loss", "grad_norm")} for _ in range(510)]
    subjects = [
        Subject("run", roles_of(tuple(tags)), {tag: series(each) for tag, each in tags.items()})
        for tags in runs
    ]
    together = examine(subjects)
    assert together[::3] == [findings_of(**tags) for tags in runs[::3]]
    assert {"spike", "divergence"} <= {each.kind for found in together for each in found}
