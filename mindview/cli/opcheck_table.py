"""Show an operator check in the terminal."""

import shutil
import sys
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, zip_longest

import click
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from mindview.queries.opcheck.batch import FirstFailure, OpcheckReport, OperatorResult, OutputMetrics
from mindview.wording import printable

MAX_EXPLAINED = 20  # For each verdict. The saved report explains every operator.
MAX_TEXT_WIDTH = 110
COLOURS = {"fail": "red", "unreadable": "magenta", "unsupported": "yellow", "pass": "green"}

Column = tuple[str, Callable[[OutputMetrics], str]]
ALWAYS: list[Column] = [
    (
        "Error/allowed",
        lambda found: f"{found.error_ratio:,.2f}" if found.error_ratio < 1e6 else f"{found.error_ratio:.1e}",
    ),
    ("Rel. pass %", lambda found: f"{found.rel_pass_rate:.2f}"),
    ("NaN", lambda found: f"{found.nan_count:,}"),
    ("Inf", lambda found: f"{found.inf_count:,}"),
]
ON_REQUEST: dict[str, list[Column]] = {
    "abs": [
        ("Abs. pass %", lambda found: f"{found.abs_pass_rate:.2f}"),
        ("Max abs. error", lambda found: f"{found.max_abs_error:.3g}"),
    ],
    "cos_sim": [("Cosine", lambda found: f"{found.cosine_similarity:.8f}")],
    "kl": [("KL", lambda found: f"{found.kl_divergence:.3g}")],
}


def with_progress(results: Iterable[OperatorResult], total: int) -> Iterator[OperatorResult]:
    if not sys.stderr.isatty():
        yield from results
        return
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
        yield from progress.track(results, total, description="Checking operators")


def show(report: OpcheckReport, metrics: Sequence[str], *, passes: bool) -> None:
    several = len({(op.device, op.token) for op in report}) > 1
    shown = [verdict for verdict in COLOURS if report.counts[verdict] and (passes or verdict != "pass")]
    if shown:
        _table(lambda: _rows(report, shown, metrics, several), verdict_column=2 + several)
    for verdict in shown:
        noted = (op for op in report if op.verdict == verdict and (verdict != "pass" or _is_remarkable(op)))
        for op in islice(noted, MAX_EXPLAINED):
            title = click.style(_title(op, several), bold=True)
            click.echo(f"\n{click.style(verdict, fg=COLOURS[verdict])} {title}")
            # The last piece of advice for a pass is the same for all, and the summary gives it.
            for text in op.reason, *(op.advice[:-1] if op.scale_aware_verdict == "pass" else op.advice):
                _paragraph(text, "  ")
        if more := sum(1 for _ in noted):
            click.echo(f"\nThe saved report explains {more:,} more with the verdict {verdict}.")
    _summary(report, several)


def _rows(
    report: OpcheckReport, verdicts: Sequence[str], metrics: Sequence[str], several: bool
) -> Iterator[list[str]]:
    """The header first."""
    columns = ALWAYS + [column for name, added in ON_REQUEST.items() if name in metrics for column in added]
    custom, official = report.custom_metrics(), report.standard == "msit"
    labels = ["Id", "Operator", "Verdict", "Scale-aware" if official else "msit rule"]
    yield ["Device/token"] * several + [*labels, *(title for title, _ in columns), *custom]
    for op in report:
        for number, output in enumerate(op.outputs or [None]) if op.verdict in verdicts else ():
            other = output and (output.passed if official else output.msit_passed)
            row = [f"{op.device}/{op.token}"] * several + [op.id, printable(op.name), op.verdict]
            if number:
                row = [""] * (several + 1) + [f"  output {number}", ""]
            row.append("-" if not output else "pass" if other else "fail")
            row += [text(output.metrics) if output and output.metrics else "-" for _, text in columns]
            yield row + [printable(output.custom[name]) if output else "-" for name in custom]


def _table(rows: Callable[[], Iterator[list[str]]], verdict_column: int) -> None:
    """Padded by hand: an id must never be cut to fit, and a dump can have a hundred thousand rows."""
    widths: list[int] = []
    for row in rows():
        widths = [max(pair) for pair in zip_longest(widths, map(len, row), fillvalue=0)]
    for line, row in enumerate(rows()):
        cells = [
            cell.ljust(width) if place <= verdict_column + 1 else cell.rjust(width)
            for place, (cell, width) in enumerate(zip(row, widths, strict=True))
        ]
        if colour := COLOURS.get(row[verdict_column]):
            cells[verdict_column] = click.style(cells[verdict_column], fg=colour)
        click.secho("  ".join(cells), bold=line == 0 or None)


def _summary(report: OpcheckReport, several: bool) -> None:
    counts = ", ".join(f"{count:,} {verdict}" for verdict, count in report.counts.items() if count)
    click.echo(f"\n{sum(report.counts.values()):,} checked by the {report.standard} rule: {counts}.")
    if report.counts["pass"]:
        _paragraph(
            "An operator that passes is right for its inputs, so any error in its output comes from them: "
            "look before it, or try a wider dtype."
        )
    if report.first_failure:
        click.secho(
            f"First failing operator in execution order: {_title(report.first_failure, several)}", bold=True
        )


def _is_remarkable(op: OperatorResult) -> bool:
    return len(op.advice) > 1 or op.scale_aware_verdict != op.msit_verdict


def _title(op: OperatorResult | FirstFailure, several: bool) -> str:
    return printable(f"{op.id} {op.name}") + f" (device {op.device}, token {op.token})" * several


def _paragraph(text: str, indent: str = "") -> None:
    """Wrapped only for a terminal, so that a log keeps each sentence on one line."""
    lines = [printable(text)]
    if sys.stdout.isatty():
        width = min(shutil.get_terminal_size().columns, MAX_TEXT_WIDTH) - len(indent)
        lines = textwrap.wrap(lines[0], max(width, 20), break_long_words=False, break_on_hyphens=False)
    click.echo("\n".join(indent + line for line in lines))
