"""`mindview export`: write every scalar point to one file."""

import sys
from collections.abc import Sequence
from pathlib import Path

import click

from mindview.cli import reading
from mindview.cli.printing import json_option, workspace_option
from mindview.cli.saving import save
from mindview.errors import BadInput
from mindview.jsonify import to_json
from mindview.queries.curves.export import FORMATS, Selection
from mindview.queries.folder import Logs


@click.command()
@click.argument("logdir")
@click.option("-o", "--output", required=True, metavar="FILE", help=".csv, .jsonl or .parquet; - is stdout.")
@click.option("--format", type=click.Choice(list(FORMATS)), help="[default: by the file's ending]")
@reading.run_option
@click.option(
    "--tag", "tags", multiple=True, metavar="TAG", help="Only this tag; repeats, and takes * and ?."
)
@click.option("--all-writes", is_flag=True, help="Every write in order, even those that a resume replaced.")
@click.option("--all-lines", is_flag=True, help="Every job and rank of a run, told apart in a column `line`.")
@workspace_option
@json_option
def command(
    logdir: str,
    output: str,
    format: str | None,
    runs: Sequence[str],
    tags: Sequence[str],
    all_writes: bool,
    all_lines: bool,
    workspace: str | None,
    as_json: bool,
) -> None:
    """Write the scalars in LOGDIR to a file with columns run, tag, step, wall_time and value."""
    format = format or ("csv" if output == "-" else Path(output).suffix.lower().removeprefix("."))
    if format not in FORMATS:
        raise BadInput(
            f"Cannot tell the format of {output}. End it in .csv, .jsonl or .parquet, or pass --format."
        )
    with Logs.read(logdir, workspace) as logs:
        reading.print_warnings(logs)
        runs = reading.matching(runs, logs.snapshot().runs, "run")
        tags = reading.matching(tags, reading.scalar_tags(logs, runs), "scalar tag")
        _, write = FORMATS[format]
        chosen = Selection(logs.runs(runs), tags, "writes" if all_writes else "auto", all_lines)
        for notice in chosen.notices():
            click.echo(notice, err=True)
        chunks = write(chosen)
        if output == "-":
            sys.stdout.buffer.writelines(chunks)
            sys.stdout.buffer.flush()
            return
        save(chunks, Path(output))
    if as_json:
        counts = {name: getattr(chosen, name) for name in ("points", "replaced", "in_other_lines")}
        click.echo(to_json({"file": output, "format": format, "series": len(chosen.lines), **counts}))
    else:
        click.echo(f"Wrote {chosen.points:,} points of {len(chosen.lines):,} series to {output}.")
