"""Images and audio: lists of what was logged, and the bytes of one member."""

import zlib
from collections.abc import Iterator
from typing import Annotated

from msgspec import Meta, Struct

from mindview.errors import NotFound
from mindview.jsonify import Float
from mindview.logs.folder import Logs
from mindview.logs.payloads import log_of
from mindview.queries.download import Download, Link
from mindview.queries.summaries.items import AllWrites, Decoder, ItemSeries, Limit, Offset, Step
from mindview.readers.formats import DIALECTS
from mindview.readers.records import Item
from mindview.readers.values import media
from mindview.readers.wire import MAX_VARINT_BYTES, Malformed, read_varint

# A larger image is sent in pieces of this size, so that memory does not grow with images or batches.
PIECE_BYTES = 256 << 10

Member = Annotated[int, Meta(ge=0, description="The place in the step's batch.")]
Write = Annotated[str, Meta(description="Tells the writes of one step apart. The lists' URLs have it.")]


class ImageItem(Struct, frozen=True):
    step: int
    wall_time: Float
    index: int
    width: int
    height: int
    url: Link
    caption: str


class ImageList(Struct, frozen=True):
    items: list[ImageItem]


class AudioItem(Struct, frozen=True):
    step: int
    wall_time: Float
    index: int
    label: str
    url: Link


class AudioList(Struct, frozen=True):
    items: list[AudioItem]


def images(
    logs: Logs,
    run: str,
    tag: str,
    step: Step | None = None,
    offset: Offset = 0,
    limit: Limit | None = None,
    all_writes: AllWrites = False,
) -> ImageList:
    """A tag's images. A batch gives one item for each member."""
    series = ItemSeries(logs, run, tag, "image", all_writes=all_writes)
    batches = series.summarised(series.select(step, offset, limit), media.describe_images, head_may_do=True)
    return ImageList(
        [
            ImageItem(
                item.step,
                item.wall_time,
                index,
                batch.width,
                batch.height,
                _link("/images", series, item, index),
                batch.captions[index] if index < len(batch.captions) else "",
            )
            for item, batch in batches
            for index in range(batch.size)
        ]
    )


def audio(
    logs: Logs,
    run: str,
    tag: str,
    step: Step | None = None,
    offset: Offset = 0,
    limit: Limit | None = None,
    all_writes: AllWrites = False,
) -> AudioList:
    """A tag's audio clips. A batch gives one item for each member."""
    series = ItemSeries(logs, run, tag, "audio", all_writes=all_writes)
    batches = series.summarised(series.select(step, offset, limit), media.audio_labels, head_may_do=True)
    return AudioList(
        [
            AudioItem(item.step, item.wall_time, index, label, _link("/audio", series, item, index))
            for item, labels in batches
            for index, label in enumerate(labels)
        ]
    )


def image_data(
    logs: Logs, run: str, tag: str, step: int | None = None, index: Member = 0, write: Write = ""
) -> Download:
    """One image's bytes, as logged. With no step, the last."""
    series = ItemSeries(logs, run, tag, "image", all_writes=bool(write))
    item = _written(series, step, write)
    return _from_large_value(series, item, index) or _member(series, item, index, media.encoded_images)


def audio_data(
    logs: Logs, run: str, tag: str, step: int | None = None, index: Member = 0, write: Write = ""
) -> Download:
    """One clip's bytes, as logged. With no step, the last."""
    series = ItemSeries(logs, run, tag, "audio", all_writes=bool(write))
    return _member(series, _written(series, step, write), index, media.encoded_audio)


def _write_of(item: Item) -> str:
    """Changes when a resumed run replaces the step, so that the URL does and pages load it anew."""
    return f"{zlib.crc32(ascii((item.file.name, item.offset, item.wall_time)).encode()):08x}"


def _link(route: str, series: ItemSeries, item: Item, index: int) -> Link:
    place = {"run": series.run.name, "tag": series.tag, "step": item.step, "index": index}
    return Link(f"{route}/data", {**place, "write": _write_of(item)})


def _written(series: ItemSeries, step: int | None, write: str) -> Item:
    if write:
        series.items = [item for item in series.select(step) if _write_of(item) == write]
    return series.at(step)


def _member(series: ItemSeries, item: Item, index: int, decoder: Decoder[list[bytes]]) -> Download:
    members = series.decode(item, decoder)
    if index >= len(members):
        raise NotFound(f"Step {item.step} has a batch of {len(members)}, so there is no member {index}.")
    return Download(members[index], _content_type(series, item, members[index]))


def _from_large_value(series: ItemSeries, item: Item, index: int) -> Download | None:
    """None leaves the value to `_member`, which reads it whole and says what is wrong with it."""
    source = series.logs.source_of(item.file)
    # Each small read of a bucket would be a request of its own.
    if source.remote or item.file.format not in DIALECTS or index >= media.MAX_BATCH:
        return None
    with log_of(source, item) as file:
        size, start = read_varint(file.read(item.offset, MAX_VARINT_BYTES), 0)
        value = range(item.offset + start, item.offset + start + size)
        try:
            if size <= PIECE_BYTES or not (span := media.locate_image(file.read, value, index)):
                return None
        except Malformed:
            return None
        first = file.read(span.start, min(len(span), PIECE_BYTES))

    def pieces() -> Iterator[bytes]:
        yield first
        for offset in span[PIECE_BYTES::PIECE_BYTES]:
            with log_of(source, item) as file:  # Should the log be replaced meanwhile, the answer breaks off.
                piece = file.read(offset, min(PIECE_BYTES, span.stop - offset))
            yield piece

    return Download(pieces() if len(span) > PIECE_BYTES else first, _content_type(series, item, first))


def _content_type(series: ItemSeries, item: Item, head: bytes) -> str:
    content_type = media.content_type(head)
    if content_type == media.UNKNOWN_TYPE:
        series.warn(item, "its bytes are in no format that MindView knows, and can only be downloaded")
    return content_type
