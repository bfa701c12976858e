"""Limit how fast a client can guess."""

import math
import threading
import time

MAX_GUESSES = 10
WINDOW_SECONDS = 60


class Attempts:
    """Wrong guesses by address. A repeated one counts once: a page with a stale cookie is not guessing."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._wrong: dict[str, tuple[float, set[int]]] = {}  # When the window ends, and the guesses in it.

    def wait_seconds(self, address: str) -> int:
        """How long until this address may guess again."""
        ends, guesses = self._wrong.get(address, (0, set()))
        return max(0, math.ceil(ends - time.monotonic())) if len(guesses) >= MAX_GUESSES else 0

    def add_wrong(self, address: str, guess: str) -> None:
        now = time.monotonic()
        with self._lock:
            while self._wrong and self._wrong[oldest := next(iter(self._wrong))][0] <= now:
                del self._wrong[oldest]
            self._wrong.setdefault(address, (now + WINDOW_SECONDS, set()))[1].add(hash(guess))
