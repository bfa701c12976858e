"""`mindview report`: write one HTML file about the trainings."""

from collections.abc import Sequence
from pathlib import Path

import click

from mindview.cli import reading
from mindview.cli.printing import json_option, workspace_option
from mindview.cli.saving import save
from mindview.jsonify import to_json
from mindview.queries.folder import Logs
from mindview.queries.report.report import write_report
from mindview.queries.runs.trainings import by_training
from mindview.wording import plural, printable


@click.command()
@click.argument("logdir")
@click.option("-o", "--output", required=True, metavar="FILE.html", help="Where to write it.")
@reading.run_option
@click.option(
    "--tag", "tags", multiple=True, metavar="TAG", help="Draw this tag; repeats, and takes * and ?."
)
@workspace_option
@json_option
def command(
    logdir: str, output: str, runs: Sequence[str], tags: Sequence[str], workspace: str | None, as_json: bool
) -> None:
    """Write the table, settings, findings, notes and charts of the trainings in LOGDIR to one HTML file."""
    with Logs.read(logdir, workspace) as logs:
        reading.print_warnings(logs)
        view = by_training(logs)
        runs = reading.matching(runs, [*view.snapshot().runs, *logs.snapshot().runs], "run")
        html, trainings, charts, findings = write_report(
            logs, runs, reading.matching(tags, reading.scalar_tags(view, runs), "scalar tag")
        )
    save([html], Path(output))
    if as_json:
        counts = {"trainings": trainings, "charts": charts, "findings": findings, "bytes": len(html)}
        click.echo(to_json({"file": output, **counts}))
    else:
        parts = plural(trainings, "training"), plural(findings, "finding"), plural(charts, "chart")
        click.echo(printable("Wrote {}, {} and {} to {}.".format(*parts, output)))
