"""The flags of every command that runs a server: where it listens, and who may do what."""

import functools
from collections.abc import Sequence
from typing import Any
from urllib.parse import urlsplit

import click

from mindview.cli.tensorboard_flags import Callback, Port
from mindview.cli.variables import prefer_typed


def _token(_: click.Context, __: click.Parameter, token: str | None) -> str | None:
    if token is not None and not token.strip():  # As from --token "$UNSET", which must not open the server.
        raise click.BadParameter("it is empty.")
    return token and token.strip()


def _host_patterns(_: click.Context, __: click.Parameter, texts: Sequence[str]) -> tuple[str, ...]:
    """Only the name counts, so a pasted address or a port does no harm."""
    given = " ".join(texts).replace(",", " ").split()
    try:
        names = [urlsplit(each if "//" in each else f"//{each}").hostname or each for each in given]
    except ValueError as error:
        raise click.BadParameter(f"{error}.") from None
    return tuple(name.removesuffix(".") for name in names)


_OPTIONS = (
    click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on."),
    click.option("--port", type=Port(0, 65535), help="8080 or the next free one, unless given. 0 is any."),
    click.option("--url-path-prefix", "--path_prefix", default="", metavar="/PATH", help="Serve below this."),
    click.option("--token", callback=_token, help="Ask for this token. Beyond loopback one is generated."),
    click.option("--no-auth", is_flag=True, help="Ask for no token, even beyond loopback."),
    click.option(
        "--allowed-host",
        "allowed_hosts",
        multiple=True,
        metavar="NAME",
        callback=_host_patterns,
        help="Also answer to this Host header; repeats, and takes *.",
    ),
    click.option("--read-only", is_flag=True, help="Refuse changes to notes and saved views."),
    click.option("--allow-framing", is_flag=True, help="Let other sites show the page in a frame."),
    click.option(
        "--log-level",
        type=click.Choice(["debug", "info", "warning", "error"], case_sensitive=False),
        default="warning",
        show_default=True,
        help="info adds a line for each request.",
    ),
)


def server_flags(callback: Callback) -> Callback:
    """Add the flags to a command, whose callback gets them as keywords of `serve`."""

    @functools.wraps(callback)
    def checked(**options: Any) -> None:
        prefer_typed(options, "token", "no_auth")
        if options["token"] and options["no_auth"]:
            raise click.UsageError("Give --token or --no-auth, not both.")
        callback(**options)

    return functools.reduce(lambda command, add: add(command), reversed(_OPTIONS), checked)
