"""Serve a typed query as a route: its signature says what is valid, and its result how to answer."""

import functools
import inspect
import pkgutil
import typing
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from importlib import import_module
from typing import Annotated, Any, Literal
from urllib.parse import quote, urlencode

import google_crc32c
import msgspec
import msgspec.inspect
from flask import Response, g, request
from werkzeug.exceptions import MethodNotAllowed

from mindview.errors import BadInput, NotFound
from mindview.jsonify import to_json_body
from mindview.queries.download import Download, Link
from mindview.queries.folder import Logs
from mindview.web import routes

API_ROOT = "/api/v1"

By = Annotated[
    Literal["run", "training"],
    msgspec.Meta(description="With `training`, each run stands for the whole training that it is part of."),
]


class Route:
    """Parameters come from the query string for GET, and otherwise from a JSON or form body as well."""

    def __init__(
        self,
        path: str,
        query: Callable[..., object],
        methods: Sequence[str] = ("GET",),
        by_training: bool | None = None,
    ) -> None:
        """`by_training` adds the parameter `by`. By default, every query that takes `run` has it."""
        self.path, self.query, self.methods = path, query, methods
        self.by_training = (
            "run" in inspect.signature(query).parameters if by_training is None else by_training
        )

    @functools.cached_property
    def parameters(self) -> type[msgspec.Struct]:
        hints = typing.get_type_hints(self.query, include_extras=True)
        fields = [
            (name, hints[name])
            if parameter.default is parameter.empty
            else (name, hints[name], parameter.default)
            for name, parameter in list(inspect.signature(self.query).parameters.items())[1:]
        ]
        fields += [("by", By, "run")] if self.by_training else []
        name = f"{self.path} {self.methods[0]} parameters".replace("/", " ").replace("-", " ").title()
        return msgspec.defstruct(name.replace(" ", ""), fields, kw_only=True)

    @functools.cached_property
    def _repeating(self) -> set[str]:
        def repeats(kind: msgspec.inspect.Type) -> bool:
            if isinstance(kind, msgspec.inspect.Metadata):
                return repeats(kind.type)
            if isinstance(kind, msgspec.inspect.UnionType):
                return any(map(repeats, kind.types))
            return isinstance(kind, msgspec.inspect.CollectionType | msgspec.inspect.TupleType)

        fields = msgspec.structs.fields(self.parameters)
        return {field.name for field in fields if repeats(msgspec.inspect.type_info(field.type))}

    def answer(self, logs: Logs) -> Response:
        given: dict[str, Any] = {
            name: values if name in self._repeating else values[-1] for name, values in request.values.lists()
        }
        try:
            if request.method not in ("GET", "HEAD") and (body := request.get_data()):
                given |= msgspec.json.decode(body, type=dict[str, Any])
            given |= {name: [given[name]] for name in self._repeating if isinstance(given.get(name), str)}
            arguments = msgspec.convert(given, self.parameters, strict=False)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise BadInput(f"Bad parameters: {str(error).replace('`$.', '`')}.", "bad_parameter") from error
        values = msgspec.structs.asdict(arguments)
        if values.pop("by", None) == "training":
            from mindview.queries.runs.trainings import by_training

            logs, g.link_params = by_training(logs), {"by": "training"}
        return respond(self.query(logs, **values))


def _route_tables(first: str = "") -> Iterator[list[Route]]:
    """Each module is imported only when reached, so that a request pays for its own alone."""
    for module in sorted(pkgutil.iter_modules(routes.__path__), key=lambda module: module.name != first):
        yield import_module(f"{routes.__name__}.{module.name}").ROUTES


def all_routes() -> list[Route]:
    return [route for table in _route_tables() for route in table]


@functools.lru_cache(maxsize=256)
def find_route(path: str, method: str) -> Route:
    allowed: list[str] = []
    subject = path.split("/")[1]
    for table in _route_tables(routes.HOMES.get(subject, subject)):
        for route in table:
            if route.path == path:
                if method.replace("HEAD", "GET") in route.methods:
                    return route
                allowed += route.methods
    if allowed:
        raise MethodNotAllowed(allowed)
    raise NotFound(f"There is no route {API_ROOT}{path}. {API_ROOT}/openapi.json lists them.")


def respond(result: object) -> Response:
    """JSON or a download, with an ETag from its content where that is at hand."""
    if not isinstance(result, Download):
        result = Download(to_json_body(result, _link_to_path), "application/json")
    response = Response(result.body, headers=dict(result.headers), content_type=result.content_type)
    if result.filename:
        plain = unicodedata.normalize("NFKD", result.filename).encode("ascii", "ignore").decode()
        names = {
            "filename": "".join(filter(str.isprintable, plain)),
            "filename*": f"UTF-8''{quote(result.filename, '')}",
        }
        response.headers.set("Content-Disposition", "attachment", **names)
    response.cache_control.no_cache = True
    if isinstance(result.body, bytes) and request.method in ("GET", "HEAD"):
        # Weak, as it holds for every compression of the body.
        response.set_etag(f"{len(result.body):x}-{google_crc32c.value(result.body):x}", weak=True)
        ranges = result.content_type.startswith("audio/")  # Players need them to seek.
        response.make_conditional(request, accept_ranges=ranges, complete_length=len(result.body))
    return response


def _link_to_path(value: object) -> str:
    if not isinstance(value, Link):
        raise NotImplementedError(f"Cannot write {type(value)} as JSON.")
    params = {**value.params, **g.get("link_params", {})}
    return f"{quote(request.script_root)}{API_ROOT}{value.route}?{urlencode(params, doseq=True)}"
