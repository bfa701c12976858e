"""Read the modules and the stack traces that PyTorch's exporters keep with each node."""

import re
from collections.abc import Iterable
from itertools import pairwise

from mindview.graphs.importers.readable import MAX_SOURCE_CHARACTERS

_FRAME = re.compile(r'File "(.*?)", line (\d+), in .*(?:\n +(?!File ")(.*))?')


def scope_of_modules(modules: Iterable[str]) -> str:
    """`layers.0` and `layers.0.attn` give `layers.0/attn`."""
    paths = ["", *filter(None, modules)]
    return "/".join(path.removeprefix(f"{parent}.") for parent, path in pairwise(paths))


def frames_of(trace: str) -> str:
    trace = trace[:MAX_SOURCE_CHARACTERS].strip()
    return "\n".join(f"{path}:{line}  {code}".strip() for path, line, code in _FRAME.findall(trace)) or trace
