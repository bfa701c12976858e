"""A multilayer perceptron with its gradients and optimisers."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mindview.demo.shapes import CLASSES, SIDE, Array, Examples
from mindview.demo.tracing import Tracer

LEAK = 0.1
PIXEL_MEAN = 0.2
MOMENTUM = 0.9
SQUARE_DECAY = 0.999


class Outcome(NamedTuple):
    activations: list[Array]  # The input of each layer.
    logits: Array
    probabilities: Array
    loss: float
    accuracy: float


class Network:
    """Parameters and gradients are views of one vector each, which an optimiser updates as a whole."""

    def __init__(
        self, hidden: tuple[int, ...], random: np.random.Generator, safe_softmax: bool = True
    ) -> None:
        self.safe_softmax, self.tracer = safe_softmax, Tracer()
        self.shapes = list(pairwise((SIDE * SIDE, *hidden, len(CLASSES))))
        self.names = [*(f"hidden{number + 1}" for number in range(len(hidden))), "output"]
        self.parameters = np.zeros(sum((inputs + 1) * outputs for inputs, outputs in self.shapes), np.float32)
        self.gradient = np.zeros_like(self.parameters)
        self.layers, self.layer_gradients = self._split(self.parameters), self._split(self.gradient)
        for weight, _ in self.layers:
            weight[:] = random.normal(0, 0.5 / math.sqrt(len(weight)), weight.shape)

    def _split(self, vector: Array) -> list[tuple[Array, Array]]:
        ends = np.cumsum([(inputs + 1) * outputs for inputs, outputs in self.shapes])
        parts = zip(np.split(vector, ends[:-1]), self.shapes, strict=True)
        return [(part[: -shape[1]].reshape(shape), part[-shape[1] :]) for part, shape in parts]

    def forward(self, examples: Examples) -> Outcome:
        activations, operator = [examples.pixels - PIXEL_MEAN], self.tracer.operator
        for name, (weight, bias) in zip(self.names, self.layers, strict=True):
            with operator("linear", activations[-1], weight, bias, module=name):
                logits = activations[-1] @ weight + bias
            with operator("leaky_relu", logits, module=name):
                activations.append(np.maximum(logits, LEAK * logits))
        with operator("softmax", logits):
            # A softmax that does not take off the largest logit overflows once that passes 88.
            odds = np.exp(logits - logits.max(axis=1, keepdims=True) if self.safe_softmax else logits)
            probabilities = odds / odds.sum(axis=1, keepdims=True)
        with operator("cross_entropy", probabilities):
            loss = -np.log(probabilities[np.arange(len(logits)), examples.labels]).mean()
            accuracy = np.mean(logits.argmax(axis=1) == examples.labels)
        return Outcome(activations[:-1], logits, probabilities, float(loss), float(accuracy))

    def backward(self, examples: Examples) -> Outcome:
        """Leaves the gradient of the loss in `gradient`."""
        with self.tracer.section("forward"):
            outcome = self.forward(examples)
        with self.tracer.section("backward"):
            self._propagate(outcome, examples)
        return outcome

    def _propagate(self, outcome: Outcome, examples: Examples) -> None:
        error = outcome.probabilities.copy()
        error[np.arange(len(error)), examples.labels] -= 1
        error /= len(error)
        for index in reversed(range(len(self.layers))):
            inputs, (of_weight, of_bias) = outcome.activations[index], self.layer_gradients[index]
            with self.tracer.operator("linear_backward", inputs, error, module=self.names[index]):
                of_weight[:], of_bias[:] = inputs.T @ error, error.sum(axis=0)
                if index:
                    error = error @ self.layers[index][0].T
                    error[inputs < 0] *= LEAK


class Optimiser:
    """Adam, or else SGD with momentum."""

    def __init__(self, name: str, network: Network) -> None:
        self.name, self.network, self.updates = name, network, 0
        self.velocity, self.squares = np.zeros((2, len(network.parameters)), np.float32)

    def update(self, learning_rate: float) -> None:
        gradient = self.network.gradient
        self.updates += 1
        change = self.velocity = MOMENTUM * self.velocity + gradient
        if self.name == "adam":
            self.squares += (1 - SQUARE_DECAY) * (gradient * gradient - self.squares)
            unbias = (1 - MOMENTUM) * math.sqrt(1 - SQUARE_DECAY**self.updates) / (1 - MOMENTUM**self.updates)
            change = unbias * change / (np.sqrt(self.squares) + 1e-8)
        self.network.parameters -= learning_rate * change
