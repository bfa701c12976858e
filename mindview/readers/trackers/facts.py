"""Add to what a log has said of its run."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from mindview.readers.records import Facts
from mindview.readers.settings import text

MAX_DETAIL_CHARACTERS = 2000


def updated(facts: Facts, details: Mapping[str, str | bytes | None] = {}, **fields: Any) -> Facts:
    """The facts with the given ones in their place. What is empty changes nothing."""
    given = {key: text(v) if isinstance(v, str | bytes) else v for key, v in fields.items() if v}
    said = {text(label): _shortened(text(value)) for label, value in details.items() if value}
    return replace(facts, details=facts.details | said, **given)


def _shortened(detail: str) -> str:
    return detail if len(detail) <= MAX_DETAIL_CHARACTERS else f"{detail[:MAX_DETAIL_CHARACTERS]}…"
