"""The result of a diff."""

from typing import Literal

from msgspec import Struct

Aspect = Literal["type", "attribute", "shape", "dtype", "inputs"]


class Difference(Struct, frozen=True):
    what: Aspect
    key: str  # The attribute's name, `output 1`, `input 0` or `control`; empty when there is only one.
    before: str | None  # None when that side lacks it.
    after: str | None


class Change(Struct, frozen=True):
    name: str  # In the second graph.
    name_before: str
    op: str
    differences: list[Difference]


class Diff(Struct, frozen=True):
    """Names are in file order. `removed` names nodes of the first graph, the others nodes of the second."""

    added: list[str]
    removed: list[str]
    changed: list[str]
    changes: list[Change]  # One for each name in `changed`.
    unchanged: int
    renamed: dict[str, str]  # Old name to new, where a matched node has another, which is no difference.
    added_ops: dict[str, str]  # The operator type of each name in `added`.
    removed_ops: dict[str, str]
    summary: str  # What happened to many nodes alike, as in a quantisation.
    not_compared: list[str]
