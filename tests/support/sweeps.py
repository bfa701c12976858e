"""Write sweeps with hyperparameters, whose results depend on them in a known way."""

import itertools
import math

import numpy as np

from tests.support import Log
from tests.support.writing import session


def write_run(folder, hparams, curves):
    log = Log(folder)
    scalars = (log.scalars(points, tag) for tag, points in curves.items())
    return log.write(log.summary(0, session(**hparams)), *scalars)


def write_sweep(folder):
    """Twelve runs. Accuracy is 0.95, 0.85 or 0.6 by `lr`, less 0.02 for SGD and 0.001 for seed 1.

    All are healthy but adam_lr0.001_seed1, whose loss has a spike at step 300.
    """
    rng, steps = np.random.default_rng(0), np.arange(400)
    rates = {0.0001: 0.85, 0.001: 0.95, 0.1: 0.6}
    for optimizer, lr, seed in itertools.product(("adam", "sgd"), rates, (0, 1)):
        name = f"{optimizer}_lr{lr}_seed{seed}"
        final = rates[lr] - 0.02 * (optimizer == "sgd") - 0.001 * seed
        loss = (1 - final + 2 * np.exp(-steps / 60)) * (1 + 0.02 * rng.standard_normal(len(steps)))
        if name == "adam_lr0.001_seed1":
            loss[300] = 9
        accuracy = [(step, final * (1 - math.exp(-step / 20))) for step in range(19, 400, 20)]
        hparams = {"optimizer": optimizer, "lr": lr, "seed": seed, "batch size": 32}
        write_run(folder / name, hparams, {"train/loss": list(enumerate(loss)), "val/accuracy": accuracy})
    return folder
