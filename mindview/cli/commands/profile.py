"""`mindview profile`: say where the time of a traced training goes."""

import sys
import threading
from collections.abc import Iterator, Sequence

import click

from mindview.cli.columns import aligned
from mindview.cli.printing import json_option, warn, workspace_option
from mindview.jsonify import to_json
from mindview.queries.folder import Logs
from mindview.queries.profiles.files import trace_files
from mindview.queries.profiles.reading import Progress, progress_of
from mindview.queries.profiles.report import (
    ProfileReport,
    Read,
    TraceReport,
    open_traces,
    read,
    report_of,
)
from mindview.wording import microseconds, plural, printable, without_middle

BAR_AFTER_SECONDS = 0.3
NAME_WIDTH, NAME_START = 64, 40  # MindSpore's names differ at the end, and C++'s at the start.


@click.command()
@click.argument("path")
@click.option("--against", metavar="PATH", help="An earlier trace or folder: list what has grown since.")
@click.option("--top", default=10, type=click.IntRange(1), show_default=True, help="Rows of each table.")
@workspace_option
@json_option
def command(path: str, against: str | None, top: int, workspace: str | None, as_json: bool) -> None:
    """Say where the time goes in the profiler trace PATH, or in all traces in that folder."""
    report = report_of(_read(path, workspace), _read(against, workspace) if against else None)
    for warning in report.warnings:
        warn(warning)
    click.echo(to_json(report) if as_json else "\n".join(_lines(report, top, bool(against))))


def _read(path: str, workspace: str | None) -> Read:
    with open_traces(path, workspace) as logs:
        for problem in logs.snapshot().warnings:
            warn(problem.message)
        done = threading.Event()
        bar = threading.Thread(target=_show_progress, args=(logs, done))
        bar.start()
        try:
            return read(logs)
        finally:
            done.set()
            bar.join()


def _show_progress(logs: Logs, done: threading.Event) -> None:
    if not sys.stderr.isatty() or done.wait(BAR_AFTER_SECONDS):
        return
    names = list(trace_files(logs))
    with click.progressbar(None, length=100, label="Reading", file=sys.stderr, item_show_func=_note) as bar:
        while not done.wait(0.1):
            now = progress_of(logs, names)
            bar.update(max(0, 99 * now.done_bytes // (now.total_bytes or 1) - bar.pos), now)
        bar.update(100 - bar.pos)


def _note(now: Progress | None) -> str | None:
    return "waiting for the writer" if now and now.state == "writing" else None


def _lines(report: ProfileReport, top: int, compared: bool) -> Iterator[str]:
    for trace in report.profiles:
        yield from _trace(trace, top)
        if not compared or trace is not report.profiles[-1]:
            yield ""
    if compared:
        rows = [
            (
                each.name,
                *map(microseconds, (each.before_us, each.after_us)),
                "+" * (each.change_us > 0) + microseconds(each.change_us),
            )
            for each in report.changes
        ]
        title = "Self time " + ("per step" if report.per_step else "in the whole trace")
        yield from _table((title, "Before", "After", "Change"), rows, top)
        yield ""
    for finding in report.findings:
        yield f"{click.style(finding.kind, fg='red')}  {printable(finding.message)}\n  {finding.remedy}"
        where = f"from {microseconds(finding.start_us)} to {microseconds(finding.end_us)}"
        yield click.style(printable(f"  See {finding.trace}, {where}."), dim=True)
    if not report.findings:
        yield "No findings."


def _trace(trace: TraceReport, top: int) -> Iterator[str]:
    rank = "" if trace.rank is None else f"rank {trace.rank}, "
    yield f"{click.style(printable(trace.name), bold=True)}: {rank}{plural(trace.spans, 'span')}"
    steps = [
        (
            step.name,
            *map(
                microseconds, (step.us, step.compute_us, step.communication_us, step.loading_us, step.idle_us)
            ),
        )
        for step in ([trace.whole] if len(trace.steps) != 1 else []) + trace.steps
    ]
    yield from _table(("Step", "Time", "Compute", "Communication", "Data loading", "Idle"), steps, top + 1)
    if device := trace.device:
        times = map(
            microseconds, (device.compute_us, device.communication_us, device.overlap_us, device.idle_us)
        )
        yield "\n  Device: compute {}, communication {}, overlap {}, idle {}".format(*times)
    rows = [
        (row.name, f"{row.count:,}", microseconds(row.total_us), microseconds(row.self_us))
        for row in trace.operators
    ]
    yield from _table(("Operator", "Count", "Total", "Self"), rows, top)
    kernels = [(row.name, f"{row.count:,}", microseconds(row.total_us)) for row in trace.kernels]
    yield from _table(("Kernel", "Count", "Total"), kernels, top)


def _table(head: Sequence[str], rows: Sequence[Sequence[str]], top: int) -> Iterator[str]:
    if not rows:
        return
    shown = [(without_middle(printable(name), NAME_WIDTH, NAME_START), *cells) for name, *cells in rows[:top]]
    heading, *lines = (f"  {line}" for line in aligned(zip(head, *shown, strict=True)))
    yield from ("", click.style(heading, dim=True), *lines)
    if len(rows) > top:
        yield f"  and {len(rows) - top:,} more"
