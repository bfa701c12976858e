"""Do work in a process of its own, so that the server's master, which must still fork, stays as it is."""

import contextlib
import fcntl
import gc
import os
import pickle
from collections.abc import Callable, Iterable, Iterator
from typing import Any, BinaryIO, TypeVar

from mindview.errors import MindViewError

T = TypeVar("T")

PIPE_BYTES = 1 << 20


def _detach(work: Callable[[], None]) -> None:
    """In a grandchild, so that nobody has to wait for its end."""
    if not (child := os.fork()):
        try:
            if not os.fork():
                gc.disable()
                work()
        finally:
            os._exit(0)
    os.waitpid(child, 0)


def in_other_process(work: Callable[[], Iterable[T]]) -> Iterator[T]:
    """Start it now, and give the values that it yields. Once nobody is left to receive them, that ends it."""

    def send() -> None:
        os.close(reading)
        with open(writing, "wb") as stream:
            try:
                for value in work():
                    pickle.dump(value, stream, pickle.HIGHEST_PROTOCOL)
                    stream.flush()
            except MindViewError as error:
                pickle.dump(error, stream)

    reading, writing = os.pipe()
    with contextlib.suppress(AttributeError, OSError):  # Only Linux can. A busy reader then holds up less.
        fcntl.fcntl(writing, fcntl.F_SETPIPE_SZ, PIPE_BYTES)
    _detach(send)
    os.close(writing)
    return _received(open(reading, "rb"))


def _received(stream: BinaryIO) -> Iterator[Any]:
    """Raises its MindViewError. It ends early after a crash, or if another process has taken values."""
    with stream:
        while True:
            try:
                value = pickle.load(stream)
            except (EOFError, ValueError, pickle.UnpicklingError):
                return
            if isinstance(value, MindViewError):
                raise value
            yield value
