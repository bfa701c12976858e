"""`mindview stop`: end the server that `mindview start` began."""

import json
import sys

import click

from mindview.cli import background
from mindview.cli.printing import json_option

EXIT_NO_SERVER = 1


@click.command()
@click.option(
    "--port",
    type=click.IntRange(1, 65535),
    default=background.DEFAULT_PORT,
    show_default=True,
    envvar=["MINDVIEW_PORT", "MINDINSIGHT_PORT"],
    help="The server's port.",
)
@click.option("--workspace", hidden=True, expose_value=False)  # So that one set of flags suits both commands.
@json_option
def command(port: int, as_json: bool) -> None:
    """Stop the server that `mindview start` began on a port. No other process is ever ended."""
    if server := background.find(port):
        background.stop(server)
    if as_json:
        click.echo(json.dumps({"port": port, "stopped": bool(server), "pid": server and server.pid}))
    elif server:
        click.echo(f"Stopped the server on port {port}.")
    if not server:
        click.echo(f"mindview: No server from `mindview start` is running on port {port}.", err=True)
        sys.exit(EXIT_NO_SERVER)
