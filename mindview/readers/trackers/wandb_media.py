"""Turn the images, audio, histograms and tables of a W&B run into the values that the views read."""

from collections.abc import Sequence

import msgspec
from msgspec import Struct

from mindview.proto import tensorboard_pb2
from mindview.readers.log_format import LogFile
from mindview.readers.records import Item
from mindview.readers.values.media import CAPTIONS
from mindview.readers.values.messages import Undecodable

MAX_MEDIA_BYTES = 256 << 20  # Of all the files of one tag and step.
MAX_FILES = 1000
_HEAD_BYTES = 1 << 20  # Who asks for less wants the sizes and captions, for a list of steps.
_STRING, _DOUBLE = 7, 2

# Any other type is listed under its own name, and has no view.
_KINDS = {
    "image-file": "image",
    "images/separated": "image",
    "audio-file": "audio",
    "audio": "audio",
    "histogram": "histogram",
    "table-file": "table",
    "incremental-table-file": "table",
}


class _File(Struct):
    path: str = ""
    caption: object = None


class _Media(_File):
    width: int = 0
    height: int = 0
    format: str = "png"
    count: int = 0
    filenames: list[str] = []
    captions: list[object] | bool | None = None
    audio: list[_File] = []
    values: list[float] = []
    bins: list[float] = []


def kind_of(logged: dict[str, object]) -> str:
    name = str(logged["_type"])
    return _KINDS.get(name) or f"wandb {name[:40]}"


def string_value(strings: list[bytes], shape: list[int], captions: Sequence[bytes] = ()) -> bytes:
    value = tensorboard_pb2.Value(tensor=_tensor(_STRING, shape))
    value.tensor.string_val.extend(strings)
    if any(captions):
        value.metadata.plugin_data.plugin_name = CAPTIONS
        value.metadata.plugin_data.content = b"\0".join(captions)
    return value.SerializeToString()


def _tensor(dtype: int, shape: list[int]) -> tensorboard_pb2.Tensor:
    return tensorboard_pb2.Tensor(dtype=dtype, tensor_shape={"dim": [{"size": size} for size in shape]})


def payload(file: LogFile, item: Item, logged: object, max_bytes: int) -> bytes:
    """A value that cannot be had raises Undecodable, which leaves the tag's other steps to be shown."""
    try:
        return _payload(file, item, logged, head_only=max_bytes < _HEAD_BYTES)
    except ValueError as error:
        raise Undecodable(str(error).rstrip(".")) from None


def _payload(file: LogFile, item: Item, logged: object, head_only: bool) -> bytes:
    if type(logged) is not dict:
        raise ValueError("its record no longer holds it")
    media, kind = msgspec.convert(logged, _Media, strict=False), kind_of(logged)
    if kind == "histogram":
        return _histogram(media.values, media.bins)
    members = media.audio or _members(media, item)
    if not 0 < len(members) <= MAX_FILES:
        raise ValueError(f"it names {len(members):,} files, and the limit is {MAX_FILES:,}")
    contents = [b""] * len(members) if head_only else _contents(file, [member.path for member in members])
    texts = ("" if member.caption is None else str(member.caption) for member in members)
    captions = [each.replace("\0", "").encode(errors="replace") for each in texts]
    if kind == "image":
        strings = [b"%d" % media.width, b"%d" % media.height, *contents]
        return string_value(strings, [len(strings)], captions)
    if kind == "audio":
        return string_value(
            [s for pair in zip(contents, captions, strict=True) for s in pair], [len(captions), 2]
        )
    return string_value(contents[:1], [])


def _members(media: _Media, item: Item) -> list[_File]:
    if media.path:
        return [media]
    # Before version 0.12 the names were not logged.
    indexes = range(min(media.count, MAX_FILES + 1))
    paths = media.filenames or [f"media/images/{item.tag}_{item.step}_{i}.{media.format}" for i in indexes]
    captions = dict(enumerate(media.captions)) if isinstance(media.captions, list) else {}
    return [_File(path, captions.get(index)) for index, path in enumerate(paths)]


def _contents(file: LogFile, paths: list[str]) -> list[bytes]:
    contents, left = [], MAX_MEDIA_BYTES
    for path in paths:
        name = "files/" + path.replace("\\", "/")
        try:
            contents.append(file.beside(name, left))
        except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
            raise ValueError(f"its file {name} is missing") from None
        left -= len(contents[-1])
    return contents


def _histogram(counts: list[float], edges: list[float]) -> bytes:
    if len(edges) != len(counts) + 1:
        raise ValueError(f"it has {len(counts):,} buckets but {len(edges):,} edges")
    tensor = _tensor(_DOUBLE, [len(counts), 3])
    tensor.double_val.extend(cell for row in zip(edges, edges[1:], counts, strict=False) for cell in row)
    return tensorboard_pb2.Value(tensor=tensor).SerializeToString()
