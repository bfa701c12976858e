"""Derive a value from a run once."""

import functools
from collections.abc import Callable
from typing import TypeVar

from mindview.logs.folder import Logs
from mindview.store.run import Run

T = TypeVar("T")


def remembered(derive: Callable[[Logs, Run], T]) -> Callable[[Logs, Run], T]:
    """Keep the result until the run's files change."""

    @functools.wraps(derive)
    def recall(logs: Logs, run: Run) -> T:
        return logs.remember(run, derive, lambda: derive(logs, run))

    return recall
