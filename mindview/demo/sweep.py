"""The demo's runs, kept in step with the clock."""

import time
from pathlib import Path

import numpy as np

from mindview.demo import shapes
from mindview.demo.training import STEPS_PER_SECOND, Recipe, Training
from mindview.demo.writers import MindSporeWriter

HEAD_START_STEPS = 300  # Trained at full speed and dated back, so that the first page has curves.
TRACED = "adam/seed_1", "adam_wide"  # Two, so that there is something to compare.
TRACED_AFTER_STEP = 100  # A validation follows only after the traced steps.
TRAINING_PICTURES = 12_000
HELD_OUT_PICTURES = 500

RECIPES = {
    **{f"adam/seed_{seed}": Recipe("adam", 0.005, (48, 32), seed=seed) for seed in (1, 2, 3)},
    "sgd_shallow": Recipe("sgd", 0.04, (32,)),
    "adam_wide": Recipe("adam", 0.008, (96, 48), writer=MindSporeWriter),
    # Two bugs: the rate climbs until the loss does, and then the softmax overflows.
    "endless_warmup": Recipe(
        "adam", 0.035, (48, 32), schedule="endless warmup", safe_softmax=False, writer=MindSporeWriter
    ),
}


class Sweep:
    def __init__(self, logdir: Path) -> None:
        random = np.random.default_rng(0)
        data = shapes.draw(TRAINING_PICTURES, random)
        held_out = shapes.with_noise(shapes.draw(HELD_OUT_PICTURES, random), random)
        self.logdir, self.now = logdir, time.time()
        start = self.now - HEAD_START_STEPS / STEPS_PER_SECOND
        self.runs = [
            Training(logdir / name, recipe, data, held_out, start) for name, recipe in RECIPES.items()
        ]

    def train_until(self, wall_time: float) -> None:
        for run in self.runs:
            run.train_until(wall_time)

    def catch_up(self) -> None:
        for name, run in zip(RECIPES, self.runs, strict=True):
            if name in TRACED:
                run.train_until(run.wall_time + TRACED_AFTER_STEP / STEPS_PER_SECOND)
                run.trace()
        self.train_until(self.now)
        self.runs[0].save_embedding()

    def keep_training(self) -> None:
        while not all(run.finished for run in self.runs):
            self.train_until(time.time())
            time.sleep(0.5)
