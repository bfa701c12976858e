"""Read a table's cell as the number or the time that its writer meant."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import datetime

MISSING = frozenset({"", "na", "n/a", "#n/a", "none", "null", "<na>", "-", "--", "–", "—"})
FIRST_TIME, FIRST_MILLISECOND, LAST_MILLISECOND = 1e9, 1e12, 1e13  # The years 2001 and 2286.

_SPELLINGS = str.maketrans({"−": "-", "∞": "inf", "%": None, "'": None, "’": None})
# What `str` makes of a tensor, a NumPy number or a list of one learning rate.
_WRAPPED = re.compile(
    r"(?:tensor|tf\.Tensor|[Aa]rray|np\.\w+)\(\[?([^,\])]+)\]?(?:,\s*\w+=.*)?\)|\[([^,\]]+)\]"
)
_SPACED_THOUSANDS = re.compile(r"(?<=\d)\s(?=\d{3}(?!\d))")
_THOUSANDS = {mark: re.compile(rf"[+-]?[1-9]\d{{0,2}}(?:\{mark}\d{{3}})+(?:[^\d{mark}].*)?") for mark in ".,"}
_FRACTION = re.compile(r"[+-]?[\d.,]*([.,])\d+(?:[eE][+-]?\d+)?%?")
_YEAR_FIRST = re.compile(
    r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[T _-](\d\d?)[:-](\d\d)(?:[:-](\d\d)(?:[.,](?P<fraction>\d+))?)?)?"
    r"(?P<zone> ?(?:Z|UTC|[+-]\d\d:\d\d))?"
)


class Ambiguous(ValueError):
    """A number such as 1,234 in a table that does not show which decimal mark it uses."""


def decimal_mark(cells: Iterable[str]) -> str:
    """The mark of most numbers that can be read in one way only, or "" if there is none."""
    votes = {".": 0, ",": 0}
    for cell in map(str.strip, cells):
        if (match := _FRACTION.fullmatch(cell)) and cell.count(mark := match[1]) == 1:
            votes[mark] += not _THOUSANDS[mark].fullmatch(cell)
    return max(votes, key=votes.__getitem__) if any(votes.values()) else ""


def cell_number(cell: str, decimal: str) -> float | None:
    """None for an empty cell. Raises ValueError for text."""
    if not cell:
        return None
    if decimal != ",":
        try:
            return float(cell)
        except ValueError:
            pass
    cell = unicodedata.normalize("NFKC", cell).strip()
    if cell.lower() in MISSING:
        return None
    if wrapped := _WRAPPED.fullmatch(cell):
        return float(wrapped[1] or wrapped[2])
    cell = _SPACED_THOUSANDS.sub("", cell.translate(_SPELLINGS))
    thousands = "." if decimal == "," else ","
    if _THOUSANDS[thousands].fullmatch(cell):
        if not decimal:
            raise Ambiguous
        cell = cell.replace(thousands, "")
    return float(cell.replace(",", "."))


def iso_time(cell: str) -> float:
    """Unix seconds of a date that starts with its year, or else 0. A time with no zone is local."""
    try:
        try:
            return datetime.fromisoformat(cell).timestamp()
        except ValueError:
            if not (found := _YEAR_FIRST.fullmatch(cell.strip())):
                return 0.0
            year, month, day, hour, minute, second = (int(part or 0) for part in found.groups()[:6])
            zone = (found["zone"] or "").strip().replace("UTC", "Z").replace("Z", "+00:00")
            whole = datetime.fromisoformat(
                datetime(year, month, day, hour, minute, second).isoformat() + zone
            )
            return whole.timestamp() + float(f"0.{found['fraction'] or 0}")
    except (ValueError, OverflowError, OSError):
        return 0.0


def wall_time(value: object) -> float:
    """From an ISO date, or Unix seconds or milliseconds. Anything else, such as a duration, gives 0."""
    if type(value) is str:
        return iso_time(value)
    if type(value) is not float or not FIRST_TIME <= value < LAST_MILLISECOND:
        return 0.0
    return value / 1000 if value >= FIRST_MILLISECOND else value
