"""Read a logged text, or a table of them."""

from msgspec import Struct

from mindview.proto import tensorboard_pb2
from mindview.readers.values.messages import Undecodable, as_text, parse
from mindview.readers.values.tensors import tensorboard_array

MAX_CELLS = 100_000


class Text(Struct, frozen=True):
    text: str  # Of a table: its cells, joined by tabs and newlines.
    cells: list[list[str]] | None
    listed: bool = False  # It is one text, logged as a list of one.


def decode_text(payload: bytes, log_format: str) -> Text:
    tensor = parse(tensorboard_pb2.Value, payload).tensor
    strings = tensorboard_array(tensor)
    if strings.dtype != object:
        raise Undecodable("it holds numbers, not text")
    if strings.size > MAX_CELLS:
        raise Undecodable(f"it has {strings.size:,} cells, and the limit is {MAX_CELLS:,}")
    if strings.size != len(tensor.string_val) and any(tensor.string_val):
        raise Undecodable(f"its shape has {strings.size:,} cells, but it has {len(tensor.string_val):,}")
    if strings.size == 1 and strings.ndim < 2:
        return Text(as_text(strings.item()), None, strings.ndim == 1)
    # A list is one column. Above rank 2, the leading axes become further rows.
    rows = strings.reshape(-1, strings.shape[-1] if strings.ndim > 1 else 1) if strings.size else ()
    cells = [[as_text(cell) for cell in row] for row in rows]
    return Text("\n".join("\t".join(row) for row in cells), cells)
