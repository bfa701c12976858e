"""Decode a run's items, and turn what cannot be decoded into a warning."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import TypeVar

from google.protobuf.message import DecodeError

from mindview.errors import LOG_CHANGED, MindViewError
from mindview.logs.folder import Logs
from mindview.readers.records import Item, Problem
from mindview.store.run import Run

T = TypeVar("T")


def read_together(logs: Logs, items: Sequence[Item]) -> Iterator[bytes | None]:
    """The payloads of small items, for `decoded`. Given None, that says what is wrong."""
    for _, group in groupby(items, key=lambda item: item.file):
        own = list(group)
        try:
            yield from logs.payloads(own)
        except MindViewError:
            yield from [None] * len(own)


def decoded(
    logs: Logs, run: Run, item: Item, what: str, decode: Callable[[bytes], T], payload: bytes | None = None
) -> T | None:
    try:
        return decode(payload or logs.payload(item))
    except MindViewError as error:
        if error.code != LOG_CHANGED:
            raise
        # One log that is replaced, or out of reach, must not fail an answer about all runs.
        logs.report(Problem(run.name, item.file.name, None, str(error)))
        logs.pool.renew_soon(run.name)
        return None
    except (DecodeError, ValueError, RecursionError) as error:
        reason = error if isinstance(error, ValueError) else "it is malformed"
        message = f"Skipped {what} at step {item.step}: {reason}."
        logs.report(Problem(run.name, item.file.name, item.offset, message))
        return None


def latest(logs: Logs, run: Run, items: Sequence[Item], what: str, decode: Callable[[bytes], T]) -> T | None:
    """The last of the items that can be decoded."""
    return next(filter(None, (decoded(logs, run, item, what, decode) for item in reversed(items))), None)
