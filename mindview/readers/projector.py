"""Read the config and vectors of TensorBoard's projector. A ValueError says what is wrong with one."""

import contextlib
import itertools
import re
from collections.abc import Iterable, Iterator

import numpy as np
import orjson
import webencodings
from google.protobuf import text_format
from msgspec import Struct
from numpy.typing import NDArray

from mindview.proto import projector_pb2
from mindview.readers.projector_labels import text_lines

MAX_VECTORS = 500_000
MAX_DIMENSIONS = 200_000
MAX_VALUES = 128 << 20  # 512 MiB as float32.
MAX_LINE_BYTES = 32 * MAX_DIMENSIONS

# NumPy writes a header so. A spreadsheet's #N/A or #DIV/0! is a cell, and its line a vector.
_COMMENT = re.compile(rb"#(?!N/A|[A-Z/0]+[!?]|#+\t)")
_SPREADSHEET_ERROR = re.compile(rb"#(N/A|[A-Z/0]+[!?])")
_PLAIN_NUMBERS = b"0123456789.eE+-\t\n"


class Entry(Struct, frozen=True):
    """One embedding of the config. Paths are as written, and empty when absent."""

    name: str
    tensor_path: str
    shape: tuple[int, ...]
    metadata_path: str
    sprite_path: str
    sprite_cell: tuple[int, ...]


def read_config(content: bytes) -> list[Entry]:
    config = projector_pb2.Config()
    try:
        text_format.Merge("\n".join(text_lines(content)), config, allow_unknown_field=True)
    except (text_format.ParseError, RecursionError) as error:
        raise ValueError(f"it is not in protobuf's text form ({str(error)[:200]})") from None
    if not config.embeddings:
        raise ValueError("it has no `embeddings { … }` block")
    entries = [
        Entry(
            each.tensor_name or each.tensor_path,
            each.tensor_path,
            tuple(each.tensor_shape),
            each.metadata_path,
            each.sprite.image_path,
            tuple(each.sprite.single_image_dim),
        )
        for each in config.embeddings
    ]
    # A job that is run again appends the same names.
    return list({entry.name: entry for entry in entries}.values())


def read_vectors(blocks: Iterable[bytes], shape: tuple[int, ...] = ()) -> NDArray[np.float32]:
    """A TSV with a vector on each line, or raw float32 values where the config gives their shape."""
    blocks = iter(blocks)
    head = next(blocks, b"")
    blocks = itertools.chain([head], blocks)
    if len(shape) == 2 and not webencodings.decode(head[:4096], "utf-8")[0].isascii():
        return _raw_vectors(blocks, *shape)
    values, width, number = bytearray(), 0, 1
    for text in _whole_lines(blocks):
        rows = _plain_rows(text, width)
        if rows is None:
            rows = _any_rows(text, width, number)
        number += text.count(b"\n") + 1
        if len(rows):
            width = rows.shape[1]
            with np.errstate(over="ignore"):
                values += rows.astype("<f4").tobytes()
            _check_size(len(values) // 4 // width, width)
    if not values:
        raise ValueError("it holds no vectors")
    return np.frombuffer(values, "<f4").reshape(-1, width)


def _check_size(count: int, width: int) -> None:
    for found, limit, what in (
        (count, MAX_VECTORS, "vectors"),
        (width, MAX_DIMENSIONS, "dimensions"),
        (count * width, MAX_VALUES, "values"),
    ):
        if found > limit:
            raise ValueError(f"it has more than the limit of {limit:,} {what}")


def _raw_vectors(blocks: Iterable[bytes], count: int, width: int) -> NDArray[np.float32]:
    _check_size(count, width)
    values = bytearray()
    for block in blocks:
        values += block
        if len(values) > 4 * count * width:
            break
    if len(values) != 4 * count * width:
        raise ValueError(f"it is neither text nor {count:,} by {width:,} float32 values")
    return np.frombuffer(values, "<f4").reshape(count, width)


def _whole_lines(blocks: Iterable[bytes]) -> Iterator[bytes]:
    rest = b""
    for block in webencodings.iter_decode(blocks, "utf-8")[0]:
        text, found, rest = (rest + block.encode()).rpartition(b"\n")
        if len(rest) > MAX_LINE_BYTES:
            raise ValueError(f"it has a line longer than the limit of {MAX_LINE_BYTES:,} bytes")
        if found:
            yield text
    yield rest


def _plain_rows(text: bytes, width: int) -> NDArray[np.float64] | None:
    """As writers spell them, numbers are valid JSON, which parses several times faster than `np.loadtxt`."""
    text = text.replace(b"\r\n", b"\n").rstrip(b"\r")
    if not text.translate(None, _PLAIN_NUMBERS):
        with contextlib.suppress(ValueError):
            rows = np.array(orjson.loads(b"[[%b]]" % text.replace(b"\t", b",").replace(b"\n", b"],[")), float)
            if rows.size and width in (0, rows.shape[1]):
                return rows
    return None


def _any_rows(text: bytes, width: int, first_number: int) -> NDArray[np.float64]:
    rows = []
    for number, line in enumerate(text.splitlines(), first_number):
        row = []
        for cell in () if _COMMENT.match(line) else line.split():
            try:
                row.append(float(b"nan" if _SPREADSHEET_ERROR.fullmatch(cell) else cell.strip(b'"')))
            except ValueError:
                shown = cell[:30].decode(errors="replace")
                raise ValueError(f"line {number} has {shown!r} where tab-separated numbers belong") from None
        if row:
            width = width or len(row)
            if len(row) != width:
                raise ValueError(f"line {number} has {len(row):,} values instead of {width:,}")
            rows.append(row)
    return np.array(rows, float)
