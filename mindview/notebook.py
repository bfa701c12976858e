"""The `%mindview` magic: start a server, or reuse one, and show its dashboard in the notebook."""

import atexit
import html
import inspect
import os
import re
import secrets
import shlex
import signal
import subprocess
import sys
import tempfile
import threading
from typing import Any
from urllib.parse import urlsplit

import click

DEFAULT_HEIGHT_PX = 800
STOP_SECONDS = 10

_COLAB_PROXY = """const proxy = await google.colab.kernel.proxyPort(Number(url.port), {cache: true});
frame.src = link.href = new URL(url.pathname + url.search, proxy);"""
_NOTEBOOK_HOST = "if (onWeb) { url.hostname = location.hostname; frame.src = link.href = url; }"
_LOOPBACK_HINT = """if (onWeb && !["localhost", "127.0.0.1", "[::1]"].includes(location.hostname))
hint.textContent = "· This kernel seems to be on another machine. If the frame stays empty, add --bind_all, "
+ "or set MINDVIEW_NOTEBOOK_URL=/proxy/{port}/ for jupyter-server-proxy.";"""


class _Server:
    """`mindview serve` in a process that ends when this one does, however it does."""

    def __init__(self, arguments: tuple[str, ...]) -> None:
        variables = {"MINDVIEW_ALLOW_FRAMING": "1", **os.environ}
        token = ""
        if _proxy_template() or _in_colab():
            # The proxy passes on a host name that we cannot know, so a token stands in for that check.
            variables.setdefault("MINDVIEW_ALLOWED_HOST", "*")
            if not _chooses_access(arguments):
                token = variables["MINDVIEW_TOKEN"] = secrets.token_hex()
        with tempfile.TemporaryFile("w+") as errors:
            # In a session of its own, it survives the interrupt that stops a cell.
            self.process = subprocess.Popen(
                [sys.executable, "-m", __name__, "serve", "--port", "0", *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                text=True,
                env=variables,
                start_new_session=True,
            )
            address = re.search(r"http://\S+", self.process.stdout.readline() if self.process.stdout else "")
            if not address:
                self.stop()
                errors.seek(0)
                raise click.UsageError(
                    errors.read().strip().removeprefix("mindview: ") or "The server stopped."
                )
        self.url = address[0] + (token and f"?token={token}")

    def stop(self) -> None:
        self.process.communicate(timeout=STOP_SECONDS)  # This closes its standard input.


_servers: dict[tuple[str, ...], _Server] = {}


@atexit.register
def stop_servers() -> None:
    while _servers:
        _servers.popitem()[1].stop()


@click.command(context_settings={"ignore_unknown_options": True}, add_help_option=False)
@click.option("--height", type=click.IntRange(100), default=DEFAULT_HEIGHT_PX)
@click.option("--stop", is_flag=True)
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def _show(height: int, stop: bool, arguments: tuple[str, ...]) -> dict[str, str] | None:
    if stop:
        stop_servers()
        return None
    if {"-h", "--help"}.intersection(arguments):
        return {"text/plain": inspect.getdoc(mindview) or ""}
    if not arguments:
        raise click.UsageError("Name a folder of logs: %mindview LOGDIR")
    arguments = tuple(map(os.path.expanduser, arguments))
    key = tuple(os.path.realpath(each) if os.path.exists(each) else each for each in arguments[:1])
    key += arguments[1:]
    if key not in _servers or _servers[key].process.poll() is not None:
        _servers[key] = _Server(arguments)
    url = _servers[key].url
    return {"text/html": _frame(url, height), "text/plain": f"MindView at {url}"}


def _frame(url: str, height: int) -> str:
    """The address as the kernel sees it, which a script replaces by what the browser can reach."""
    parts, name = urlsplit(url), f"mindview-{secrets.token_hex(8)}"
    script = _LOOPBACK_HINT if parts.hostname in ("127.0.0.1", "localhost", "::1") else _NOTEBOOK_HOST
    if template := _proxy_template():
        address = template.replace("{port}", str(parts.port)).replace("%PORT%", str(parts.port))
        url, script = address + (f"?{parts.query}" if parts.query else ""), ""
    elif _in_colab():
        script = _COLAB_PROXY
    url = html.escape(url)
    return f"""<div id="{name}"><iframe src="{url}" title="MindView" width="100%" height="{height}"
style="border: 0" allow="clipboard-write"></iframe>
<a href="{url}" target="_blank">Open MindView in a new tab</a> <span></span></div><script>(async () => {{
const [frame, link, hint] = document.getElementById("{name}").children, url = new URL(link.href);
const onWeb = location.protocol.startsWith("http");
{script}
}})()</script>"""


def _in_colab() -> bool:
    return "google.colab" in sys.modules


def _chooses_access(arguments: tuple[str, ...]) -> bool:
    flags = {argument.partition("=")[0] for argument in arguments}
    variables = map(os.environ.get, ("MINDVIEW_TOKEN", "MINDVIEW_NO_AUTH"))
    return bool(flags & {"--token", "--no-auth"}) or any(variables)


def _proxy_template() -> str | None:
    """A kernel on another machine is reached through a proxy, such as jupyter-server-proxy."""
    hub = os.environ.get("JUPYTERHUB_SERVICE_PREFIX")
    chosen = os.environ.get("MINDVIEW_NOTEBOOK_URL") or os.environ.get("TENSORBOARD_PROXY_URL")
    return chosen or (hub and f"{hub}proxy/{{port}}/")


def mindview(line: str) -> None:
    """Show the MindView dashboard.

    %mindview LOGDIR [--height PIXELS] [options of `mindview serve`]
    %mindview --stop
    """
    from IPython.core.error import UsageError
    from IPython.display import display

    try:
        page = _show.main(shlex.split(line), prog_name="%mindview", standalone_mode=False)
    except (click.UsageError, ValueError) as error:
        raise UsageError(str(error)) from None
    if page:
        display(page, raw=True)  # type: ignore[no-untyped-call]


def load_ipython_extension(ipython: Any) -> None:
    """Called by `%load_ext mindview`."""
    ipython.register_magic_function(mindview, "line")


def _serve_until_input_closes() -> None:
    from mindview.cli import main

    def watch() -> None:
        os.read(sys.stdin.fileno(), 1)
        os.kill(os.getpid(), signal.SIGTERM)

    threading.Thread(target=watch, daemon=True).start()
    main()


if __name__ == "__main__":
    _serve_until_input_closes()
