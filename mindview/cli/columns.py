"""Print values in aligned columns."""

from collections.abc import Collection, Sequence

import click
from rich.cells import cell_len

from mindview.wording import printable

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
    return text if len(text) <= most else f"{text[: most // 3]}…{text[most // 3 + 1 - most :]}"


def width_of(column: Sequence[str]) -> int:
    return max(cell_len(click.unstyle(cell)) for cell in column)


def print_columns(columns: Sequence[Sequence[str]], to_the_left: Collection[int] = (0,)) -> None:
    """Each column's first cell is its heading. Cells may be styled."""
    widths = list(map(width_of, columns))
    for number, row in enumerate(zip(*columns, strict=True)):
        cells = []
        for position, cell in enumerate(row):
            padding = " " * (widths[position] - width_of([cell]))
            cells.append(cell + padding if position in to_the_left else padding + cell)
        line = GAP.join(cells).rstrip()
        click.echo(line if number else click.style(line, bold=True))
