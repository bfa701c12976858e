"""Read a request's parameters, refusing what MindInsight refuses with the code that it gives."""

from collections.abc import Collection
from typing import Any

import msgspec
from flask import request

from mindview.queries.folder import Logs, Run, loaded_run
from mindview.web.mindinsight.errors import Code, Refusal

# MindView's kinds of series, by the word that MindInsight appends to their tags.
KINDS = {
    "scalar": "scalar",
    "image": "image",
    "histogram": "histogram",
    "tensor": "tensor",
    "loss_landscape": "landscape",
}


def missing(name: str) -> Refusal:
    return Refusal(Code.MISSING, f"The parameter {name!r} is required.")


def required(name: str) -> str:
    if value := request.args.get(name):
        return value
    raise missing(name)


def integer(name: str, default: int = 0) -> int:
    try:
        return int(request.args.get(name, default))
    except ValueError:
        raise Refusal(Code.WRONG_TYPE, f"The parameter {name!r} must be an integer.") from None


def one_of(name: str, value: str, choices: Collection[str], code: Code = Code.WRONG_VALUE) -> str:
    if value not in choices:
        raise Refusal(code, f"The parameter {name!r} must be one of: {', '.join(choices)}.")
    return value


def page(default_limit: int, max_limit: int) -> slice:
    """`offset` counts pages."""
    if (offset := integer("offset")) < 0:
        raise Refusal(Code.WRONG_VALUE, "The parameter 'offset' cannot be negative.")
    if not 1 <= (limit := integer("limit", default_limit)) <= max_limit:
        raise Refusal(Code.WRONG_VALUE, f"The parameter 'limit' must be from 1 to {max_limit}.")
    return slice(offset * limit, (offset + 1) * limit)


def json_body(code: Code = Code.WRONG_VALUE) -> Any:
    """An empty body is an empty object."""
    try:
        return msgspec.json.decode(request.get_data() or b"{}")
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise Refusal(code, f"The body is not JSON: {error}.") from None


def train_id_of(name: str) -> str:
    return "./" if name == "." else f"./{name}"


def name_of(train_id: str) -> str:
    """Empty, which names no run, for an id of the wrong form."""
    return (train_id[2:] or ".") if train_id.startswith("./") else ""


def find_run(logs: Logs, train_id: str) -> Run | None:
    return loaded_run(logs, name_of(train_id))


def no_job(train_id: str) -> Refusal:
    return Refusal(Code.NO_JOB, f"There is no train job {train_id!r}. Ids look like './folder'.")


def stored_tag(run: Run, tag: str, plugin: str) -> str | None:
    """The tag as logged, if the run has this series."""
    stored, slash, suffix = tag.rpartition("/")
    return stored if slash and suffix == plugin and run.has(stored, KINDS[plugin]) else None
