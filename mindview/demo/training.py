"""Train one network, and log what a training script would."""

import json
import math
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mindview.demo import pictures
from mindview.demo.graph import graph_def
from mindview.demo.network import Network, Optimiser, Outcome
from mindview.demo.shapes import CLASSES, SIDE, Examples, with_noise
from mindview.demo.writers import MindSporeWriter, TensorBoardWriter

STEPS = 3000
WARMUP_STEPS = 50
STEPS_PER_SECOND = 8
VALIDATION_INTERVAL = 25
REPORT_INTERVAL = 50
SHOWN_PICTURES = 32
TRACED_STEPS = 20


class Recipe(NamedTuple):
    optimizer: str
    learning_rate: float
    hidden: tuple[int, ...]
    batch_size: int = 64
    seed: int = 1
    schedule: str = "cosine"  # Or "endless warmup".
    safe_softmax: bool = True
    writer: type[TensorBoardWriter | MindSporeWriter] = TensorBoardWriter

    def rate_at(self, step: int) -> float:
        if step < WARMUP_STEPS or self.schedule == "endless warmup":
            return self.learning_rate * (step + 1) / WARMUP_STEPS
        progress = (step - WARMUP_STEPS) / (STEPS - WARMUP_STEPS)
        return self.learning_rate * (0.51 + 0.49 * math.cos(math.pi * progress))


class Training:
    def __init__(
        self, folder: Path, recipe: Recipe, data: Examples, held_out: Examples, start: float
    ) -> None:
        self.recipe, self.data, self.held_out = recipe, data, held_out
        self.random = np.random.default_rng(recipe.seed)
        self.network = Network(recipe.hidden, self.random, recipe.safe_softmax)
        self.optimiser = Optimiser(recipe.optimizer, self.network)
        self.step, self.last_step = 0, STEPS
        self.folder, self.log = folder, recipe.writer(folder, start)
        names = "optimizer", "learning_rate", "batch_size", "schedule", "seed"
        sizes = {"width": recipe.hidden[0], "depth": len(recipe.hidden), "max_steps": STEPS}
        self.log.hparams({name: getattr(recipe, name) for name in names} | sizes)
        if isinstance(self.log, TensorBoardWriter):
            self.log.metric_names(["val/accuracy", "val/loss"])
            self.log.graph(graph_def(self.network))

    @property
    def finished(self) -> bool:
        return self.step > self.last_step

    @property
    def wall_time(self) -> float:
        return self.log.start_time + self.step / STEPS_PER_SECOND

    @np.errstate(all="ignore")  # One run overflows.
    def train_until(self, wall_time: float) -> None:
        while not self.finished and self.wall_time <= wall_time:
            self._take_step()
        self.log.flush()

    def trace(self) -> None:
        """Take some steps with the profiler on."""
        with self.network.tracer.recording(self.folder / "steps.pt.trace.json"):
            for _ in range(TRACED_STEPS):
                with self.network.tracer.section(f"ProfilerStep#{self.step}"):
                    self._take_step()

    def save_embedding(self) -> None:
        if isinstance(self.log, TensorBoardWriter):
            features = self.network.forward(self.held_out).activations[-1]
            self.log.embedding(
                "last hidden layer", features, [CLASSES[each] for each in self.held_out.labels]
            )

    def _take_step(self) -> None:
        tracer = self.network.tracer
        with tracer.section("enumerate(DataLoader)#shapes"):
            chosen = self.random.integers(len(self.data.labels), size=self.recipe.batch_size)
            batch = with_noise(Examples(self.data.pixels[chosen], self.data.labels[chosen]), self.random)
        outcome, rate = self.network.backward(batch), self.recipe.rate_at(self.step)
        self.log.scalar("train/loss", outcome.loss)
        self.log.scalar("train/accuracy", outcome.accuracy)
        self.log.scalar("train/grad_norm", float(np.linalg.norm(self.network.gradient)))
        self.log.scalar("weights/learning_rate", rate)
        if not math.isfinite(outcome.loss):
            self.last_step = min(self.last_step, self.step + 2 * VALIDATION_INTERVAL)
        if self.step % VALIDATION_INTERVAL == 0:
            self._validate()
        with tracer.section("log"):
            self.log.end_step(self.step, self.wall_time)
        with tracer.operator(f"{self.recipe.optimizer}_update", self.network.parameters):
            self.optimiser.update(rate)
        self.step += 1

    def _validate(self) -> None:
        log, network, outcome = self.log, self.network, self.network.forward(self.held_out)
        metrics = {"val/loss": outcome.loss, "val/accuracy": outcome.accuracy}
        for tag, value in metrics.items():
            log.scalar(tag, value)
        log.scalar("val/confidence", float(outcome.probabilities.max(axis=1).mean()))
        log.scalar("weights/norm", float(np.linalg.norm(network.parameters)))
        log.histogram("activations/logits", outcome.logits)
        for index in 0, -1:
            log.histogram(f"weights/{network.names[index]}", network.layers[index][0])
        filters = network.layers[0][0].T[:SHOWN_PICTURES]
        guesses = outcome.logits.argmax(axis=1)
        right = guesses == self.held_out.labels
        log.image(
            "predictions", pictures.predictions(self.held_out.pixels[:SHOWN_PICTURES], right[:SHOWN_PICTURES])
        )
        log.image("first_layer", pictures.filters(filters))
        if isinstance(log, MindSporeWriter):
            confusion = np.zeros((len(CLASSES), len(CLASSES)), np.float32)
            np.add.at(confusion, (self.held_out.labels, guesses), 1)
            log.tensor("confusion_matrix", confusion)
            log.tensor("first_layer", filters.reshape(-1, SIDE, SIDE))
            log.tensor("logits", outcome.logits[:SHOWN_PICTURES])
            log.evaluation(json.dumps(metrics), self.wall_time)
        elif self.step % REPORT_INTERVAL == 0:
            self._report(log, outcome)

    def _report(self, log: TensorBoardWriter, outcome: Outcome) -> None:
        lines = [
            f"Accuracy is **{outcome.accuracy:.1%}** on {len(outcome.logits)} held-out pictures.\n",
            "| Shape | Recall | Most often taken for |",
            "| --- | ---: | --- |",
        ]
        for label, name in enumerate(CLASSES):
            members, scores = self.held_out.labels == label, outcome.probabilities[:, label]
            log.pr_curve(name, scores[members], scores[~members])
            guesses = np.bincount(outcome.logits[members].argmax(axis=1), minlength=len(CLASSES))
            recall, guesses[label] = guesses[label] / members.sum(), 0
            lines.append(f"| {name} | {recall:.0%} | {CLASSES[guesses.argmax()] if guesses.any() else ''} |")
        log.text("report", "\n".join(lines))
