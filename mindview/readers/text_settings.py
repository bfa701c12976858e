"""Read settings that were logged as text: JSON, a table, or a name and a value on each line."""

import ast
import re
from collections.abc import Iterable

from mindview.readers.settings import (
    MAX_SETTINGS_BYTES,
    TOO_DEEP,
    TOO_LARGE,
    Settings,
    bounded,
    literal,
    plain_json,
)

MAX_PYTHON_CHARS = 100_000

_TAG = re.compile(
    r"(?:.*/)?(?:(?P<model>model_config)|(?:(?:train|training|run|experiment)[_ ])?"
    r"(?:args|arguments|hparams|hyper[-_ ]?param(?:eter)?s|param(?:eter)?s"
    r"|config(?:uration)?|cfg|settings|options))"
    r"(?:/text_summary)?",
    re.IGNORECASE,
)
_FENCE = re.compile(r"^(```\w*|<pre>)|(```|</pre>)$")
_RULE = re.compile(r"[:| ]*-[-:| ]*")
_HEADING = re.compile("value|param|setting|key|arg|option|config", re.IGNORECASE)
_LINE = re.compile(r"(?P<indent>\s*)(?P<name>\w[\w./ -]*)[:=](?P<value>.*)")


def settings_prefix(tag: str) -> str | None:
    """Where the settings in a text of this tag belong: "" for the top level. None if it holds none."""
    match = _TAG.fullmatch(tag)
    return match and ("model" if match["model"] else "")


def settings_from_text(text: str, cells: list[list[str]] | None, prefix: str = "") -> Settings:
    """`cells` are those of a text that was logged as a table. Raises ValueError."""
    if len(text) > MAX_SETTINGS_BYTES:
        raise ValueError(TOO_LARGE)
    if cells and len(cells[0]) == 2:
        return bounded(_pairs(cells), prefix)
    body = _FENCE.sub("", text.strip()).strip()
    try:
        if body.startswith(("{", "Namespace(")):
            return bounded(_object(body), prefix)
    except (RecursionError, MemoryError):
        raise ValueError(TOO_DEEP) from None
    if (table := _table(body.splitlines())) is not None:
        return bounded(table, prefix)
    found = _indented(_FENCE.sub("", text.rstrip()).splitlines())
    if body and not found:
        raise ValueError("it is not JSON, a table, or lines of names and values")
    return bounded(found, prefix)


def _object(text: str) -> object:
    """JSON, or what Python prints for a dict or for parsed arguments."""
    try:
        return plain_json(text)
    except ValueError as error:
        refusal = error
    try:
        tree = ast.parse(text, mode="eval").body if len(text) <= MAX_PYTHON_CHARS else None
    except (SyntaxError, ValueError):
        tree = None
    if not isinstance(tree, ast.Dict | ast.Call):
        raise refusal
    return _printed(tree, top=True)


def _printed(node: ast.expr, *, top: bool = False) -> object:
    match node:
        case ast.Dict(keys, values):
            return {
                str(_printed(key)): _printed(value) for key, value in zip(keys, values, strict=True) if key
            }
        case ast.Call(keywords=keywords) if top:
            return {each.arg: _printed(each.value) for each in keywords}
    try:
        return ast.literal_eval(node)
    except (ValueError, TypeError):
        return ast.unparse(node)


def _table(lines: list[str]) -> dict[str, object] | None:
    """A Markdown table. A bar in a value is kept, as CleanRL does not escape it."""
    rule = next((n for n, line in enumerate(lines) if "|" in line and _RULE.fullmatch(line.strip())), None)
    if not rule:
        return None
    if not _HEADING.search(lines[rule - 1]):  # It is a table of something else, such as results.
        return {}
    rows = (line.strip().removeprefix("|").removesuffix("|").split("|", 1) for line in lines[rule + 1 :])
    return _pairs(row for row in rows if len(row) == 2)


def _pairs(rows: Iterable[list[str]]) -> dict[str, object]:
    return {name.strip(" *`"): _value(value) for name, value in rows if name.strip(" *`")}


def _indented(lines: list[str]) -> dict[str, object]:
    """ML-Agents nests by indentation, as YAML does, but with tabs, which YAML forbids."""
    top: dict[str, object] = {}
    open_groups = [(-1, top)]
    for match in filter(None, map(_LINE.fullmatch, lines)):
        indent, name = len(match["indent"]), match["name"].strip()
        while open_groups[-1][0] >= indent:
            open_groups.pop()
        if match["value"].strip():
            open_groups[-1][1][name] = _value(match["value"])
        else:
            group: dict[str, object] = {}
            open_groups[-1][1][name] = group
            open_groups.append((indent, group))
    return top


def _value(spelling: str) -> object:
    spelling = spelling.strip().strip("`")
    return None if spelling == "None" else literal(spelling)
