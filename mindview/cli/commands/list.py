"""`mindview list`: one row for each training."""

import shutil
import sys
import time
from collections.abc import Sequence

import click

from mindview.cli import reading
from mindview.cli.columns import GAP, STATE_COLOURS, print_columns, spelt, width_of
from mindview.cli.printing import json_option, workspace_option
from mindview.jsonify import to_json
from mindview.queries.folder import Logs
from mindview.queries.runs.listing import Brief, brief, listing
from mindview.queries.runs.trainings import TrainingSummary
from mindview.wording import duration, plural

MAX_SETTINGS = 8
MAX_LABEL_CHARS = 60
MAX_SETTING_CHARS = 24


@click.command()
@click.argument("logdir")
@click.option("--filter", default="", metavar="EXPR", help="Such as 'lr < 1e-3 and state == \"finished\"'.")
@click.option(
    "--sort", default="", metavar="COLUMN", help="Such as 'min(val_loss)'. A leading - reverses it."
)
@click.option("--column", multiple=True, help="Show this too, such as 'at(val_acc, min(val_loss))'; repeats.")
@workspace_option
@json_option
def command(
    logdir: str, filter: str, sort: str, column: Sequence[str], workspace: str | None, as_json: bool
) -> None:
    """List the trainings in LOGDIR, with their state, the settings that differ and their best result."""
    with Logs.read(logdir, workspace) as logs:
        found = listing(logs, filter, sort) if as_json else brief(logs, filter, sort, column)
        reading.print_warnings(logs)
    if isinstance(found, Brief):
        _show(found, logdir)
    else:
        click.echo(to_json(found))


def _show(found: Brief, logdir: str) -> None:
    rows = found.trainings
    if not rows:
        click.echo(
            f"None of {plural(found.total, 'training')} passes the filter."
            if found.total
            else f"There are no trainings in {logdir}."
        )
        return
    front = [
        ["Training", *(spelt(row.label, MAX_LABEL_CHARS) for row in rows)],
        ["State", *(click.style(_state(row), fg=STATE_COLOURS[row.state]) for row in rows)],
        ["Step", *(spelt(row.last_step) for row in rows)],
        ["Last point", *(f"{duration(time.time() - row.updated)} ago" for row in rows)],
    ]
    results = [[spelt(_heading(*column), 80), *map(spelt, cells)] for column, cells in found.columns.items()]
    room = shutil.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize
    room -= sum(width_of(column) + len(GAP) for column in front + results)
    settings = []
    for name in found.settings[:MAX_SETTINGS]:
        column = [spelt(name), *(spelt(row.hparams.get(name), MAX_SETTING_CHARS) for row in rows)]
        if (room := room - width_of(column) - len(GAP)) >= -len(GAP):
            settings.append(column)
    print_columns(front + settings + results, to_the_left=(0, 1))
    count = (
        plural(found.total, "training")
        if len(rows) == found.total
        else f"{len(rows):,} of {found.total:,} trainings"
    )
    more = len(found.settings) - len(settings)
    click.echo(
        f"\n{count}."
        + (f" Not shown: {plural(more, 'more setting')}; see --column and --json." if more else "")
    )


def _heading(source: str, name: str) -> str:
    if source in ("hparam", "run", "at"):
        return name
    return "at step" if source.endswith("_step") else f"{source}({name})"


def _state(row: TrainingSummary) -> str:
    if row.state == "finished" or row.progress is None:
        return row.state
    left = "" if row.seconds_left is None else f", {duration(row.seconds_left)} left"
    return f"{row.state} {min(row.progress, 0.99):.0%}{left}"
