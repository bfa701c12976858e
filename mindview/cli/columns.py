"""Print values in aligned columns."""

from collections.abc import Collection, Iterable, Sequence
from itertools import starmap

import click
from rich.cells import cell_len

from mindview.wording import printable, without_middle

GAP = "  "
STATE_COLOURS = {"running": "cyan", "finished": "green", "failed": "red", "stopped": "yellow"}


def spelt(value: object, most: int = 40) -> str:
    """A value for a cell. Numbers have 5 digits, and `--json` has them all."""
    if isinstance(value, float):
        return f"{value:,.0f}" if value.is_integer() and abs(value) < 1e12 else f"{value:.5g}"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int):
        return f"{value:,}"
    text = "-" if value is None else printable(", ".join(value) if isinstance(value, tuple) else str(value))
    return without_middle(text, most)


def width_of(column: Sequence[str]) -> int:
    return max(cell_len(click.unstyle(cell)) for cell in column)


def aligned(columns: Iterable[Sequence[str]], to_the_left: Collection[int] = (0,)) -> list[str]:
    """A line for each row. Cells may be styled."""

    def padded(position: int, column: Sequence[str]) -> list[str]:
        width = width_of(column)
        gaps = ((cell, " " * (width - width_of([cell]))) for cell in column)
        return [cell + gap if position in to_the_left else gap + cell for cell, gap in gaps]

    return [GAP.join(row).rstrip() for row in zip(*starmap(padded, enumerate(columns)), strict=True)]


def print_columns(columns: Iterable[Sequence[str]], to_the_left: Collection[int] = (0,)) -> None:
    """Each column's first cell is its heading."""
    heading, *rows = aligned(columns, to_the_left)
    click.echo("\n".join([click.style(heading, bold=True), *rows]))
