"""Say which ways of compiling apply to a graph, and why."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from mindview.graphs.model import Tensor
from mindview.graphs.shapes.report import Cause, Input, Mark, Scenario
from mindview.graphs.shapes.split import Group
from mindview.wording import listing, plural


class GraphFacts(Struct, frozen=True):
    counts: Mapping[Mark, int]
    inputs: Sequence[Input]
    causes: Sequence[Cause]
    groups: Sequence[Group]
    crossing: int  # How many tensors pass between subgraphs.
    min_static_ops: int | None  # None when GE made the split.
    fixed: bool  # --input-shape changed an input.
    trains: bool

    @property
    def dynamic(self) -> bool:
        return bool(self.counts["dynamic"] or self.causes)

    @property
    def open_inputs(self) -> list[Input]:
        return [each for each in self.inputs if each.mark == "dynamic"]

    @property
    def inner_causes(self) -> str:
        return listing([f"{cause.node} ({cause.op})" for cause in self.causes if cause.kind != "input"])

    @property
    def has_no_shapes(self) -> bool:
        """Too little is recorded to call the graph either static or dynamic."""
        unknown = [each.mark == "unknown" for each in self.inputs]
        return not self.dynamic and (
            any(unknown) if unknown else self.counts["unknown"] > self.counts["static"]
        )


def scenarios(graph: GraphFacts) -> list[Scenario]:
    return [
        Scenario("static_shape", "Static shape", *_static(graph)),
        Scenario("dynamic_shape", "Dynamic shape", *_dynamic(graph)),
        Scenario("static_subgraph", "Static subgraph in a dynamic graph", *_static_subgraph(graph)),
        Scenario("offline", "Offline compilation", *_offline(graph)),
        Scenario("online", "Online compilation", *_online(graph)),
    ]


def input_shape(inputs: Sequence[Input]) -> str:
    """The value of atc's --input_shape. An input with no known rank has `...` for its sizes."""
    return ";".join(
        f"{each.name}:"
        + (
            "..."
            if each.shape is None
            else ",".join(str(dim if isinstance(dim, int) else -1) for dim in each.shape)
        )
        for each in inputs
    )


def _describe(inputs: Sequence[Input]) -> str:
    shapes = (
        Tensor("", None if each.shape is None else tuple(each.shape), each.shape is None) for each in inputs
    )
    return listing([f"{each.name} {tensor}" for each, tensor in zip(inputs, shapes, strict=True)])


def _why_no_shapes(graph: GraphFacts) -> str:
    unknown = listing([each.name for each in graph.inputs if each.mark == "unknown"])
    missing = f"no shape for the input {unknown}" if unknown else "too few shapes"
    return f"The file records {missing}, so this cannot be told."


def _why_dynamic(graph: GraphFacts) -> str:
    reasons = [f"the open dimensions of {_describe(graph.open_inputs)}"] if graph.open_inputs else []
    for title, kinds in ("the data-dependent", ("data_dependent",)), ("the operator", ("forced", "other")):
        if names := [f"{cause.node} ({cause.op})" for cause in graph.causes if cause.kind in kinds]:
            reasons.append(f"{title} {listing(names)}")
    return ", and ".join(reasons) or "the marks that GE left"


def _static(graph: GraphFacts) -> tuple[bool, str]:
    counts = graph.counts
    if graph.has_no_shapes:
        return False, _why_no_shapes(graph)
    if graph.dynamic:
        remedy = ""
        if graph.open_inputs:
            enough = (
                "would not be enough" if graph.inner_causes else "with --input-shape would make it static"
            )
            remedy = f" Fixing the inputs {enough}."
        return False, f"Shapes vary at run time because of {_why_dynamic(graph)}.{remedy}"
    inputs = f"The inputs are fixed: {_describe(graph.inputs)}. " if graph.inputs else ""
    if counts["unknown"]:
        unknown = plural(counts["unknown"], "operator")
        return True, f"{inputs}No operator is known to be dynamic, but the shapes of {unknown} are unknown."
    return (
        True,
        f"{inputs}Every shape in its {plural(counts['static'], 'operator')} is known at compile time.",
    )


def _dynamic(graph: GraphFacts) -> tuple[bool, str]:
    total = plural(sum(graph.counts.values()), "operator")
    if graph.has_no_shapes:
        return False, _why_no_shapes(graph)
    if not graph.dynamic:
        return False, f"No input has an open dimension, and none of the {total} is dynamic."
    return True, f"Dynamic: {graph.counts['dynamic']:,} of {total}, because of {_why_dynamic(graph)}."


def _static_subgraph(graph: GraphFacts) -> tuple[bool, str]:
    if graph.has_no_shapes:
        return False, _why_no_shapes(graph)
    if not graph.dynamic:
        return False, "No operator is dynamic, so the graph stays whole and is not split."
    static = [group for group in graph.groups if group.kind == "know"]
    dynamic = sum(group.kind == "unknow" for group in graph.groups)
    if static and dynamic:
        sizes = listing([f"{len(group.units):,}" for group in static])
        who = "GE split the graph" if graph.min_static_ops is None else "The graph splits"
        return True, (
            f"{who} into {plural(len(static), 'static subgraph')} (of {sizes} operators) and "
            f"{plural(dynamic, 'dynamic subgraph')}, with {plural(graph.crossing, 'tensor')} "
            "between subgraphs."
        )
    if graph.min_static_ops is None:
        return False, "GE's split left no static subgraph."
    if static or not graph.counts["static"]:
        return False, "No operator is dynamic." if static else "No operator has only static shapes."
    return False, (
        f"Its {plural(graph.counts['static'], 'static operator')} would join the dynamic part: outside "
        f"the paths between dynamic operators there is no group of {max(graph.min_static_ops, 1)} or more."
    )


def _offline(graph: GraphFacts) -> tuple[bool, str]:
    flag = f'--input_shape="{input_shape(graph.inputs)}"'
    if graph.trains:
        return False, f"The graph trains, and offline models only infer. Export its forward pass, for {flag}."
    if unranked := [each.name for each in graph.inputs if each.shape is None]:
        return False, f"A compiler needs {flag}, but the file gives no rank for {listing(unranked)}."
    if not graph.inputs:
        return True, "The graph has no inputs, so it needs no --input_shape."
    stays = f" The model stays dynamic because of {graph.inner_causes}" if graph.inner_causes else ""
    if not graph.open_inputs:
        need = (
            f"Compile with {flag}." if graph.fixed else f"The file fixes every input, so {flag} is optional."
        )
        return True, f"{need}{stays}." if stays else need
    if stays:
        return (
            True,
            f"Needs {flag}. Each -1 can stay, or be a range or a size.{stays}, so it cannot use gears.",
        )
    return True, (
        f"Needs {flag}. Replace each -1 with a size for a static model, keep it or give a range such as "
        f"1~128 for a dynamic one, or add {_gear_option(graph.open_inputs)} for a few static gears."
    )


def _gear_option(inputs: Sequence[Input]) -> str:
    patterns = {
        (
            len(each.shape or ()),
            *(axis for axis, dim in enumerate(each.shape or ()) if not isinstance(dim, int)),
        )
        for each in inputs
    }
    if all(pattern[1:] == (0,) for pattern in patterns):
        return "--dynamic_batch_size"
    if patterns in ({(4, 2, 3)}, {(4, 1, 2)}):
        return "--dynamic_image_size"
    return "--dynamic_dims with --input_format=ND"


def _online(graph: GraphFacts) -> tuple[bool, str]:
    start = "A framework adapter hands the graph over at run time"
    if graph.has_no_shapes:
        return True, f"{start}, with the shapes that this file lacks."
    if not graph.dynamic:
        shapes = f" for {_describe(graph.inputs)}" if graph.inputs else ""
        return True, f"{start}, and it is compiled once{shapes}. No shape option is needed."
    if not graph.open_inputs:
        return (
            True,
            f"{start}. The shapes after {graph.inner_causes or 'its dynamic operators'} are set in each run.",
        )
    gears = "" if graph.inner_causes else " ge.inputShape and ge.dynamicDims are needed only for gears."
    return (
        True,
        f"{start}, and the tensors that it feeds set the shape of {_describe(graph.open_inputs)}.{gears}",
    )
