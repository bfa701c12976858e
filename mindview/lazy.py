"""`cached_property` as Python 3.12 has it. Before that, all of a class's objects wait at one slow lock."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

__all__ = ["cached_property"]

if TYPE_CHECKING or sys.version_info >= (3, 12):
    from functools import cached_property
else:

    class cached_property:
        def __init__(self, make: Callable[[Any], Any]) -> None:
            self._make, self._name = make, make.__name__

        def __get__(self, instance: Any, _: type | None = None) -> Any:
            if instance is None:
                return self
            return instance.__dict__.setdefault(self._name, self._make(instance))
