"""Answers that are not JSON, and references to them."""

from collections.abc import Iterator, Mapping

from msgspec import Struct


class Download(Struct, frozen=True):
    """Bytes that are sent as they are. With a file name, browsers save them."""

    body: bytes | Iterator[bytes]
    content_type: str
    filename: str | None = None
    headers: Mapping[str, str] = {}


class Link:
    """A route of the API with its parameters. In an answer it becomes a path from the server's root."""

    __slots__ = "params", "route"

    def __init__(self, route: str, params: Mapping[str, object]) -> None:
        self.route, self.params = route, params
