"""Parse the Value message that the other decoders start from."""

import contextlib
from typing import TypeVar

from google.protobuf.message import DecodeError, Message
from msgspec import Struct

from mindview.errors import BadInput
from mindview.proto import mindspore_pb2, tensorboard_pb2
from mindview.readers.framing import Records
from mindview.readers.wire import BYTES, Malformed, fields, read_varint

M = TypeVar("M", bound=Message)


class Undecodable(BadInput):
    """The message is a clause about the value, such as "it has no buckets"."""

    code = "undecodable"


class Caption(Struct, frozen=True):
    display_name: str
    description: str  # Markdown.


def parse(message_type: type[M], payload: bytes) -> M:
    try:
        return message_type.FromString(payload)
    except DecodeError:
        raise Undecodable("it is not a valid message") from None


def parse_value(payload: bytes, log_format: str) -> tensorboard_pb2.Value | mindspore_pb2.Value:
    if log_format == "mindspore":
        return parse(mindspore_pb2.Value, payload)
    return parse(tensorboard_pb2.Value, payload)


def as_text(raw: bytes) -> str:
    return raw.decode(errors="replace")


def decode_caption(payload: bytes, log_format: str) -> Caption:
    value = parse_value(payload, log_format)
    if isinstance(value, mindspore_pb2.Value):
        return Caption("", "")
    return Caption(as_text(value.metadata.display_name), as_text(value.metadata.summary_description))


def close_up(head: bytes) -> bytes:
    """Make a valid Value of the first bytes of one, by leaving out the inner field that they cut."""
    end = _whole_fields_end(head)
    try:
        key, after_key = read_varint(head, end)
        body = head[read_varint(head, after_key)[1] :]
    except Malformed:
        return head[:end]
    if key & 7 != BYTES:
        return head[:end]
    size = _whole_fields_end(body)
    # A varint may be padded, so three bytes spell any length of a head.
    length = bytes((size & 127 | 128, size >> 7 & 127 | 128, size >> 14 & 127))
    return head[:after_key] + length + body[:size]


def _whole_fields_end(message: bytes) -> int:
    end = 0
    try:
        for field in fields(message):
            end = field[3]
    except Malformed:
        pass
    return end


def first_captions(head: bytes) -> dict[str, Caption]:
    """The caption of each tag's first value in the start of a log, if that names the scalars plugin."""
    captions: dict[str, Caption] = {}
    with contextlib.suppress(Undecodable):
        for *_, payload in Records(head) if b"\x0a\x07scalars" in head else ():
            for value in parse(tensorboard_pb2.Event, payload).summary.value:
                texts = value.metadata.display_name, value.metadata.summary_description
                captions.setdefault(
                    value.tag.decode(errors="backslashreplace"), Caption(*map(as_text, texts))
                )
    return captions
