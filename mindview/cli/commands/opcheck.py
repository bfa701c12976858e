"""`mindview opcheck`: find the operator that lost precision. It takes the flags of `msit llm opcheck`."""

import os
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import get_args

import click

from mindview.cli import opcheck_table
from mindview.cli.printing import json_option
from mindview.errors import BadInput
from mindview.queries.opcheck import batch
from mindview.queries.opcheck.batch import OpcheckReport, Standard

EXIT_FAILURES = 1
FORCED_DTYPES = {"keep_origin_dtype": None, "force_fp16": "float16", "force_fp32": "float32"}
LOG_LEVELS = ("debug", "info", "warning", "error", "fatal", "critical")
METRICS = ("abs", "kl", "cos_sim")
LIST_FLAGS = ("-metric", "--precision-metric", "-alg", "--custom-algorithms")


class SpacedLists(click.Command):
    """Reads `-metric abs kl` as `-metric abs -metric kl`, since click has no options of varying length."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        repeated: list[str] = []
        flag = None
        for argument in args:
            if argument.startswith("-"):
                flag = argument if argument in LIST_FLAGS else None
            elif flag and repeated[-1] != flag:
                repeated.append(flag)
            repeated.append(argument)
        return super().parse_args(ctx, repeated)


def _refuse(_: click.Context, option: click.Parameter, given: bool) -> None:
    if given:
        raise BadInput(
            f"{option.opts[0]} runs operators again on an Ascend accelerator, which MindView does not use. "
            "Leave it out to check the dumped outputs, or run msit llm opcheck on that machine."
        )


_needs_accelerator = partial(
    click.option,
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_refuse,
    help="Refused: it needs an accelerator.",
)


def _split(_: click.Context, __: click.Parameter, texts: Sequence[str]) -> list[str]:
    return [part.strip() for text in texts for part in text.split(",") if part.strip()]


@click.command(cls=SpacedLists)
@click.option(
    "-i",
    "--input",
    "dump",
    required=True,
    metavar="DIR",
    help="Any folder of a dump, such as DUMP/tensors/0_1234/3.",
)
@click.option(
    "-o",
    "--output",
    metavar="DIR",
    help="Where to save CSV, XLSX and JSON. Default: the current folder, or nowhere with --json.",
)
@click.option(
    "-ids",
    "--operation-ids",
    "ids",
    multiple=True,
    callback=_split,
    metavar="ID,...",
    help="Only these operators and those inside them, such as 50_2.",
)
@click.option(
    "-opname",
    "--operation-name",
    "names",
    multiple=True,
    callback=_split,
    metavar="NAME,...",
    help="Only operators whose name contains one of these, in any case.",
)
@click.option(
    "-metric",
    "--precision-metric",
    "metrics",
    multiple=True,
    type=click.Choice(METRICS),
    help="More columns for the table; takes several.",
)
@click.option(
    "--standard",
    type=click.Choice(get_args(Standard)),
    default="scale-aware",
    show_default=True,
    help="The rule that decides. Both are always reported.",
)
@click.option(
    "--leniency",
    type=click.FloatRange(0, 1e6, min_open=True),
    default=1.0,
    metavar="FACTOR",
    help="Multiplies the error that the scale-aware rule allows.",
)
@click.option("--references", multiple=True, metavar="FILE.py", help="A file with references of your own.")
@click.option(
    "-alg",
    "--custom-algorithms",
    "algorithms",
    multiple=True,
    metavar="FILE.py:FUNCTION",
    help="Metrics of your own; takes several.",
)
@click.option(
    "-pmode",
    "--precision-mode",
    type=click.Choice([*FORCED_DTYPES]),
    default="keep_origin_dtype",
    help="Cast floating-point inputs and outputs first.",
)
@click.option(
    "-j",
    "--jobs",
    type=click.IntRange(1, 64),
    metavar="N",
    help="Operators to check at once. Default: one for each core, up to 8.",
)
@click.option(
    "-l",
    "--log-level",
    type=click.Choice(LOG_LEVELS, case_sensitive=False),
    default="info",
    metavar="LEVEL",
    help="From warning up, there is no progress bar and passes are not listed.",
)
@click.option("-device", "--device-id", type=int, expose_value=False, help="Ignored: the CPU does the work.")
@_needs_accelerator("-rerun", "--atb-rerun")
@_needs_accelerator("-opt", "--optimization-identify")
@json_option
def command(
    dump: str,
    output: str | None,
    ids: Sequence[str],
    names: Sequence[str],
    metrics: Sequence[str],
    standard: Standard,
    leniency: float,
    references: Sequence[str],
    algorithms: Sequence[str],
    precision_mode: str,
    jobs: int | None,
    log_level: str,
    as_json: bool,
) -> None:
    """Recompute each operator of an ATB dump from its own inputs. The exit status is 1 if one fails."""
    total, results = batch.check_dump(
        dump, ids, names, references, algorithms, FORCED_DTYPES[precision_mode], leniency, jobs
    )
    folder = None if as_json and output is None else _writable(output or ".")
    quiet = LOG_LEVELS.index(log_level) > LOG_LEVELS.index("info")
    with batch.spooled(results if quiet else opcheck_table.with_progress(results, total)) as kept:
        found = OpcheckReport(kept, standard)
        if as_json:
            batch.write_json(found, sys.stdout.buffer)
        else:
            opcheck_table.show(found, metrics, passes=not quiet)
        if folder:
            click.echo(f"Saved {', '.join(map(str, batch.save(found, folder)))}", err=as_json)
    if found.first_failure:
        raise click.exceptions.Exit(EXIT_FAILURES)


def _writable(output: str) -> Path:
    folder = Path(os.path.expanduser(output))
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        cause = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
        raise BadInput(f"Cannot save the report in {output}: {cause}.") from error
    if not os.access(folder, os.W_OK | os.X_OK):
        raise BadInput(f"Cannot save the report in {output}: permission denied. Name another folder with -o.")
    return folder
