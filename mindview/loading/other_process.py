"""Do work in a process of its own, so that the server's master, which must still fork, stays as it is."""

import gc
import os
import pickle
from collections.abc import Callable
from typing import Generic, TypeVar

from mindview.errors import MindViewError

T = TypeVar("T")


def detach(work: Callable[[], None]) -> None:
    """In a grandchild, so that nobody has to wait for its end."""
    if not (child := os.fork()):
        try:
            if not os.fork():
                gc.disable()
                work()
        finally:
            os._exit(0)
    os.waitpid(child, 0)


class OtherProcess(Generic[T]):
    def __init__(self, make: Callable[[], T]) -> None:
        def send() -> None:
            os.close(reading)
            with open(writing, "wb") as stream:
                try:
                    pickle.dump(make(), stream, pickle.HIGHEST_PROTOCOL)
                except MindViewError as error:
                    pickle.dump(error, stream)

        reading, writing = os.pipe()
        detach(send)
        os.close(writing)
        self._stream = open(reading, "rb")  # noqa: SIM115

    def result(self) -> T | None:
        """Raises its MindViewError. None if it crashed, or if another process has taken the result."""
        try:
            with self._stream:
                result: T | MindViewError = pickle.load(self._stream)
        except (EOFError, ValueError, pickle.UnpicklingError):
            return None
        if isinstance(result, MindViewError):
            raise result
        return result
