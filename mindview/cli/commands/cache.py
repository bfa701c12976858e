"""`mindview cache`: show or prune MindView's index, or an Ascend operator cache."""

import click

from mindview.cli.printing import json_option, warn, workspace_option
from mindview.jsonify import to_json
from mindview.queries.caches import MB, NO_CAP, Outcome, examine_cache
from mindview.wording import printable


@click.command()
@click.argument("action", type=click.Choice(["show", "prune"]))
@click.argument("folder", metavar="[DIR]", required=False)
@click.option(
    "--yes", is_flag=True, allow_from_autoenv=False, help="Really remove. Without it, prune only lists."
)
@workspace_option
@json_option
def command(action: str, folder: str | None, yes: bool, workspace: str | None, as_json: bool) -> None:
    """Show a cache's size and limits, or prune it.

    DIR is a MindView workspace, or Ascend's kernel_cache folder or its parent.
    The default is MindView's index.
    """
    outcome = examine_cache(folder, workspace, prune=action == "prune", dry_run=not yes)
    for warning in outcome.warnings:
        warn(warning)
    if as_json:
        click.echo(to_json(outcome))
    else:
        for line in _state(outcome) + (_pruning(outcome) if action == "prune" else []):
            click.echo(printable(line))


def _megabytes(size: int) -> str:
    return f"{size / MB:,.1f} MB"


def _state(outcome: Outcome) -> list[str]:
    cap = "none" if outcome.max_mb == NO_CAP else f"{outcome.max_mb:,} MB"
    chips = outcome.parts if outcome.kind != "index" else {}
    return [
        f"{outcome.kind.capitalize()} in {outcome.folder}",
        f"  Cap:  {cap}{' for each chip' if len(chips) > 1 else ''} (from {outcome.origins['max_mb']})",
        f"  Keep: {outcome.remain_ratio}% of the cap (from {outcome.origins['remain_ratio']})",
        f"  Used: {_megabytes(outcome.used_bytes)}",
        *(f"    {chip}: {_megabytes(size)}" for chip, size in chips.items()),
    ]


def _pruning(outcome: Outcome) -> list[str]:
    freed = _megabytes(outcome.freed_bytes)
    if not outcome.removed:
        return ["Nothing to remove.", *outcome.notes]
    if outcome.dry_run:
        heading, closing = "Would remove:", f"That would free {freed}. Add --yes to do it."
    else:
        heading, closing = "Removed:", f"Freed {freed}."
    return [heading, *(f"  {path}" for path in outcome.removed), closing, *outcome.notes]
