"""Logged text, exactly as it was written."""

from collections.abc import Iterator

from msgspec import Struct

from mindview.jsonify import Float
from mindview.logs.folder import Logs
from mindview.queries.summaries.items import AllWrites, ItemSeries, Limit, Offset, Step
from mindview.readers.records import Item
from mindview.readers.values.text import decode_text


class TextItem(Struct, frozen=True):
    """A table has `cells`, and its `text` is those joined by tabs and newlines."""

    step: int
    wall_time: Float
    text: str
    cells: list[list[str]] | None


class TextList(Struct, frozen=True):
    items: list[TextItem]


def text(
    logs: Logs,
    run: str,
    tag: str,
    step: Step | None = None,
    offset: Offset = 0,
    limit: Limit | None = None,
    all_writes: AllWrites = False,
) -> TextList:
    """A tag's texts. They are Markdown by convention, and any HTML in them is left as it is."""
    series = ItemSeries(logs, run, tag, "text", all_writes=all_writes)
    found = series.decoded(series.select(step, offset, limit), decode_text)
    return TextList([TextItem(item.step, item.wall_time, each.text, each.cells) for item, each in found])


def as_logged(series: ItemSeries) -> Iterator[tuple[Item, tuple[str, list[list[str]] | None]]]:
    """Each text and its cells, where a list of one text, as PyTorch logs it, is a table too."""
    for item, logged in series.decoded(series.items, decode_text):
        yield item, (logged.text, logged.cells or ([[logged.text]] if logged.listed else logged.cells))
