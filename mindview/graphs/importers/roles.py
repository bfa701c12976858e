"""Tell the model's own layers from plumbing, the backward pass and the optimizer."""

import re
from collections.abc import Sequence

from mindview.graphs.model import Node, Role

PLUMBING_OPS = frozenset({
    "Load", "UpdateState", "Depend", "MakeTuple", "MakeList", "TupleGetItem", "ListGetItem", "Return",
    "Identity", "IdentityN", "NoOp", "ReadVariableOp", "VarIsInitializedOp",
    "prim::Constant", "prim::GetAttr", "prim::ListConstruct", "prim::ListUnpack", "prim::TupleConstruct",
    "prim::TupleUnpack", "prim::NumToTensor", "aten::Int", "aten::ScalarImplicit", "aten::alias",
})  # fmt: skip

_OPTIMIZERS = "Adam|Nadam|Adagrad|Adadelta|AdaMax|Ftrl|GradientDescent|Momentum|RMSProp|RMSprop|SGD|Lamb"
_OPTIMIZER_OP = re.compile(rf"(Resource)?(Sparse)?Apply\w*({_OPTIMIZERS})|(Adam|AdamWeightDecay|SGD)$").match
_SCOPE_ROLES: tuple[tuple[Role, re.Pattern[str]], ...] = (
    ("gradient", re.compile(r"(^|/)(Gradients|gradients|gradient_tape)(_\d+)?(/|$)")),
    (
        "optimizer",
        re.compile(rf"(^|/)(optimizer(-[^/]*)?|{_OPTIMIZERS}|AdamW|adam|adamw|rmsprop)(_\d+)?(/|$)"),
    ),
    ("plumbing", re.compile(r"(^|/)Initializer(/|$)|^save(_\d+)?(/|$)")),
)
# One quick test rules out nearly every scope.
_HINT = re.compile(rf"radient|optimizer|Initializer|save|adam|rmsprop|{_OPTIMIZERS}").search
_PREFERENCE: dict[Role, int] = {"model": 0, "gradient": 1, "optimizer": 2, "plumbing": 3}


def role_of_scope(scope: str) -> Role | None:
    if not _HINT(scope):
        return None
    return next((role for role, pattern in _SCOPE_ROLES if pattern.search(scope)), None)


def role_of_op(op: str) -> Role | None:
    return "plumbing" if op in PLUMBING_OPS else "optimizer" if _OPTIMIZER_OP(op) else None


def place_sources(nodes: Sequence[Node], sources: Sequence[int]) -> None:
    """Move these weights and constants beside their first real user, so that a layer holds its weights."""
    if not sources:
        return
    carries = {index: index for index in sources}  # A source, or plumbing that passes it on.
    homes: dict[int, Node] = {}
    for index, node in enumerate(nodes):
        for position, edge in enumerate(node.inputs):
            if (source := carries.get(edge.node)) is None:
                continue
            if node.plumbing and not position and node.op != "UpdateState":
                carries.setdefault(index, source)
            home = homes.get(source)
            if node.subgraph == nodes[source].subgraph and (home is None or _rank(node) < _rank(home)):
                homes[source] = node
    for source, home in homes.items():
        nodes[source].scope = home.scope
        if home.role in ("gradient", "optimizer"):
            nodes[source].role = home.role


def _rank(user: Node) -> tuple[bool, int]:
    return user.plumbing, _PREFERENCE[user.role]
