"""Put counts, lists and users' names into sentences."""

from collections.abc import Sequence

_LISTED = 3
_UNITS = ("d", 86400), ("h", 3600), ("min", 60)


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listing(items: Sequence[str]) -> str:
    """`a, b and c`, or `a, b, c and 5 more`."""
    shown = [*items[:_LISTED], f"{len(items) - _LISTED:,} more"] if len(items) > _LISTED else list(items)
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def printable(text: str) -> str:
    """Names come from users' files, and must not steer the terminal."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def encodable(text: str) -> str:
    """A file name that is not UTF-8 holds lone surrogates, which JSON encoders refuse. They become `?`."""
    return text.encode(errors="replace").decode()


def duration(seconds: float) -> str:
    unit, size = next((each for each in _UNITS if seconds >= 2 * each[1]), ("s", 1))
    return f"{max(0, seconds) / size:,.0f} {unit}"


def microseconds(us: float) -> str:
    """Three digits, in the unit that suits them."""
    size, unit = (1e6, "s") if abs(us) >= 999_500 else (1e3, "ms") if abs(us) >= 999.5 else (1, "µs")
    return f"{us / size:,.0f} {unit}" if abs(us) >= 100 * size else f"{round(us / size, 3):.3g} {unit}"


def without_middle(text: str, most: int, start: int | None = None) -> str:
    """At most so many characters. `start` of them are from its start, or else a third."""
    start = most // 3 if start is None else start
    return text if len(text) <= most else f"{text[:start]}…{text[start + 1 - most :]}"
