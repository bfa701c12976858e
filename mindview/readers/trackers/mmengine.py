"""MMEngine: `vis_data/scalars.json`, and `vis_data/config.py`, which is parsed and never run."""

import ast
from collections.abc import Iterator

from mindview.readers.log_format import Batch, LogFile, Reader
from mindview.readers.records import Facts
from mindview.readers.settings import TOO_DEEP, bounded
from mindview.readers.trackers.tables import TableReader

MAX_CONFIG_BYTES = 256 << 10


class MMEngine(TableReader):
    step_name = "step"


def _data(node: ast.expr) -> object:
    """Literals and `dict(...)` as their values, and any other code as its text."""
    match node:
        case ast.Call(ast.Name("dict"), [], keywords):
            return {keyword.arg or "**": _data(keyword.value) for keyword in keywords}
        case ast.List(items) | ast.Tuple(items):
            return [_data(item) for item in items]
    try:
        return ast.literal_eval(node)
    except (ValueError, TypeError):
        return ast.unparse(node)


class Config(Reader):
    changes = "rewritten"

    def read(self, file: LogFile) -> Iterator[Batch]:
        if file.listed.size > MAX_CONFIG_BYTES:
            raise ValueError(f"it is larger than {MAX_CONFIG_BYTES >> 10} KB")
        settings = {}
        try:
            for statement in ast.parse(file.read(0, file.listed.size)).body:
                match statement:
                    case ast.Assign([ast.Name(name)], value):
                        settings[name] = _data(value)
        except SyntaxError as error:
            raise ValueError(f"line {error.lineno} is not Python") from None
        except (RecursionError, MemoryError):
            raise ValueError(TOO_DEEP) from None
        yield Batch(file.listed.size, facts=Facts(settings=bounded(settings)))
