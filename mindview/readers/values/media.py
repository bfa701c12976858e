"""Images and audio: what a value holds, and its encoded bytes."""

import re
from collections.abc import Callable, Iterator
from itertools import islice

from msgspec import Struct

from mindview.proto import mindspore_pb2, tensorboard_pb2
from mindview.readers.values.messages import Undecodable, as_text, parse, parse_value
from mindview.readers.wire import BYTES, MAX_VARINT_BYTES, fields, read_varint

Read = Callable[[int, int], bytes]  # From an offset and a size.

MAX_BATCH = 10_000
CAPTIONS = b"captions"  # A plugin of our own, for trackers: its content is the captions, parted by zeros.
UNKNOWN_TYPE = "application/octet-stream"

# Only types that no browser runs as a page, so SVG is not among them. What the log claims is never used.
_SIGNATURES = {
    "image/png": rb"\x89PNG\r\n\x1a\n",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/gif": rb"GIF8[79]a",
    "image/webp": rb"RIFF....WEBP",
    "image/avif": rb"....ftypavi[fs]",
    "image/bmp": rb"BM....\0\0\0\0",
    "audio/wav": rb"RIFF....WAVE",
    "audio/flac": rb"fLaC",
    "audio/ogg": rb"OggS",
    "audio/mp4": rb"....ftypM4A",
    "audio/mpeg": rb"ID3|\xff[\xe2-\xfb]",
}


class ImageBatch(Struct, frozen=True, gc=False):
    size: int
    width: int
    height: int
    captions: tuple[str, ...] = ()


def content_type(encoded: bytes) -> str:
    return next((name for name, start in _SIGNATURES.items() if re.match(start, encoded, re.S)), UNKNOWN_TYPE)


def describe_images(payload: bytes, log_format: str) -> ImageBatch:
    """Needs none of the pictures' own bytes, so the closed-up head of a value will do."""
    value = parse_value(payload, log_format)
    if value.HasField("image"):
        return ImageBatch(1, value.image.width, value.image.height)
    strings, shape = _strings(value)
    if len(shape) != 1 or shape[0] < 2 or len(strings) < 2:
        raise Undecodable("it is not a width and a height followed by images")
    try:
        width, height = (int(number[:9]) for number in strings[:2])
    except ValueError:
        raise Undecodable("its width and height are not numbers") from None
    plugin = value.metadata.plugin_data if isinstance(value, tensorboard_pb2.Value) else None
    captions = plugin.content.split(b"\0") if plugin and plugin.plugin_name == CAPTIONS else []
    return ImageBatch(_batch_size(shape[0] - 2), width, height, tuple(map(as_text, captions)))


def encoded_images(payload: bytes, log_format: str) -> list[bytes]:
    value = parse_value(payload, log_format)
    if isinstance(value, mindspore_pb2.Value):
        return [value.image.encoded_image]
    return [value.image.encoded_image_string] if value.HasField("image") else _strings(value)[0][2:]


def locate_image(read: Read, value: range, index: int) -> range | None:
    """Where a member's bytes lie within a value, found without reading any of them. Raises Malformed."""
    if alone := [span for image in _spans(read, value, 4) for span in _spans(read, image, 4)]:
        return None if index else alone[-1]
    strings = (span for tensor in _spans(read, value, 8) for span in _spans(read, tensor, 8))
    return next(islice(strings, 2 + index, None), None)


def _spans(read: Read, message: range, number: int) -> Iterator[range]:
    position = message.start
    while position < message.stop:
        head = read(position, 2 * MAX_VARINT_BYTES)
        key, after_key = read_varint(head, 0)
        if key & 7 != BYTES:
            position += next(fields(head))[3]
            continue
        size, start = read_varint(head, after_key)
        position += start + size
        if key >> 3 == number and position <= message.stop:
            yield range(position - size, position)


def audio_labels(payload: bytes, log_format: str) -> list[str]:
    """One for each clip. The closed-up head of a value gives all of them or raises."""
    return [as_text(label) for _, label in _clips(payload)]


def encoded_audio(payload: bytes, log_format: str) -> list[bytes]:
    return [encoded for encoded, _ in _clips(payload)]


def _clips(payload: bytes) -> list[tuple[bytes, bytes]]:
    value = parse(tensorboard_pb2.Value, payload)
    if value.HasField("audio"):
        return [(value.audio.encoded_audio_string, b"")]
    strings, shape = _strings(value)
    if len(shape) != 2 or shape[1] != 2 or len(strings) != 2 * _batch_size(shape[0]):
        raise Undecodable("it is not a list of clips with their labels")
    return list(zip(strings[::2], strings[1::2], strict=True))


def _strings(value: tensorboard_pb2.Value | mindspore_pb2.Value) -> tuple[list[bytes], list[int]]:
    if isinstance(value, mindspore_pb2.Value):
        return [], []
    return list(value.tensor.string_val), [dim.size for dim in value.tensor.tensor_shape.dim]


def _batch_size(size: int) -> int:
    if size > MAX_BATCH:
        raise Undecodable(f"its batch has {size:,} members, and the limit is {MAX_BATCH:,}")
    return size
