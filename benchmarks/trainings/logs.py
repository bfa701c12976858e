"""Log a history as one of the frameworks would, by a clock with the pauses of a real job."""

from typing import NamedTuple

import numpy as np

from benchmarks.trainings.history import History, Random, Values, pick
from mindview.readers.points import Points

STYLES = {  # Training loss, validation loss, gradient norm and learning rate.
    "PyTorch": ("Loss/train", "Loss/test", "grad_norm", "learning_rate"),
    "folders": ("train/cross_entropy", "valid/cross_entropy", "train/gradient_norm", "train/lr"),
    "bare": ("mse", "val_mse", "", ""),
    "Lightning": ("train_loss_step", "val_loss", "grad_2.0_norm_total", "lr-Adam"),
    "Hugging Face": ("train/loss", "eval/loss", "train/grad_norm", "train/learning_rate"),
    "MindSpore": ("loss/auto", "eval_loss", "", ""),
    "Keras": ("epoch_loss", "epoch_loss", "", "epoch_learning_rate"),
}
CONTESTS = {  # The history's loss, another, a gradient norm and a gauge.
    "gan": ("Loss/G", "Loss/D", "grad_norm/G", "fid"),
    "rl": ("train/value_loss", "train/policy_gradient_loss", "train/grad_norm", "rollout/ep_rew_mean"),
}
Runs = dict[str, dict[str, Points]]


class Logged(NamedTuple):
    about: str
    runs: Runs
    window: tuple[int, int]  # The steps within which the fault must be found.


def _clock(random: Random, history: History) -> Values:
    steps = len(history.loss)
    pace = max(pick(random, 0.01, 0.2, 3), 60 / steps)
    seconds = pace * random.lognormal(0, pick(random, 0.02, 0.1, 0.3), steps)
    if history.fault == "slowdown":
        seconds[history.onset :] *= pick(random, 2, 3, 6)
    seconds[: pick(random, 1, 3)] *= pick(random, 1, 50)  # Compiling.
    seconds[:: steps // min(len(history.validation), 50, steps // 5)] += pace * pick(
        random, 0, 5, 30
    )  # Evaluating.
    seconds[:: steps // 4] += pick(random, 0, 60)  # Saving.
    seconds[random.integers(steps)] += pick(random, 0, 0, 36_000)  # Resumed the next day.
    return 1.7e9 + np.cumsum(seconds)


def log(random: Random, history: History) -> Logged | None:
    """None if the log does not show the fault."""
    steps, clock, style = len(history.loss), _clock(random, history), pick(random, *STYLES)
    epoch = steps // len(history.validation)
    every = max(1, min(pick(random, 1, 1, 2, 10, 50), steps // 30))
    if history.contest:
        style, epoch = history.contest, every
    elif style == "Keras":
        every = epoch
    first_step = 1 if history.fault == "plateau" else pick(random, 0, 1, 1, 1, 50_001)

    def points(values: Values, stride: int, *, mean: bool = False) -> Points:
        at = np.arange(stride - 1, steps, stride)
        if not mean and history.fault == "spike" and len(values) == steps:
            at = np.union1d(at, [history.onset])
        if len(values) == steps:
            values = values[: at[-1] + 1].reshape(-1, stride).mean(1) if mean else values[at]
        numbers = at // epoch if style == "Keras" else at + first_step
        return Points(numbers, clock[at], values.astype(np.float32).astype(np.float64))

    loss = points(history.loss, every, mean=style in ("Hugging Face", "Keras"))
    other = random.normal(-0.01, 0.02, steps) if style == "rl" else 1 / history.validation
    second = points(other, every) if history.contest else points(history.validation, epoch)
    series = loss, second, points(history.gradient, every), points(history.rate, every)
    run = {tag: each for tag, each in zip((STYLES | CONTESTS)[style], series, strict=True) if tag}
    runs = {"run": run}
    if style == "Keras":
        runs = {"fit/train": run | {"epoch_loss": loss}, "fit/validation": {"epoch_loss": second}}
    elif style == "Lightning":
        run["train_loss_epoch"] = points(history.loss, epoch, mean=True)
        run["epoch"] = points((np.arange(steps) // epoch).astype(np.float64), every)

    onset = history.onset // epoch if style == "Keras" else history.onset + first_step
    at, count = min(int(loss.steps.searchsorted(onset)), len(loss.steps) - 1), len(loss.steps)
    window = int(loss.steps[0]) - every, int(loss.steps[-1]) + every
    if history.fault == "spike":
        before = loss.values[max(0, at - max(5, count // 10)) : at]
        if loss.values[at] - before.max() < 2 * max(np.ptp(before), abs(before.max())):
            return None
    if history.fault in ("spike", "non_finite"):
        window = onset, int(loss.steps[at])
    elif history.fault == "divergence":
        window = onset - 1, window[1]
    elif history.fault == "slowdown":
        window = (
            int(loss.steps[max(0, at - 1 - count // 20)]),
            int(loss.steps[min(at + 1 + count // 10, count - 1)]),
        )
    return Logged(f"{history.about}, {style}, {count} points", runs, window)
