"""`mindview check`: say what went wrong, for people and for scripts."""

from collections.abc import Sequence
from itertools import groupby

import click

from mindview.cli import reading
from mindview.cli.printing import json_option, workspace_option
from mindview.errors import BadInput
from mindview.jsonify import to_json
from mindview.queries.curves.export import set_aside_notice
from mindview.queries.findings.events import events_of
from mindview.queries.findings.findings import FindingList, findings_now
from mindview.queries.folder import Logs
from mindview.wording import plural, printable

EXIT_FINDINGS = 1


@click.command()
@click.argument("logdir")
@reading.run_option
@click.option("--train-tag", multiple=True, metavar="TAG", help="A training loss, in place of the guess.")
@click.option("--val-tag", multiple=True, metavar="TAG", help="A validation loss, in place of the guess.")
@workspace_option
@json_option
def command(
    logdir: str,
    runs: Sequence[str],
    train_tag: Sequence[str],
    val_tag: Sequence[str],
    workspace: str | None,
    as_json: bool,
) -> None:
    """Find what went wrong in the trainings in LOGDIR. The exit status is 1 if anything did."""
    with Logs.read(logdir, workspace) as logs:
        reading.print_warnings(logs)
        runs = reading.matching(runs, logs.snapshot().runs, "run")
        losses = (
            reading.matching(patterns, reading.scalar_tags(logs, runs), "scalar tag")
            for patterns in (train_tag, val_tag)
        )
        result = findings_now(logs, runs, *losses)
    if not result.checked:
        raise BadInput(f"There is no run with scalars to check in {logdir}.")
    click.echo(to_json(result) if as_json else _report(result))
    if result.findings:
        raise click.exceptions.Exit(EXIT_FINDINGS)


def _report(result: FindingList) -> str:
    lines, faulty, events = [], 0, events_of(result.findings)
    for run, own in groupby(events, key=lambda event: event.first.run):
        faulty += 1
        lines.append(click.style(printable(run), bold=True))
        for event in own:
            kind = click.style(f"{event.first.kind:<11}", fg="red")
            lines.append(f"  {kind} {printable(event.message)}")
        lines.append("")
    for run, count in result.set_aside.items():
        lines.append(printable(f"{run}: {set_aside_notice(count)}"))
    runs = plural(result.checked, "run")
    if faulty:
        lines.append(f"{plural(len(events), 'finding')} in {faulty:,} of {runs}.")
    else:
        lines.append(f"No findings in {runs}.")
    if not result.training_tags:
        lines.append(
            "No tag looks like a loss that should fall. Name one with --train-tag to check its trend."
        )
    return "\n".join(lines)
