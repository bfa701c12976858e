"""Import the archive that `torch.export.save` writes. Only its JSON is read, so nothing is unpickled."""

import json
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from pathlib import PurePosixPath
from typing import Any, BinaryIO

from mindview.errors import BadInput, TooLarge
from mindview.graphs.importers.builder import Body, Builder, Values, too_deep
from mindview.graphs.importers.readable import Verbatim, show
from mindview.graphs.importers.torch_names import frames_of, scope_of_modules
from mindview.graphs.model import NO_TENSOR, Dim, Edge, Facts, Graph, Kind, Node, Tensor
from mindview.graphs.sizes import from_sympy
from mindview.wording import encodable, listing

MAX_JSON_BYTES = 256 << 20
DTYPES = {
    1: "uint8", 2: "int8", 3: "int16", 4: "int32", 5: "int64", 6: "float16", 7: "float32", 8: "float64",
    9: "complex32", 10: "complex64", 11: "complex128", 12: "bool", 13: "bfloat16", 28: "uint16",
    29: "float8_e4m3fn", 30: "float8_e5m2", 31: "float8_e4m3fnuz", 32: "float8_e5m2fnuz",
    33: "float8_e8m0fnu", 34: "uint32", 35: "uint64",
}  # fmt: skip
Json = dict[str, Any]

_PROGRAM = re.compile(r"(^|/)(models/[^/]+|serialized_exported_program)\.json$").search
_NUMBERS = {"sym_int_values": "int64", "sym_float_values": "float64", "sym_bool_values": "bool"}
_SOURCES: dict[str, tuple[Kind, str]] = {
    "parameter": ("parameter", "parameter_name"),
    "buffer": ("parameter", "buffer_name"),
    "tensor_constant": ("constant", "tensor_constant_name"),
}
_BRANCHES = ("true", "false")


def read(file: BinaryIO) -> Graph:
    try:
        with zipfile.ZipFile(file) as archive:
            names = sorted(filter(_PROGRAM, archive.namelist()))
            if not names:
                raise BadInput("it holds no exported program. Save the model with torch.export.save.")
            return _build(_load(archive, names[0]), _storages(archive, names[0]), names)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise BadInput(f"the archive is damaged or cut short ({error}).") from error
    except RecursionError as error:
        raise too_deep() from error
    except (AttributeError, LookupError, TypeError, ValueError, RuntimeError, OSError) as error:
        raise BadInput(f"it does not describe a program ({type(error).__name__}: {error}).") from error


def _load(archive: zipfile.ZipFile, name: str) -> Json:
    with archive.open(name) as member:
        text = member.read(MAX_JSON_BYTES + 1)
    if len(text) > MAX_JSON_BYTES:
        raise TooLarge(f"its program is over {MAX_JSON_BYTES >> 20} MB.")
    return dict(json.loads(text))


def _storages(archive: zipfile.ZipFile, program: str) -> dict[str, Hashable]:
    """Where each weight and constant is kept. Tied weights share a place. Older archives do not say."""
    path, places = PurePosixPath(program), dict[str, Hashable]()
    name = str(path.parent.parent / "data" / "weights" / f"{path.stem}_weights_config.json")
    for weight, entry in _load(archive, name)["config"].items() if name in archive.namelist() else ():
        places[weight] = entry["path_name"], str((entry.get("tensor_meta") or {}).get("storage_offset"))
    return places


def _build(program: Json, storages: Mapping[str, Hashable], names: list[str]) -> Graph:
    module = program["graph_module"]
    builder = Builder(PurePosixPath(names[0]).stem, module["graph"])
    if names[1:]:
        builder.warnings.append(f"Only the first program is shown, not {listing(names[1:])}.")
    for body in builder.each_body():
        _add_body(builder, body, {} if body.number else module["signature"])
    _count_tied_once(builder, storages)
    return builder.finish("pt2", {"producer": show(f"pytorch {program.get('torch_version', '')}".strip())})


def _add_body(builder: Builder, body: Body, signature: Json) -> None:
    graph, values = body.content, Values(builder.missing)
    types = {name: _tensor(meta) for name, meta in graph["tensor_values"].items()}
    types |= {name: Tensor(dtype, ()) for key, dtype in _NUMBERS.items() for name in graph.get(key, ())}

    def facts(name: str) -> Facts:
        return Facts((types.get(name, Tensor(NO_TENSOR)),), tensor_names=(name,))

    specs = {
        name: (role, spec)
        for entry in signature.get("input_specs", ())
        for role, spec in entry.items()
        if role in _SOURCES
        for name in [spec["arg"]["name"]]
    }
    inputs = []
    for name in _names(graph["inputs"]):
        role, spec = specs.get(name, ("", {}))
        kind, key = _SOURCES.get(role, ("input", ""))
        edge = values[name] = builder.add_value(body, kind, encodable(spec.get(key, name)), facts(name))
        inputs.append(edge.node)
        if role == "buffer":
            builder.nodes[edge.node].parameters = builder.nodes[edge.node].weight_bytes = 0
    body.take(inputs)

    for index, entry in enumerate(graph["nodes"], builder.make_room(len(graph["nodes"]))):
        made = list(_names(entry["outputs"]))
        builder.nodes.append(_operator(entry, made, [facts(name).outputs[0] for name in made], values, body))
        values.update({name: Edge(index, number) for number, name in enumerate(made)})
        called = [item["arg"]["as_graph"] for item in entry["inputs"] if "as_graph" in item["arg"]]
        for number, inner in enumerate(called):
            is_branch = entry["target"].endswith(".cond") and number < 2
            part = _BRANCHES[number] if is_branch else encodable(inner["name"]) * (len(called) > 1)
            builder.call(index, (index, number), encodable(inner["name"]), inner["graph"], part)

    results = [
        spec["user_output"]["arg"] for spec in signature.get("output_specs", ()) if "user_output" in spec
    ]
    for name in _names(results if signature else graph["outputs"]):
        builder.nodes[builder.add_value(body, "output", name, facts(name)).node].inputs = values.edges([name])


def _operator(entry: Json, made: list[str], types: list[Tensor], values: Values, body: Body) -> Node:
    space, _, op = encodable(entry["target"]).removeprefix("torch.ops.").partition(".")
    op = f"{space}::{op.partition('.')[0]}"
    arguments = {
        show(item["name"]) or f"argument {at}": item["arg"] for at, item in enumerate(entry["inputs"])
    }
    attrs = {name: show(plain) for name, item in arguments.items() if (plain := _plain(item)) is not None}
    metadata = entry.get("metadata", {})
    modules = [part.split(",")[1] for part in metadata.get("nn_module_stack", "").split(";") if "," in part]
    source = frames_of(encodable(metadata.get("stack_trace", "")))
    node = Node(
        encodable(entry.get("name") or next(iter(made), op.partition("::")[2]) or "node"),
        op,
        encodable(scope_of_modules(modules)),
        values.edges(_names(list(arguments.values()))),
        Facts(tuple(types), attrs, source, tuple(made)),
        subgraph=body.number,
    )
    if not made:  # An assertion.
        node.role, node.plumbing = "plumbing", True
    return node


def _names(arguments: Any) -> Iterator[str]:
    """The values that arguments refer to, at any depth."""
    if isinstance(arguments, list):
        for item in arguments:
            yield from _names(item)
    elif isinstance(arguments, dict) and "as_graph" not in arguments:
        if isinstance(name := arguments.get("name", arguments.get("as_name")), str):
            yield encodable(name)
        else:
            yield from _names(list(arguments.values()))


def _plain(argument: Json) -> Any:
    """An argument that is a setting. In a list of sizes, one that is computed reads as `?`."""
    ((kind, value),) = argument.items()
    if kind == "as_scalar_type":
        return DTYPES.get(value, value)
    if kind == "as_device":
        return value["type"]
    if kind == "as_sym_ints":
        return [item.get("as_int", Verbatim("?")) for item in value]
    return None if kind in ("as_none", "as_graph") or any(_names(argument)) else value


def _tensor(meta: Json) -> Tensor:
    def dim(size: Json) -> Dim:
        if "as_int" in size:
            return max(int(size["as_int"]), 0)
        formula = from_sympy(size["as_expr"]["expr_str"])
        return int(formula) if formula and formula.isdecimal() else formula and encodable(formula)

    return Tensor(DTYPES.get(meta["dtype"], ""), tuple(map(dim, meta["sizes"])))


def _count_tied_once(builder: Builder, storages: Mapping[str, Hashable]) -> None:
    """The program lists a tied weight under each of its names, and uses only one of them."""
    used = {edge.node for node in builder.nodes for edge in node.inputs}
    weights = [(index not in used, node) for index, node in enumerate(builder.nodes) if node.parameters]
    types = Counter(node.output(0) for is_idle, node in weights if not is_idle)
    seen: dict[Hashable, str] = {}
    for is_idle, node in sorted(weights, key=lambda weight: weight[0]):
        if node.name in storages:
            first = seen.setdefault((storages[node.name], node.output(0)), node.name)
            if first != node.name:
                builder.notes.append(f"{node.name} is tied to {first}, so it counts once.")
                node.parameters = node.weight_bytes = 0
        elif is_idle and types[node.output(0)]:
            builder.notes.append(f"{node.name} is left out: it is unused, as a tied weight's second name is.")
            node.parameters, node.weight_bytes, node.more_weights = 0, 0, True
