"""The charts that runs ask for with TensorBoard's custom_scalars plugin."""

from collections.abc import Callable, Sequence
from functools import partial

from msgspec import Struct

from mindview.errors import MindViewError
from mindview.logs.folder import Logs
from mindview.patterns import compile_pattern
from mindview.queries.summaries.items import ItemSeries
from mindview.readers.formats import natural_key
from mindview.readers.values.layouts import decode_layout


class LayoutBand(Struct, frozen=True):
    """Three scalar tags: a line, and the bounds of the band around it."""

    value: str
    lower: str
    upper: str


class LayoutChart(Struct, frozen=True):
    """A multiline chart has `patterns`, and `tags` are the scalars they match. A margin chart has `bands`."""

    title: str
    patterns: list[str]
    tags: list[str]
    bands: list[LayoutBand]


class LayoutCategory(Struct, frozen=True):
    title: str
    closed: bool
    charts: list[LayoutChart]


class LayoutList(Struct, frozen=True):
    categories: list[LayoutCategory]


def layouts(logs: Logs, run: Sequence[str] = ()) -> LayoutList:
    """The custom scalar charts of these runs, merged by title. Each run's latest layout counts."""
    runs = logs.runs(run)
    authors = [ItemSeries(logs, each.name, tag, "layout") for each in runs for tag in each.tags("layout")]
    tags = sorted({tag for each in runs for tag in each.tags("scalar")}, key=natural_key) if authors else []
    categories: dict[str, LayoutCategory] = {}
    for series in authors:
        for item, layout in series.decoded(series.items[-1:], decode_layout):
            for logged in layout.category:
                category = categories.setdefault(
                    logged.title, LayoutCategory(logged.title, logged.closed, [])
                )
                taken = {chart.title for chart in category.charts}
                for chart in logged.chart:
                    if chart.title not in taken:
                        patterns = list(chart.multiline.tag)
                        matched = _matching(patterns, tags, partial(series.warn, item))
                        bands = [
                            LayoutBand(band.value, band.lower, band.upper) for band in chart.margin.series
                        ]
                        category.charts.append(LayoutChart(chart.title, patterns, matched, bands))
    return LayoutList(list(categories.values()))


def _matching(patterns: list[str], tags: list[str], warn: Callable[[str], object]) -> list[str]:
    """Patterns match from the start, as in TensorBoard. A tag such as `loss (val)` also matches itself."""
    matched = []
    for pattern in patterns:
        if pattern in tags:
            matched.append(pattern)
        try:
            matched += filter(compile_pattern(pattern).match, tags)
        except MindViewError as error:
            if pattern not in tags:
                warn(str(error).removesuffix("."))
    return list(dict.fromkeys(matched))
