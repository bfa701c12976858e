"""Read `--input-shape`, and apply it to a graph's inputs."""

import re
from collections.abc import Iterable, Mapping

from mindview.errors import BadInput
from mindview.graphs.model import Dim, Graph, Node, Tensor, TensorOf
from mindview.graphs.sizes import evaluate

Sizes = tuple[int | None, ...]  # None leaves a dimension open.

_SIZE = re.compile(r"[0-9]{1,18}|(?P<open>-1|\?|[0-9]{1,18}~(-1|[0-9]{1,18}))")
# A comma or a space also ends an entry, where the next one starts with a name.
_BETWEEN_ENTRIES = re.compile(r"[;\n]|(?<=[0-9\])?])[,\s]+(?=[^\W\d][^,;:=\s]*\s*[:=])")
_ENTRY = re.compile(r"(?s)(.+)[:=]\s*[\[(]?([^:=\[\]()]*)[\])]?").fullmatch
_NAMES_IN_AN_ERROR = 10


def parse_input_shapes(texts: Iterable[str]) -> dict[str, Sizes]:
    """Read a compiler's syntax, `a:1,3,224,224;b:;c:-1,8`, or `batch=1`. A range, `1~10`, stays open."""
    shapes: dict[str, Sizes] = {}
    for entry in filter(None, (part.strip() for text in texts for part in _BETWEEN_ENTRIES.split(text))):
        name, listed = match.groups() if (match := _ENTRY(entry)) else ("", "")
        parts = re.split("[,x×]", listed.strip().removesuffix(",")) if listed.strip() else []
        matches = [_SIZE.fullmatch(size.strip()) for size in parts]
        if not (name := name.strip()) or not all(matches):
            hint = "Write it as name:1,128 for an input, or as name=8 for a named size."
            raise BadInput(f"Cannot read the input shape {entry[:100]!r}. {hint}", "bad_shape")
        sizes = tuple(None if match["open"] else int(match[0]) for match in matches if match)
        if shapes.setdefault(name, sizes) != sizes:
            raise BadInput(f"{name[:100]!r} is given twice, with different sizes.", "bad_shape")
    return shapes


def top_inputs(graph: Graph) -> dict[int, Node]:
    return {
        index: node for index, node in enumerate(graph.nodes) if node.kind == "input" and not node.subgraph
    }


def open_sizes(graph: Graph, tensor_of: TensorOf) -> list[str]:
    """The names of the sizes that the inputs leave open."""
    dims = (dim for index in top_inputs(graph) for dim in tensor_of(index, 0).shape or ())
    return list(dict.fromkeys(dim for dim in dims if isinstance(dim, str)))


def fix_inputs(graph: Graph, shapes: Mapping[str, Sizes]) -> tuple[dict[int, Tensor], dict[str, int]]:
    """The new type of each input that changes, and the size that each named dimension now has."""
    if not shapes:
        return {}, {}
    inputs, names = top_inputs(graph), open_sizes(graph, graph.tensor)
    indices = {
        alias: at for at, node in inputs.items() for alias in (node.label, node.name, f"{node.name}:0")
    }
    indices |= {node.port_name: index for index, node in inputs.items()}
    fixed: dict[int, Tensor] = {}
    given: dict[str, tuple[int, str]] = {}

    def fix_name(name: str, size: int, where: str) -> None:
        earlier, there = given.setdefault(name, (size, where))
        if earlier != size:
            raise BadInput(
                f"The size {name!r} cannot be both {earlier} {there} and {size} {where}.", "bad_shape"
            )

    for name, sizes in shapes.items():
        if name in indices:
            tensor = inputs[indices[name]].output(0)
            fixed[indices[name]] = _fixed(name, tensor, sizes)
            for axis, (dim, size) in enumerate(zip(tensor.shape or (), sizes, strict=False)):
                if isinstance(dim, str) and size is not None:
                    fix_name(dim, size, f"in dimension {axis} of {name!r}")
        elif name not in names:
            known = ", ".join(repr(node.port_name) for node in list(inputs.values())[:_NAMES_IN_AN_ERROR])
            known += f", and the sizes {', '.join(map(repr, names[:_NAMES_IN_AN_ERROR]))}" if names else ""
            raise BadInput(
                f"The graph has no input named {name[:100]!r}. It has {known or 'none'}.", "bad_shape"
            )
        elif len(sizes) != 1 or sizes[0] == 0:
            raise BadInput(f"The size {name!r} takes one number, of at least 1.", "bad_shape")
        elif sizes[0] is not None:
            fix_name(name, sizes[0], "by its name")
    symbols = {name: size for name, (size, _) in given.items()}
    for formula in list(given):
        others = {name: size for name, size in symbols.items() if name != formula}
        if (size := evaluate(formula, others)) is not None:
            fix_name(formula, size, "by the other sizes")
    types = {index: substitute(fixed.get(index, node.output(0)), symbols) for index, node in inputs.items()}
    return {index: tensor for index, tensor in types.items() if tensor != inputs[index].output(0)}, symbols


def _fixed(name: str, tensor: Tensor, sizes: Sizes) -> Tensor:
    dims = (None,) * len(sizes) if tensor.shape is None else tensor.shape
    if len(dims) != len(sizes):
        problem = f"has {len(dims)} dimensions, {tensor.shape_text}, not {len(sizes)}"
        raise BadInput(f"The input {name!r} {problem}.", "bad_shape")
    for axis, (dim, size) in enumerate(zip(dims, sizes, strict=True)):
        if isinstance(dim, int) and size not in (dim, None):
            problem = f"is {tensor.shape_text}, so dimension {axis} cannot be {size}"
            raise BadInput(f"The input {name!r} {problem}.", "bad_shape")
        if size == 0 != dim:
            which = f"Dimension {axis}{f' ({dim})' if dim else ''} of the input {name!r}"
            raise BadInput(f"{which} cannot be 0. A size is at least 1.", "bad_shape")
    return Tensor(
        tensor.dtype, tuple(dim if size is None else size for dim, size in zip(dims, sizes, strict=True))
    )


def substitute(tensor: Tensor, symbols: Mapping[str, int]) -> Tensor:
    def fixed(dim: Dim) -> Dim:
        size = evaluate(dim, symbols) if isinstance(dim, str) else None
        return dim if size is None else size

    return Tensor(tensor.dtype, tuple(map(fixed, tensor.shape))) if tensor.shape else tensor
