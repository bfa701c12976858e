"""Sort operator types into a few families, each drawn in its own colour. White text is legible on all."""

import re
from collections.abc import Iterable

from mindview.graphs.model import Node

NEUTRAL = "#667085"
DATA = "#0f766e"
WEIGHT = "#5f7a1f"

# The first match wins. A small layer takes the colour of its operator that stands highest here.
FAMILIES = {
    "#a23bb5": r"attention|lstm|^gru|rnn|transformer",
    "#2f66d0": r"conv(?!ert)",
    "#6d4fd1": r"matmul|gemm|^dense|linear$|addmm|^b?mm$|einsum|embedding|fullyconnect|fullconnect",
    "#23824d": r"norm(?!al$)|normalization|^lrn|dropout",
    "#0e7d9b": r"pool|resize|upsampl|interpolat",
    "#c2365a": r"loss|entropy|^apply|^resourceapply|^adam|^sgd",
    "#c4501b": r"relu|elu$|gelu|silu|sigmoid|tanh|softmax|softplus|swish|mish|activation|^erf$|^clip",
    "#96700f": r"^(bias)?add|^sub|^mul(?!ti)|^multiply|div|floormod|^pow|sqrt|^exp$|^log$"
    r"|^neg|^abs|^reduce|mean$|sum$|^square|^(arg)?(max|min)|equal|greater"
    r"|^less|^logical|^(sin|cos|floor|ceil|round|not|and|or|mod)$",
    "#85644f": r"shape|transpose|permute|flatten|squeeze|concat|^cat$|split|slice|gather|scatter|pack$|stack$"
    r"|tile|expand|broadcast|^pad|cast$|^view|^size|^select|^where|nonzero|^trans(data)?$|^range|^fill|^t$",
    "#b83280": r"^(stateless)?(if|while|case)$|^(loop|scan|switch|merge|enter|exit|nextiteration)$"
    r"|call$|^partial",
    DATA: r"dataset|^iterator|getnext|sampler",
}
_PATTERNS = {colour: re.compile(pattern) for colour, pattern in FAMILIES.items()}


def _op_colour(op: str) -> str:
    word = op.rpartition(":")[2].rpartition(".")[2].replace("_", "").lower()
    return next((colour for colour, pattern in _PATTERNS.items() if pattern.search(word)), NEUTRAL)


def node_colour(node: Node) -> str:
    if node.kind == "operator":
        return NEUTRAL if node.plumbing else _op_colour(node.op)
    return DATA if node.kind in ("input", "output") else WEIGHT


def layer_colour(nodes: Iterable[Node]) -> str:
    present = set(map(node_colour, nodes))
    return next((colour for colour in FAMILIES if colour in present), NEUTRAL)
