"""Read the metadata TSV that labels an embedding's vectors. A ValueError says what is wrong with it."""

import csv
import io
import itertools
import re

import webencodings
from msgspec import Struct

MAX_COLUMNS = 100

Rows = list[list[str]]


class Column(Struct, frozen=True):
    name: str
    values: list[str]


def read_labels(content: bytes, count: int) -> tuple[list[Column], str | None]:
    """The columns for `count` vectors, and a remark if the file breaks the rule for header lines."""
    lines = text_lines(content)
    plain = [line.split("\t") for line in lines]
    quoted = _quoted_rows(lines)
    several = len(next(filter(_filled, quoted or plain), [])) > 1
    # A blank line can be padding, or the label of an empty token: the number of vectors tells which.
    readings = [rows for every in (quoted, plain) if every for rows in _with_and_without_blanks(every)]
    if not several and (ambiguous := _blank_or_header(quoted or plain, count)):
        return ambiguous
    for header, rows in itertools.product((several, not several), readings):
        if len(rows) == count + header:
            break
    else:
        found = max(len(readings[0]) - several, 0) if readings else 0
        raise ValueError(f"the number of labels is {found:,}, and that of vectors {count:,}")
    columns = _columns(rows, header, len(next(filter(_filled, rows), [""])))
    if header == several:
        return columns, None
    if not header:
        return columns, "it has no line to spare for a header, so its first line is taken as labels"
    hint = " of one column: only tabs separate columns" if re.search("[,;]", columns[0].name) else ""
    return columns, f"it has one line more than there are vectors, so the first is taken as the header{hint}"


def _blank_or_header(rows: Rows, count: int) -> tuple[list[Column], str] | None:
    """One column with a line to spare and an empty one inside: either is the extra line."""
    rows, _, filled = _with_and_without_blanks(rows)
    if len(rows) != count + 1 or len(filled) != count or not _filled(rows[0]):
        return None
    blank = next(number for number, row in enumerate(rows, 1) if not _filled(row))
    return _columns(rows, True, 1), (
        f"its labels are ambiguous. Line 1 is taken as a header, and the empty line {blank} as a label. "
        f"If line 1 is a label, delete line {blank}; if not, delete line 1"
    )


def text_lines(content: bytes) -> list[str]:
    """Not `splitlines`, which also cuts at characters that are tokens in a vocabulary."""
    text: str = webencodings.decode(content, "utf-8", "backslashreplace")[0]
    lines = [line.rstrip("\r") for line in text.split("\n")] if "\n" in text else text.split("\r")
    return lines if lines[-1] else lines[:-1]


def _filled(row: list[str]) -> bool:
    return any(map(str.strip, row))


def _with_and_without_blanks(rows: Rows) -> tuple[Rows, Rows, Rows]:
    padding = sum(1 for _ in itertools.takewhile(lambda row: not _filled(row), reversed(rows)))
    return rows[: len(rows) - padding], rows, list(filter(_filled, rows))


def _quoted_rows(lines: list[str]) -> Rows | None:
    """The cells of a file that pandas, R or a spreadsheet has quoted. In any other, quotes are text."""
    text = "".join(f"{line}\n" for line in lines)
    if '"' not in text:
        return None
    try:
        rows = list(csv.reader(io.StringIO(text), delimiter="\t", strict=True))
    except csv.Error:
        return None
    rewritten = io.StringIO()
    csv.writer(rewritten, delimiter="\t", lineterminator="\n").writerows(rows)
    all_quoted = all('"' in line for line in lines if line.strip()) and text.startswith('"')
    return rows if all_quoted or rewritten.getvalue() == text else None


def _columns(rows: Rows, header: bool, width: int) -> list[Column]:
    if width > MAX_COLUMNS:
        raise ValueError(f"it has {width:,} columns, and the limit is {MAX_COLUMNS}")
    columns: list[Column] = []
    for index in range(width):
        # Cells beyond the last column belong to its text.
        end = index + 1 if index < width - 1 else None
        values = ["\t".join(row[index:end]) for row in rows]
        if index and not any(values):
            continue
        name = values.pop(0).strip() if header else ""
        name = name or (f"column {index + 1}" if width > 1 else "label")
        while any(column.name == name for column in columns):
            name += f" ({index + 1})"
        columns.append(Column(name, values))
    return columns
