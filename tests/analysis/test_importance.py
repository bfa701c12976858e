"""Importance finds planted effects of every shape, and says when it cannot tell."""

import math

import numpy as np
import pytest

from mindview.analysis.importance import importance, pearson


def sweep(runs, seed=0):
    rng = np.random.default_rng(seed)
    return rng, {
        "lr": 10 ** rng.uniform(-5, -1, runs),
        "optimizer": rng.choice(["adam", "lion", "sgd", "shampoo"], runs),
        "amp": rng.random(runs) < 0.5,
        "depth": rng.choice([2, 4, 8, 16], runs),
        "seed": rng.permutation(runs),
        "id": np.array([f"job-{number}" for number in range(runs)]),
        "constant": np.ones(runs),
    }


def weigh(hparams, metric):
    result = importance(
        {name: list(np.asarray(cells).tolist()) for name, cells in hparams.items()}, list(metric)
    )
    return result, {effect.hparam: effect for effect in result.effects}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("truth", "matter"),
    [
        (lambda h: (np.log10(h["lr"]) + 3) ** 2, {"lr"}),
        (lambda h: np.isin(h["optimizer"], ["lion", "shampoo"]), {"optimizer"}),
        (lambda h: h["amp"] ^ (h["depth"] > 4), {"amp", "depth"}),
    ],
    ids=["valley", "categories", "interaction"],
)
def test_planted_effects_take_most_of_the_importance(truth, matter, seed):
    rng, hparams = sweep(200, seed)
    metric = truth(hparams) + rng.normal(0, 0.1, 200)
    metric[0], metric[1] = 1e30, math.nan  # Two runs diverged.
    result, effects = weigh(hparams, metric)
    assert set(list(effects)[: len(matter)]) == matter
    assert sum(effects[name].importance for name in matter) > 0.85
    assert sum(effect.importance for effect in result.effects) == pytest.approx(1)
    assert (result.runs, result.caution, "constant" in effects) == (199, None, False)


def test_a_weak_effect_ranks_between_a_strong_one_and_none():
    rng, hparams = sweep(5000)
    _, effects = weigh(hparams, np.log10(hparams["lr"]) + hparams["amp"] + rng.normal(0, 0.2, 5000))
    assert list(effects)[:2] == ["lr", "amp"]
    assert effects["amp"].importance > 0.1 > 0.01 > effects["id"].importance
    assert effects["optimizer"].correlation is None


def test_lacking_a_hyperparameter_is_a_setting_too():
    hparams = {"decay": [None, 0.1] * 20, "size": ["auto", "auto", 8, 16] * 10}
    assert weigh(hparams, [0.0, 1.0] * 20)[1]["decay"].importance > 0.9


@pytest.mark.parametrize(
    ("runs", "caution"),
    [
        (0, "Too few runs to tell"),
        (3, "Too few runs to tell"),
        (4, "to be sure"),
        (29, "to be sure"),
        (200, "chance"),
    ],
)
def test_cautions(runs, caution):
    rng, hparams = sweep(runs)
    assert caution in weigh(hparams, rng.random(runs))[0].caution


def test_nothing_to_weigh():
    assert "same" in weigh({"lr": range(9)}, [1.0] * 9)[0].caution
    assert "No hyperparameter differs" in weigh({"lr": [1] * 9}, map(float, range(9)))[0].caution


def test_pearson():
    assert pearson([1, 2, 3, None, 5], [1, 3, 2, 4, math.inf]) == pytest.approx(0.5)
    assert pearson([1e300, 2e300, 3e300], [-1e-300, -2e-300, -3e-300]) == pytest.approx(-1)
    assert pearson([0.1] * 3, [1, 2, 3]) is pearson([], []) is None
