"""What the commands that read logs without a server share."""

from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase

import click

from mindview.cli.printing import warn
from mindview.errors import NotFound
from mindview.queries.folder import Logs
from mindview.queries.runs.status import status, warning_line, why_no_runs

run_option = click.option(
    "--run", "runs", multiple=True, metavar="NAME", help="Only this run; repeats, and takes * and ?."
)


def matching(patterns: Sequence[str], names: Iterable[str], what: str) -> list[str]:
    """The names that the patterns choose. No patterns give none, which queries take to mean all."""
    known, chosen = dict.fromkeys(names), []
    for pattern in patterns:
        found = [pattern] if pattern in known else [name for name in known if fnmatchcase(name, pattern)]
        if not found:
            raise NotFound(f"There is no {what} named {pattern!r}.")
        chosen += found
    return list(dict.fromkeys(chosen))


def scalar_tags(logs: Logs, runs: Sequence[str]) -> Iterable[str]:
    return (tag for run in logs.runs(runs) for tag in run.tags("scalar"))


def print_warnings(logs: Logs) -> None:
    now = status(logs)
    for problem in now.warnings:
        warn(warning_line(problem))
    if not now.runs:
        click.echo(why_no_runs(now), err=True)
