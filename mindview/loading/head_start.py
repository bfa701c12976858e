"""Search local log folders on a second core, while the server is still importing modules.

In the server's worker, each of a search's system calls would have to win the GIL back.
"""

import gc
import os
import pickle
from collections.abc import Mapping

from mindview.loading.search import Search
from mindview.loading.sources import Source
from mindview.loading.watcher import HeadStart


def start(sources: Mapping[str, Source]) -> HeadStart:
    """The first process to call the result gets the searches. A worker that replaces it makes its own."""
    reading, writing = os.pipe()
    if not (child := os.fork()):
        try:
            if not os.fork():  # A grandchild, so that nobody has to wait for it.
                _search(sources, writing)
        finally:
            os._exit(0)
    os.close(writing)
    os.waitpid(child, 0)

    def receive() -> dict[str, Search]:
        with open(reading, "rb") as stream:
            try:
                searches: dict[str, Search] = pickle.loads(stream.read())
            except (EOFError, pickle.UnpicklingError):
                return {}
        return searches

    return receive


def _search(sources: Mapping[str, Source], writing: int) -> None:
    gc.disable()
    os.closerange(3, writing)  # Such as the server's port.
    searches = {prefix: Search(source) for prefix, source in sources.items() if not source.remote}
    for search in searches.values():
        search.look()
        search.source.shared.clear()
    with open(writing, "wb") as stream:
        pickle.dump(searches, stream, pickle.HIGHEST_PROTOCOL)
