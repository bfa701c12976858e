"""`mindview compare`: two trainings side by side."""

import click

from mindview.cli import reading
from mindview.cli.columns import print_columns, spelt
from mindview.cli.printing import json_option, workspace_option
from mindview.jsonify import to_json
from mindview.queries.folder import Logs
from mindview.queries.runs.compare import Comparison, MetricPair, compare
from mindview.wording import plural, printable


@click.command()
@click.argument("logdir")
@click.argument("a")
@click.argument("b")
@workspace_option
@json_option
def command(logdir: str, a: str, b: str, workspace: str | None, as_json: bool) -> None:
    """Show how two trainings in LOGDIR differ. A and B are names, labels or folders."""
    with Logs.read(logdir, workspace) as logs:
        found = compare(logs, a, b)
        reading.print_warnings(logs)
    if as_json:
        click.echo(to_json(found))
    else:
        _show(found)


def _show(found: Comparison) -> None:
    for letter, each in ("A", found.a), ("B", found.b):
        step = "" if each.last_step is None else f" at step {each.last_step:,}"
        click.echo(f"{letter}: {click.style(printable(each.label), bold=True)}, {each.state}{step}")
    click.echo()
    if found.settings:
        rows = [
            (spelt(each.name, 60), *(spelt(_exact(value)) for value in (each.a, each.b)))
            for each in found.settings
        ]
        print_columns(list(zip(("Setting", "A", "B"), *rows, strict=True)))
    click.echo(f"Equal in both: {plural(found.same_settings, 'setting')}.\n")
    if found.metrics:
        heading = "Metric", "", "A", "B", "B - A", "Part at step"
        print_columns(list(zip(heading, *map(_metric, found.metrics), strict=True)), to_the_left=(0, 1))
        click.echo()
    if parts := found.parts_at:
        how = "differ from their first shared step," if parts.at_once else "part at step"
        click.echo(f"The curves {how} {parts.step:,}, in {printable(parts.tag)}.")
    elif any(each.shared_steps for each in found.metrics):
        click.echo("The curves do not part, beyond their noise.")
    else:
        click.echo("No curve of theirs shares a step.")


def _exact(value: object) -> object:
    """Two settings that differ must not be rounded to one."""
    return repr(value) if isinstance(value, float) else value


def _metric(pair: MetricPair) -> tuple[str, ...]:
    which = pair.goal or "last"
    a, b = (getattr(each, which, None) for each in (pair.a, pair.b))
    gap = "-" if a is None or b is None else f"{b - a:+.4g}"
    return spelt(pair.tag, 60), which, spelt(a), spelt(b), gap, spelt(pair.parts_at)
