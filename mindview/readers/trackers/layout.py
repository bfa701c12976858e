"""How a table is laid out, as far as its first lines show."""

import csv
import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import webencodings
from msgspec import Struct

from mindview.readers.log_format import HEAD_BYTES, LogFile
from mindview.readers.trackers.cells import cell_number, decimal_mark
from mindview.readers.trackers.points import MAX_TAGS, leaves, number, parse_json

MAX_HEAD_BYTES = 1 << 20  # Read only when a few lines are longer than HEAD_BYTES.
MAX_TITLE_LINES = 30
SAMPLE_ROWS = 100
SEPARATORS = ",;\t| "
JSON_LINES = ""

# The first that rises is the step. A name may have a prefix, as in `train/step`.
STEP_NAMES = (
    *("global_step", "global_steps", "total_timesteps", "total_steps", "total_step", "step", "steps"),
    *("current_steps", "train_step", "train_steps", "training_step", "env_step", "env_steps", "num_steps"),
    *("timestep", "timesteps", "iteration", "iterations", "iter", "iter_num", "iters", "itr", "it"),
    *("update", "updates", "num_updates", "epoch", "epochs", "ep", "episode", "episodes", "round"),
    *("num_timesteps", "n_updates", "nupdates", "epoch_num", "num_episodes", "generation"),
    *("batch", "batch_idx"),
)

Row = dict[str, float | str]  # Without its empty cells.

_JSON_OBJECT = re.compile(r'\s*\{\s*"')
_WRITTEN_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,14})(?:\.\d+)?(?:e[+-]\d+)?|nan|-?inf")


class Layout(Struct, frozen=True, array_like=True):
    encoding: str
    newline: str
    separator: str = JSON_LINES
    columns: tuple[str, ...] = ()  # An unnamed one is "".
    header_lines: int = 0  # With any title above the header.
    decimal: str = ""
    ragged: bool = False  # Rows leave out their last empty cells.


class Sample(NamedTuple):
    layout: Layout
    rows: list[Row]

    @property
    def names(self) -> list[str]:
        return list(self.layout.columns or dict.fromkeys(name for row in self.rows for name in row))


def plain(name: str) -> str:
    """A column's name without its case and punctuation."""
    return re.sub(r"[\W_]+", "_", name.lower()).strip("_")


def spellings(name: str) -> tuple[str, str]:
    """The plain name without a prefix such as `train/`, and whole."""
    return plain(re.split(r"[/.]", name)[-1]), plain(name)


def json_row(line: str) -> Row:
    """Raises ValueError."""
    parsed = parse_json(line.rstrip(", \r"))
    if type(parsed) is not dict:
        raise ValueError
    row: Row = {}
    for name, value in leaves(parsed):
        if type(value) is float:
            row[name] = value
        elif (found := number(value)) is not None:
            row[name] = found
        elif type(value) is str:
            row[name] = float(value) if _WRITTEN_NUMBER.fullmatch(value) else value
        elif value is not None:
            row[name] = str(value).lower() if type(value) is bool else ""  # No number, yet not missing.
    return row


def split(lines: list[str], separator: str) -> Iterator[list[str]]:
    """Each line's cells. For a sample only, as a quoted cell may span lines."""
    for line in lines:
        try:
            yield next(csv.reader([line.strip(" \r")], delimiter=separator, skipinitialspace=True), [])
        except csv.Error:
            yield []


def column_names(cells: list[str]) -> tuple[str, ...]:
    names: dict[str, None] = {}
    last = max((index for index, cell in enumerate(cells) if cell.strip()), default=0)
    for index, cell in enumerate(cells[: last + 1]):
        name = " ".join(cell.split()).removeprefix("#").strip() if index == 0 else " ".join(cell.split())
        name = "" if name == "Unnamed: 0" else name
        unique = name if name not in names and (name or not index) else f"{name} (column {index + 1})".strip()
        names[unique] = None
    return tuple(names)


def read_cell(cell: str, decimal: str) -> float | str | None:
    try:
        return cell_number(cell, decimal)
    except ValueError:
        return cell.strip()


def is_header(cells: list[str]) -> bool:
    filled = [cell for cell in cells if cell.strip()]
    if not filled or type(read_cell(filled[0], ".")) is float:
        return False
    named = sum(type(read_cell(cell, ".")) is str for cell in filled)
    # A column may be named by a number, as a class is; a title such as "Seed, 42" has fewer columns.
    return named == len(filled) or (named > 1 and not decimal_mark(filled))


def sample(file: LogFile) -> Sample | str | None:
    """A text says why the file is no table, and None that it has no whole line yet."""
    head = file.head()
    if file.listed.size > HEAD_BYTES and head.count(b"\n") + head.count(b"\r") < 3 and head[:1] != b"[":
        head = file.head(MAX_HEAD_BYTES)
    text, encoding = webencodings.decode(head, "utf-8", "backslashreplace")
    newline = "\r" if "\n" not in text and "\r" in text[:-1] else "\n"
    *lines, last = text.split(newline)
    is_whole = len(head) == file.listed.size
    layout = Layout(encoding.codec_info.name, newline)
    if "\0" in "".join(lines[:1]):
        return "it is not text"
    if sum(bool(_JSON_OBJECT.match(line)) for line in [*lines[:MAX_TITLE_LINES], last]) * 2 > min(
        len(lines), MAX_TITLE_LINES
    ):
        return _json_sample(layout, [*lines, last])
    if text.lstrip()[:1] in ("{", "["):
        return "it is not one JSON object on each line, nor a table" if lines or not is_whole else None
    if not any(map(str.strip, lines)):
        return None if is_whole else f"its first line is longer than {MAX_HEAD_BYTES >> 20} MB"
    lines = lines[: MAX_TITLE_LINES + SAMPLE_ROWS]
    found = [each for separator in SEPARATORS for each in _headers(lines, separator)]
    if not found:
        return "it has no header with rows of numbers below it"
    _, index, separator = max(found, key=lambda each: each[0])
    return _delimited_sample(layout, lines, index, separator)


def _json_sample(layout: Layout, lines: list[str]) -> Sample | None:
    rows = []
    for line in lines[:SAMPLE_ROWS]:
        try:
            rows.append(json_row(line))
        except ValueError:
            continue
    return Sample(layout, rows) if rows else None


def _headers(lines: list[str], separator: str) -> Iterator[tuple[tuple[int, ...], int, str]]:
    """Each line that could be the header, after a score: titles and comments can look like one."""
    top = lines[: MAX_TITLE_LINES + 5]
    if separator != "," and not any(separator in line for line in top):
        return
    rows = [(index, cells) for index, cells in enumerate(split(top, separator)) if "".join(cells).strip()]
    for place, (index, cells) in enumerate(rows[:MAX_TITLE_LINES]):
        if not is_header(cells):
            continue
        below = [each for _, each in rows[place + 1 : place + 6] if not each[0].startswith("#")]
        fitting = (each for each in below if not "".join(each[len(cells) :]).strip())
        if below and not any(type(read_cell(cell, ".")) is float for each in fitting for cell in each):
            continue
        filled = sum(bool(cell.strip()) for cell in cells)
        has_step = filled > 1 and not set(STEP_NAMES).isdisjoint(chain.from_iterable(map(spellings, cells)))
        # A space also parts the words of names and titles, so any other separator comes first.
        is_parted = filled > 1 and separator != " " and not any(";" in cell or "\t" in cell for cell in cells)
        yield (has_step, is_parted, -index if has_step else filled, -index), index, separator
        if has_step:
            return


def _delimited_sample(layout: Layout, lines: list[str], index: int, separator: str) -> Sample | str:
    header, *table = split(lines[index:], separator)
    if len(header) > MAX_TAGS:
        return f"it has more than {MAX_TAGS:,} columns"
    columns = column_names(header)
    table = [cells for cells in table if "".join(cells).strip() and not cells[0].startswith("#")]
    quoted = any('"' in line for line in lines)
    decimal = decimal_mark(cell for cells in table for cell in cells) if separator != "," or quoted else "."
    ragged = sum(len(cells) < len(columns) for cells in table) > 1
    rows = [
        {
            name: value
            for name, cell in zip(columns, cells, strict=False)
            if (value := read_cell(cell, decimal)) is not None
        }
        for cells in table
        if cells != header
    ]
    return Sample(
        Layout(layout.encoding, layout.newline, separator, columns, index + 1, decimal, ragged), rows
    )
