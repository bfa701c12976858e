"""Keep what the step rules learn by reading a run's blocks, for as long as the run has those blocks."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from mindview.store.blocks import Block

T = TypeVar("T")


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
