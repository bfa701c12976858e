"""Do what must come before the server's fork in processes of their own, so that the master stays clean.

Local log folders are searched on a second core while the server is still importing modules. In its worker,
each of a search's system calls would have to win the GIL back.
"""

import gc
import os
import pickle
from collections.abc import Callable, Mapping
from typing import TypeVar

from mindview.errors import MindViewError
from mindview.loading.search import Search
from mindview.loading.sources import Source
from mindview.loading.watcher import HeadStart

T = TypeVar("T")

SEARCH_SECONDS = 0.7  # Then the worker shows what has been found, and searches on.


def start(sources: Mapping[str, Source]) -> HeadStart:
    """The first process to call the result gets the searches. A worker that replaces it makes its own."""

    def search() -> dict[str, Search]:
        for output in 1, 2:  # Should a disk hang, whoever reads the server's output must not wait for us.
            os.dup2(os.open(os.devnull, os.O_WRONLY), output)
        searches = {prefix: Search(source) for prefix, source in sources.items() if not source.remote}
        for each in searches.values():
            each.look(SEARCH_SECONDS)
            each.source.shared.clear()
        return searches

    receive = in_another_process(search)
    return lambda: receive() or {}


def in_another_process(make: Callable[[], T]) -> Callable[[], T | None]:
    """The function given waits for the result, or raises its MindViewError. After a crash it gives None."""
    reading, writing = os.pipe()
    if not (child := os.fork()):
        try:
            if not os.fork():  # A grandchild, so that nobody has to wait for its end.
                os.close(reading)
                gc.disable()
                with open(writing, "wb") as stream:
                    try:
                        pickle.dump(make(), stream, pickle.HIGHEST_PROTOCOL)
                    except MindViewError as error:
                        pickle.dump(error, stream)
        finally:
            os._exit(0)
    os.close(writing)
    os.waitpid(child, 0)

    def receive() -> T | None:
        with open(reading, "rb") as stream:
            try:
                result: T | MindViewError = pickle.loads(stream.read())
            except (EOFError, pickle.UnpicklingError):
                return None
        if isinstance(result, MindViewError):
            raise result
        return result

    return receive
