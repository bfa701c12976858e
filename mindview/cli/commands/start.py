"""`mindview start`: serve in the background, with the flags and exit statuses of `mindinsight start`."""

import json
import sys
from typing import NoReturn

import click

from mindview.cli import EXIT_BAD_INPUT, background
from mindview.cli.commands import serve
from mindview.cli.printing import json_option
from mindview.cli.variables import add_variables, prefer_typed, typed
from mindview.queries.folder import open_sources

EXIT_FAILED = 1
DEBUGGER_FLAGS = (
    "--enable-debugger",
    "--debugger-port",
    "--offline-debugger-mem-limit",
    "--max-offline-debugger-session-num",
    "--max-graph-node-size",
)


def _variables(name: str) -> list[str]:
    return [f"MINDVIEW_{name}", f"MINDINSIGHT_{name}"]


@click.command(
    context_settings={"ignore_unknown_options": True},
    params=[click.Option([flag], hidden=True) for flag in DEBUGGER_FLAGS],
)
@click.option(
    "--summary-base-dir",
    metavar="DIR",
    envvar=_variables("SUMMARY_BASE_DIR"),
    help="The log folder.  [default: the current folder]",
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=background.DEFAULT_PORT,
    show_default=True,
    envvar=_variables("PORT"),
    help="0 is any free port.",
)
@click.option(
    "--workspace", metavar="DIR", envvar=_variables("WORKSPACE"), help="Where to keep the index and notes."
)
@click.option(
    "--reload-interval",
    metavar="SECONDS",
    envvar=_variables("RELOAD_INTERVAL"),
    help="How often to look for new data; 0 reads once.  [default: 3]",
)
@click.option(
    "--url-path-prefix", metavar="/PATH", envvar=_variables("URL_PATH_PREFIX"), help="Serve below this path."
)
@json_option
@click.argument("serve_options", nargs=-1, type=click.UNPROCESSED)
def command(
    summary_base_dir: str | None,
    port: int,
    as_json: bool,
    serve_options: tuple[str, ...],
    **flags: str | None,
) -> None:
    """Serve in the background, until `mindview stop`. Every option of `mindview serve` works here too."""
    arguments = ["--port", str(port), *serve_options]
    for name, value in flags.items():
        flag = f"--{name.replace('_', '-')}"
        if value is not None and flag in DEBUGGER_FLAGS:
            click.echo(f"Note: {flag} has no effect, as MindView has no debugger.", err=True)
        elif value is not None:
            arguments += flag, value

    # Bad usage is refused here, and not by a process that nobody sees.
    with add_variables(serve.command, "serve").make_context("serve", [*arguments]) as context:
        given, sources = context.params, ("logdir", "tb_logdir", "logdir_spec")
        prefer_typed(given, *sources)
        named = any(map(typed, sources))
        host = "" if given["bind_all"] and not typed("host") else given["host"]
    if named and typed("summary_base_dir"):
        raise click.UsageError("Name the log folder once, with --summary-base-dir.")
    logdir = given["logdir"] or given["tb_logdir"] or given["logdir_spec"]
    if not named and (summary_base_dir or not logdir):
        arguments += "--", (logdir := summary_base_dir or ".")
        given["logdir_spec"] = None
    if not (given["tb_logdir"] or given["logdir_spec"]):
        logdir = open_sources(logdir)[""].location

    if other := background.find(port):
        advice = f"To end it, run: mindview stop --port {port}"
        message = f"Port {port} is in use: {other.url} already serves {other.logdir}. {advice}"
        _fail(message, EXIT_BAD_INPUT if other.logdir == logdir else EXIT_FAILED)
    try:
        server, printed = background.start(arguments, host, logdir)
    except background.StartFailed as error:
        _fail(str(error), EXIT_FAILED)

    click.echo(printed, err=True, nl=False)
    if as_json:
        click.echo(json.dumps(server._asdict()))
    else:  # Scripts look for the lines that MindInsight prints.
        click.echo(f"Summary base dir: {click.format_filename(logdir)}\nServer log: {server.log}")
        click.echo(f"Web address: {server.url.removesuffix('/')}\nservice start state: success")


def _fail(message: str, status: int) -> NoReturn:
    click.echo(f"mindview: {message}", err=True)
    sys.exit(status)
