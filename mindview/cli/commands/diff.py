"""`mindview diff`: what differs between two model graphs."""

import click

from mindview.cli.commands.graph import read_graph
from mindview.cli.printing import json_option
from mindview.jsonify import to_json
from mindview.queries.graphs.files import Diff, Difference
from mindview.wording import printable

EXIT_DIFFERENT = 1


@click.command()
@click.argument("before")
@click.argument("after")
@click.option("--exit-code", is_flag=True, help="Exit with status 1 if the graphs differ.")
@json_option
def command(before: str, after: str, exit_code: bool, as_json: bool) -> None:
    """List the nodes that were added, removed and changed between the graphs in two files.

    Nodes are matched by structure, so renumbered names are no difference.
    """
    old = read_graph(before)
    diff = read_graph(after).changes_since(old)
    click.echo(to_json(diff) if as_json else _report(diff))
    if exit_code and (diff.added or diff.removed or diff.changed):
        raise click.exceptions.Exit(EXIT_DIFFERENT)


def _report(diff: Diff) -> str:
    lines = []
    for sign, colour, ops in ("-", "red", diff.removed_ops), ("+", "green", diff.added_ops):
        lines += [click.style(printable(f"{sign} {name}  ({op})"), fg=colour) for name, op in ops.items()]
    for change in diff.changes:
        was = "" if change.name == change.name_before else f", was {change.name_before}"
        lines.append(click.style(printable(f"~ {change.name}  ({change.op}{was})"), fg="yellow"))
        lines += [printable(f"    {_describe(difference)}") for difference in change.differences]
    counts = f"{len(diff.added):,} added, {len(diff.removed):,} removed, {len(diff.changed):,} changed"
    summary = f"\n{counts}, {diff.unchanged:,} the same." if lines else "The graphs are the same."
    if renamed := len(diff.renamed):
        summary += f" {renamed:,} {'node has' if renamed == 1 else 'nodes have'} another name."
    left_out = f"Not compared: {'; '.join(diff.not_compared)}." if diff.not_compared else ""
    return "\n".join([*lines, summary, *filter(None, map(printable, (diff.summary, left_out)))])


def _describe(difference: Difference) -> str:
    subject = difference.key if difference.what == "inputs" else f"{difference.what} {difference.key}".strip()
    was, now = ("(none)" if side is None else side for side in (difference.before, difference.after))
    return f"{subject}: {was} -> {now}"
