"""Work on only a few long answers at a time, so that hundreds of them cannot crowd out a chart."""

import threading
from collections.abc import Iterable, Iterator
from typing import Any

from flask import Flask, Response

STREAMS_AT_WORK = 2
TURN_SECONDS = 30  # Those that have a turn may hang on a disk, so the others then go ahead without one.


def take_turns_streaming(app: Flask) -> None:
    turns = threading.Semaphore(STREAMS_AT_WORK)

    def in_turn(parts: Iterable[Any]) -> Iterator[Any]:
        remaining = iter(parts)
        while True:
            mine = turns.acquire(timeout=TURN_SECONDS)
            try:
                part = next(remaining, None)
            finally:
                if mine:
                    turns.release()
            if part is None:
                return
            yield part

    @app.after_request
    def share(response: Response) -> Response:
        if response.is_streamed and not response.direct_passthrough:
            response.call_on_close(getattr(response.response, "close", lambda: None))
            response.response = in_turn(response.response)
        return response
