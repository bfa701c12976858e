"""Make calls that may hang, as any call on a network disk may, on threads that can be left behind."""

import threading
import time
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from typing import Any

from msgspec import Struct

PATIENCE_SECONDS = 0.5
# While one call hangs, the next that is slow is likely to hang too. After so many, its whole disk is avoided.
SHORT_PATIENCE_SECONDS = 0.1
MAX_LEFT_PER_DISK = 8


class DiskCall(Struct):
    name: str  # Of what it looks at. Nothing at or below that is touched while the call is out.
    disk: Hashable
    make: Callable[[], Any]
    keep: Callable[[Any], None]  # Gets the result, during `run`.


class _Runner:
    def __init__(self) -> None:
        self.call: DiskCall | None = None
        self.since = 0.0
        self.left_behind = False
        self.error: BaseException | None = None
        self.done = threading.Event()


class DiskCalls:
    def __init__(self, patience_seconds: float = PATIENCE_SECONDS) -> None:
        self._patience_seconds = patience_seconds
        self._lock = threading.Lock()
        self._left: dict[str, _Runner] = {}
        self._late: list[tuple[DiskCall, Any]] = []
        self._skipped: dict[str, None] = {}
        self._have_returned = False

    def waiting(self) -> dict[str, float]:
        """For how many seconds each call that was left behind has been out."""
        return {name: time.monotonic() - runner.since for name, runner in self._left.items()}

    def to_try_again(self) -> list[str]:
        """The names of calls that were skipped, once a call that may have stood in their way is back."""
        if not self._have_returned:
            return []
        names, self._skipped, self._have_returned = list(self._skipped), {}, False
        return names

    def run(self, calls: Iterator[DiskCall]) -> None:
        """The results of calls that were left behind, and have since returned, are kept first."""
        while True:
            with self._lock:
                late, self._late = self._late, []
            for call, result in late:
                del self._left[call.name]
                self._have_returned = True
                call.keep(result)
            runner = _Runner()
            threading.Thread(target=self._work, args=(runner, calls), name="search", daemon=True).start()
            if self._see_through(runner):
                break
        if runner.error:
            raise runner.error

    def _see_through(self, runner: _Runner) -> bool:
        short = self._left and self._patience_seconds == PATIENCE_SECONDS
        patience = SHORT_PATIENCE_SECONDS if short else self._patience_seconds
        while not runner.done.wait(patience / 2):
            with self._lock:
                if runner.call and time.monotonic() - runner.since > patience:
                    runner.left_behind, self._left[runner.call.name] = True, runner
                    return False
        return True

    def _work(self, runner: _Runner, calls: Iterator[DiskCall]) -> None:
        disks = Counter(left.call.disk for left in self._left.values() if left.call)
        below = tuple(f"{name}/" for name in self._left)
        try:
            for call in calls:
                if below and (f"{call.name}/".startswith(below) or disks[call.disk] >= MAX_LEFT_PER_DISK):
                    self._skipped[call.name] = None
                    continue
                runner.since, runner.call = time.monotonic(), call
                result = call.make()
                with self._lock:
                    if runner.left_behind:
                        self._late.append((call, result))
                        return
                    runner.call = None
                call.keep(result)
        except BaseException as error:
            runner.error = error
        finally:
            runner.done.set()
