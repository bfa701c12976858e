"""`mindview serve`: the dashboard and the REST API."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import click
from msgspec.structs import replace

from mindview.cli.server_flags import server_flags
from mindview.cli.tensorboard_flags import tensorboard_flags
from mindview.queries.folder import COMPILED, Location, Logs, open_after_fork
from mindview.queries.runs.status import describe, status, why_no_runs
from mindview.version import __version__
from mindview.web.settings import Settings, normalise_prefix
from mindview.wording import plural

DEFAULT_PORT = 8080
TOKEN_BYTES = 24


def serve(
    logdir: Location | Mapping[str, Location],
    *,
    host: str = "127.0.0.1",
    port: int | None = None,
    default_port: int = DEFAULT_PORT,
    workspace: Location | None = None,
    reload_interval: float = 3,
    url_path_prefix: str = "",
    token: str | None = None,
    no_auth: bool = False,
    allowed_hosts: Sequence[str] = (),
    read_only: bool = False,
    allow_framing: bool = False,
    log_level: str = "warning",
    window_title: str = "",
    follow_symlinks: bool = True,
    may_be_missing: bool = False,
    on_start: Callable[[], None] | None = None,
) -> None:
    """Serve until stopped, then raise SystemExit. `on_start` runs after the fork, so it may start threads."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # Until gunicorn takes over.
    title = click.format_filename(window_title) or "MindView"
    open_folder = open_after_fork(
        logdir, workspace, title, follow_symlinks=follow_symlinks, may_be_missing=may_be_missing
    )
    from mindview.web.server import Server, address_of, is_exposed, listen  # The search has begun meanwhile.

    settings = Settings(
        host=host,
        port=default_port if port is None else port,
        port_is_default=port is None,
        prefix=normalise_prefix(url_path_prefix),
        reload_seconds=reload_interval,
        allowed_hosts=tuple(allowed_hosts),
        read_only=read_only,
        allow_framing=allow_framing,
        log_level=log_level,
    )
    listener = listen(settings)
    exposed = is_exposed(listener)
    generated = os.urandom(TOKEN_BYTES).hex() if exposed and not token and not no_auth else ""
    settings = replace(settings, exposed=exposed, token=token or generated)
    # A token that the user chose is never printed: it outlives this server, and logs are kept.
    link = address_of(listener, settings) + (generated and f"?token={generated}")
    click.echo(f"MindView {__version__} at {link} (Ctrl-C to stop)")
    if generated:
        click.echo(
            "Other machines can reach this server, so it asks for the token in that link. "
            "Choose one with --token, or let anyone in with --no-auth."
        )
    if not COMPILED:
        click.echo(
            "The C scanner is not built, so the slower Python reader is used. "
            "To build it, install Python's headers (python3-dev) and reinstall MindView."
        )

    def open_logs() -> Logs:
        logs = open_folder()
        if on_start:
            on_start()
        if sys.stderr.isatty():
            threading.Thread(target=_show_progress, args=(logs,), daemon=True).start()
        return logs

    Server(listener, settings, open_logs).run()


def _show_progress(logs: Logs) -> None:
    started = time.monotonic()
    while (now := status(logs)).loading:
        click.echo(
            f"\r\x1b[KLoading: {now.loaded:,} of {now.runs:,} runs, {now.points:,} points", err=True, nl=False
        )
        time.sleep(0.1)
    if now.runs:
        summary = f"Loaded {describe(now)} in {time.monotonic() - started:.1f} s."
    elif files := logs.snapshot().files:
        summary = f"Found {plural(len(files), 'profiler trace')}, and no other log."
    else:
        summary = f"{why_no_runs(now)}\nRuns show as soon as they appear."
    if now.warnings:
        summary += f" Warnings: {len(now.warnings):,}, listed on the page."
    click.echo(f"\r\x1b[K{summary}", err=True)


@click.command()
@click.argument("logdir", required=False)
@click.option("--workspace", metavar="DIR", help="Where to keep the index and what you save.")
@click.option(
    "--reload-interval",
    "--reload_interval",
    type=click.FloatRange(0, 86400),
    default=3,
    show_default=True,
    metavar="SECONDS",
    help="How often to look for new data; 0 reads once.",
)
@click.option("--window-title", "--window_title", default="", metavar="TEXT", help="The title of the page.")
@click.option(
    "--follow-symlinks/--no-follow-symlinks", default=True, help="Whether to follow links in LOGDIR."
)
@server_flags
@tensorboard_flags
def command(**options: Any) -> None:
    """Serve the dashboard for LOGDIR: a folder, or one log, model or profiler trace.

    LOGDIR can also be given as MINDVIEW_LOGDIR.
    """
    serve(**options)
