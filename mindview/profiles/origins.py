"""Say what each operator and kernel worked on and where it came from: shapes, module and source line."""

import re
import sys
from collections.abc import Iterable

import msgspec
import numpy as np

from mindview.profiles.columns import Columns, numbering
from mindview.profiles.links import launching_operators
from mindview.profiles.model import Array, Role, Trace
from mindview.profiles.nesting import inherit, innermost

MODULE_PREFIX = "nn.Module: "
_FRAME = re.compile(r"(.+\.py)\(\d+\): ")
_LIBRARY = re.compile(
    r"(?:^|/)(?:torch|torch_npu|mindspore)/|/lib/python[\d.]+/(?!site-packages|dist-packages)"
)


def attribute(trace: Trace, columns: Columns, kind: Array, shape: Array) -> None:
    """Fill in the trace's `shape`, `module` and `source`."""
    shapes, modules, sources = numbering(""), numbering(""), numbering("")

    def numbers(numbered: dict[str, int], texts: Iterable[str]) -> Array:
        return np.array([numbered[text] for text in texts], np.int32)

    trace.shape = numbers(shapes, map(_shapes, columns.shapes))[shape]
    trace.module = numbers(modules, (module for *_, module in columns.kinds))[kind]
    trace.source = numbers(sources, (_own_line(stack) for *_, stack, _ in columns.kinds))[kind]

    labels = trace.legend.labels
    module_of_label = numbers(modules, (_module(each.name, each.role) for each in labels))
    lines = (each.name if each.role is Role.PYTHON and _is_own_code(each.name) else "" for each in labels)
    source_of_label = numbers(sources, lines)
    if len(modules) > 1:
        trace.module = _spread(trace, trace.module, module_of_label)
    if len(sources) > 1:
        trace.source = _spread(trace, trace.source, source_of_label)
    if len(shapes) + len(modules) + len(sources) > 3:
        work, operators = launching_operators(trace)
        for column in trace.shape, trace.module, trace.source:
            column[work] = np.where(column[work], column[work], column[operators])
    trace.legend.texts.update(shape=list(shapes), module=list(modules), source=list(sources))


def _spread(trace: Trace, recorded: Array, of_label: Array) -> Array:
    """Hand values down from Python calls to the operators in them, and on to those operators' backward."""
    values = np.where(recorded, recorded, of_label[trace.label])
    called, lanes = inherit(values, trace.parent), trace.legend.lanes
    is_python = [trace.role(lane.first) is Role.PYTHON for lane in lanes]
    for main, python, wanted in zip(lanes, lanes[1:], is_python[1:], strict=False):
        if wanted and main.thread == python.thread:
            part = slice(main.first, main.end)
            calls = innermost(
                trace.start, trace.end, trace.parent, python.first, python.end, trace.start[part]
            )
            called[part] = np.where((values[part] == 0) & (calls >= 0), called[calls], called[part])
    is_operator = np.zeros(len(values), bool)
    is_operator[trace.having(Role.OPERATOR)] = True
    backward = is_operator[trace.link_from] & is_operator[trace.link_to]
    forward = np.zeros_like(values)
    forward[trace.link_to[backward]] = called[trace.link_from[backward]]
    forward = inherit(forward, trace.parent)
    return np.where(forward, forward, called)


def _shapes(recorded: bytes) -> str:
    """As PyTorch prints them, such as `[[32, 128], []]`. Ascend writes `32,128;` for that."""
    text = recorded.decode(errors="replace")
    if text.startswith('"'):
        try:
            text = str([f"[{each}]" for each in msgspec.json.decode(text).split(";")]).replace("'", "")
        except msgspec.DecodeError:
            return ""
    text = re.sub(r"\s|\\[rn]", "", text).replace(",", ", ")
    return "" if text == "[]" else text


def _module(name: str, role: Role) -> str:
    if role is Role.PYTHON:
        return name.removeprefix(MODULE_PREFIX) if name.startswith(MODULE_PREFIX) else ""
    # MindSpore names an operator by the path of its cell.
    return name.rpartition("/")[0] if name.startswith(("Default/", "Gradients/")) else ""


def _own_line(stack: str) -> str:
    return next(filter(_is_own_code, map(str.strip, stack.split(";"))), "")


def _is_own_code(frame: str) -> bool:
    """Whether a frame, such as `train.py(12): main`, is outside the framework and Python's library."""
    match = _FRAME.match(frame)
    if not match or _LIBRARY.search(match[1]):
        return False
    return re.split(r"[/.]", match[1])[0] not in sys.stdlib_module_names
