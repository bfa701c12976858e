"""`mindview index`: build the index ahead of time."""

import click
from rich.console import Console
from rich.progress import DownloadColumn, Progress

from mindview.cli.printing import json_option, workspace_option
from mindview.cli.reading import print_warnings
from mindview.jsonify import to_json
from mindview.queries.folder import Logs, Workspace, build_index, open_sources
from mindview.queries.runs.status import describe, status
from mindview.wording import printable


@click.command()
@click.argument("logdir")
@workspace_option
@click.option(
    "--scheduler",
    metavar="ADDRESS",
    envvar="MINDVIEW_SCHEDULER",
    help="Spread the runs over this Dask cluster.",
)
@json_option
def command(logdir: str, workspace: str | None, scheduler: str | None, as_json: bool) -> None:
    """Index LOGDIR ahead of time, so that it opens at once."""
    console = Console(stderr=True)
    columns = *Progress.get_default_columns(), DownloadColumn()
    with Logs(open_sources(logdir), Workspace.at(workspace)) as logs:
        with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
            task = bar.add_task("Indexing", total=None)
            result = build_index(
                logs, scheduler, lambda done, total: bar.update(task, completed=done, total=total or None)
            )
        print_warnings(logs)
        where = f"{result.index_bytes / 2**20:,.1f} MB in {result.index}"
        summary = f"Indexed {describe(status(logs))} in {result.seconds:.1f} s: {where}"
        click.echo(to_json(result) if as_json else printable(summary))
