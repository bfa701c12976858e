"""Keep what the step rules learn by reading a run's blocks, for as long as the run has those blocks."""

import functools
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import numpy as np

from mindview.store.blocks import Block

T = TypeVar("T")

SHARED_STEPS = 1024


class BlockReadings:
    """A run hands these on to the next, so an append reads no block again."""

    def __init__(self, earlier: "BlockReadings | None") -> None:
        self._known: dict[Hashable, Any] = {}
        self._earlier = earlier._known if earlier else {}

    def get(self, learn: Callable[..., T], block: Block, *arguments: Hashable) -> T:
        key = learn, block.identity, arguments
        if key not in self._known:
            self._known[key] = self._earlier[key] if key in self._earlier else learn(block, *arguments)
        value: T = self._known[key]
        return value

    def of_steps(self, learn: Callable[..., T], block: Block, start: int, stop: int, *more: Hashable) -> T:
        """`learn` gets only a span's steps. The short runs of a sweep have the same, and share its result."""
        value: T = self.get(_from_steps, block, start, stop, learn, more)
        return value


def _from_steps(block: Block, start: int, stop: int, learn: Callable[..., Any], more: tuple[Any, ...]) -> Any:
    steps = block.steps(start, stop)
    return learn(steps, *more) if len(steps) > SHARED_STEPS else _shared(learn, steps.tobytes(), more)


@functools.lru_cache(maxsize=64)
def _shared(learn: Callable[..., Any], steps: bytes, more: tuple[Hashable, ...]) -> Any:
    return learn(np.frombuffer(steps, np.int64), *more)
