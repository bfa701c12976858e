"""The result of a shape analysis."""

from typing import Literal

from msgspec import Struct

Mark = Literal["static", "dynamic", "unknown"]
ScenarioName = Literal["static_shape", "dynamic_shape", "static_subgraph", "offline", "online"]


class Scenario(Struct, frozen=True):
    name: ScenarioName
    title: str
    applicable: bool
    reason: str


class Input(Struct, frozen=True):
    name: str
    dtype: str
    shape: list[int | str | None] | None  # A string is a size's name; null is an unknown size or rank.
    mark: Mark


class Cause(Struct, frozen=True):
    """A node where dynamism starts."""

    node: str
    op: str
    kind: Literal["input", "data_dependent", "forced", "other"]
    reason: str


class Stop(Struct, frozen=True):
    """An operator that shape inference could not get past."""

    node: str
    op: str
    reason: str


class Part(Struct, frozen=True):
    """A static or dynamic subgraph."""

    name: str
    static: bool
    nodes: list[str]
    reason: str


class Boundary(Struct, frozen=True):
    """A tensor that one subgraph makes and another takes."""

    tensor: str
    type: str
    producer: str
    consumers: list[str]
    source: int  # Indices in `Report.subgraphs`.
    target: int


class Report(Struct, frozen=True):
    scenarios: list[Scenario]
    subgraphs: list[Part]
    boundaries: list[Boundary]
    split_by: Literal["rule", "marks"]  # GE's rule applied here, or the marks that GE left in a dump.
    counts: dict[Mark, int]  # Of operators.
    inputs: list[Input]
    causes: list[Cause]
    input_shape: str  # The value of a compiler's --input_shape, with -1 where a size has to be chosen.
    notes: list[str]
    stops: list[Stop]
