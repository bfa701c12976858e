"""Read many rows of a W&B history at once, where they hold nothing but numbers, as nearly all do.

An item is its key, then the two bytes that start its JSON, a one-byte length, and the digits. So one split
and one JSON array give what parsing each item would, several times faster.
"""

from collections.abc import Sequence

import numpy as np
from google.protobuf.message import DecodeError
from numpy.typing import NDArray

from mindview.proto import wandb_pb2
from mindview.readers.settings import text
from mindview.readers.trackers.points import MAX_TAGS, PointBuffer, all_whole, parse_json

OWN_KEYS = "_step", "_timestamp", "_runtime", "_wandb"

_STEP, _TIME, _END = 0, 1, len(OWN_KEYS)
_JSON_FIELD = b"\x82\x01"
_END_KEY = b"\0"  # No item starts so.
_END_RECORD = wandb_pb2.Record(history={"items": [_END_KEY + _JSON_FIELD + b"0"]}).SerializeToString()
_LENGTHS = bytes(range(32))
_OF_NUMBERS = b"0123456789+-.eE,NaInfity"


class PlainRows:
    def __init__(self) -> None:
        self._tags: dict[str | None, int] = {tag: n for n, tag in enumerate([*OWN_KEYS, None])}
        self._numbers = {_END_KEY: _END}  # Of the tags, by the bytes of an item that come before its JSON.

    def _learn(self, key: bytes) -> None:
        item = wandb_pb2.Item.FromString(key)
        path = [text(part) for part in item.path or [item.key]]
        is_own_branch = path[0] in OWN_KEYS and len(path) > 1
        if item.WhichOneof("typed") or is_own_branch or len(self._numbers) > MAX_TAGS:
            raise ValueError
        self._numbers[key] = self._tags.setdefault(".".join(path), len(self._tags))

    def _cells(self, records: Sequence[bytes]) -> tuple[NDArray[np.uint16], NDArray[np.float64]]:
        """Each item's tag and value, with the end of each row as an item."""
        # Messages that follow each other are parsed as one, with their lists joined.
        items = wandb_pb2.Record.FromString(_END_RECORD.join([*records, b""])).history.items
        halves = _JSON_FIELD.join(items).split(_JSON_FIELD)
        keys, digits = halves[::2], b",".join(halves[1::2]).translate(None, _LENGTHS)
        if len(halves) != 2 * len(items) or digits.translate(None, _OF_NUMBERS):
            raise ValueError
        try:
            tags = np.fromiter(map(self._numbers.__getitem__, keys), np.uint16, len(keys))
        except KeyError:
            for key in [key for key in dict.fromkeys(keys) if key not in self._numbers]:
                self._learn(key)
            return self._cells(records)
        return tags, np.array(parse_json(b"[%b]" % digits), np.float64)

    def add(self, points: PointBuffer, records: Sequence[bytes]) -> bool:
        """Add the rows of all these history records, or return False and add none."""
        try:
            tags, values = self._cells(records)
        except (ValueError, OverflowError, DecodeError):
            return False
        ends, every_row = tags == _END, np.arange(len(records))
        row_of = np.cumsum(ends) - ends
        if len(values) != len(tags) or not all(
            np.array_equal(row_of[tags == own], every_row) for own in (_STEP, _TIME, _END)
        ):
            return False
        steps, times = values[tags == _STEP], values[tags == _TIME]
        order = np.argsort(tags, kind="stable")
        tags, row_of, values = tags[order], row_of[order], values[order]
        has_a_key_twice = ((tags[1:] == tags[:-1]) & (row_of[1:] == row_of[:-1])).any()
        if has_a_key_twice or not all_whole(steps):
            return False
        names, starts = list(self._tags), np.flatnonzero(np.r_[True, tags[1:] != tags[:-1]]).tolist()
        whole_steps, wall_times = steps.astype(np.int64)[row_of], times[row_of]
        for start, stop in zip(starts, [*starts[1:], len(tags)], strict=True):
            if tags[start] > _END:
                points.extend(
                    str(names[tags[start]]),
                    (whole_steps[start:stop], wall_times[start:stop], values[start:stop]),
                )
        return True
