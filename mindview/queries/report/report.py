"""Gather what a report shows, and write it as HTML that needs no server."""

import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Annotated, NamedTuple

import jinja2
import numpy as np
from msgspec import Meta

from mindview.analysis.cells import Cell, as_text
from mindview.analysis.findings.model import Finding
from mindview.analysis.roles import Role, direction, is_validation, roles_of
from mindview.analysis.trainings.metrics import main_tags
from mindview.analysis.trainings.settings import differing, telling
from mindview.analysis.trainings.sources import SYSTEM_TAGS
from mindview.analysis.trainings.training import Training
from mindview.errors import BadInput
from mindview.logs.folder import Logs
from mindview.queries.download import Download
from mindview.queries.findings.events import events_of
from mindview.queries.findings.findings import TrainingTags, ValidationTags, findings_now
from mindview.queries.findings.pace import pace
from mindview.queries.folder import loaded_runs
from mindview.queries.report import charts
from mindview.queries.runs.cells import Cells
from mindview.queries.runs.saved import notes
from mindview.queries.runs.status import status
from mindview.queries.runs.trainings import TrainingLogs, by_training, summary_of
from mindview.readers.formats import natural_key
from mindview.readers.points import Points
from mindview.store.lines import Line
from mindview.wording import encodable, plural

Tags = Annotated[Sequence[str], Meta(description="The tags to draw. By default, those that matter most.")]
POINTS = 130_000  # In all charts together, at about 25 bytes each.
MIN_LINE_POINTS, MAX_LINE_POINTS = 60, 1000
MAX_CHARTS = 24
MAX_DRAWN = 200  # Trainings.
MAX_EVENTS = 1000
MAX_SLOWDOWNS, PACE_POINTS = 24, 400
COLOURS = "4c78e8 ef7d22 1ba673 e0455e 9b62e0 19aecb c9a400 e36bbf 8a6a4f 7fb52e 7b8794 14708f"
TABLE_METRICS = 4
TABLE_COLUMNS = 6  # What fits on paper beside the names.


class Report(NamedTuple):
    html: bytes
    trainings: int
    charts: int
    findings: int


def report(
    logs: Logs,
    run: Sequence[str] = (),
    tag: Tags = (),
    train_tag: TrainingTags = (),
    val_tag: ValidationTags = (),
) -> Download:
    """One HTML file with the trainings' table, settings, findings, notes and charts."""
    loaded_runs(logs)
    html = write_report(logs, run, tag, train_tag, val_tag).html
    return Download(html, "text/html; charset=utf-8", "mindview-report.html")


def write_report(
    logs: Logs,
    run: Sequence[str],
    tag: Sequence[str],
    train_tag: Sequence[str] = (),
    val_tag: Sequence[str] = (),
) -> Report:
    view = by_training(logs)
    trainings = [each for each in view.trainings(run) if each.points]
    if not trainings:
        raise BadInput("There is no training with scalars to report on.")
    names = [each.name for each in trainings]
    found = findings_now(view, names, train_tag, val_tag).findings
    events, rows = events_of(found), {each.name: summary_of(view, each) for each in trainings}
    counts = Counter(name for each in trainings for name in each.tags("scalar"))
    main = [each for each in main_tags([each.tags("scalar") for each in trainings]) if each]
    tags = [each for each in dict.fromkeys(tag) if each in counts] or _by_interest(counts, main, found)
    drawn, left_out = _charts(view, trainings, tags, found, every_tag=bool(tag))
    drawn += _slowdowns(view, found, names)
    configured = [row.hparams for row in rows.values() if row.hparams]
    settings = list(dict.fromkeys([*telling(configured), *differing(configured)]))
    cells, saved = Cells(view), notes(view).notes
    # The main metric, then others from validation, then the training loss.
    judged = [*main[:1], *(each.tag for each in drawn if is_validation(each.tag)), *main]
    metrics = [each for each in dict.fromkeys(judged) if direction(each)][:TABLE_METRICS]
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, ""), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    environment.globals |= {"plural": plural, "frame": charts, "colours": COLOURS.split()}
    environment.filters |= {"cell": _cell, "count": "{:,}".format, "colour": _colour}
    html = environment.get_template("report.html").render(
        title=", ".join(prefix or source.name for prefix, source in logs.sources.items()),
        written=time.strftime("%Y-%m-%d %H:%M %Z"),
        rows=rows,
        styles={name: number for number, name in enumerate(names)},
        metrics={each: direction(each) for each in metrics},
        results={each.name: {metric: cells.result(each, metric) for metric in metrics} for each in trainings},
        events=events[:MAX_EVENTS],
        event_counts=Counter(event.first.run for event in events),
        settings=[settings[at : at + TABLE_COLUMNS] for at in range(0, len(settings), TABLE_COLUMNS)],
        notes={
            name: saved[name] for name in names if name in saved and (saved[name].text or saved[name].labels)
        },
        charts=drawn,
        left_out=left_out,
        warnings=[
            each for each in status(logs).warnings if not each.run or view.joined.owners.get(each.run) in rows
        ],
    )
    return Report(encodable(html).encode(), len(trainings), len(drawn), len(events))


def _by_interest(counts: Counter[str], main: list[str], found: list[Finding]) -> list[str]:
    """The main losses and metric, tags with findings, other losses and scores, and then the rest."""
    roles, faulty = roles_of(tuple(counts)), {each.tag for each in found}
    first = [*main[1:], *main[:1]]

    def interest(tag: str) -> tuple[object, ...]:
        lesser = tag.startswith(SYSTEM_TAGS), tag not in faulty, not direction(tag), roles[tag] is Role.GAUGE
        return *lesser, -counts[tag], natural_key(tag)

    return list(dict.fromkeys([*first, *sorted(counts, key=interest)]))


def _charts(
    view: TrainingLogs, trainings: list[Training], tags: list[str], found: list[Finding], *, every_tag: bool
) -> tuple[list[charts.Chart], list[str]]:
    """The charts, and sentences on what they leave out."""
    marked: dict[tuple[str, str, str], list[Finding]] = defaultdict(list)
    for each in found:
        if not each.replaced and each.kind != "slowdown":
            marked[each.run, each.tag, each.line].append(each)
    faulty = {each.run for each in found}
    shown = sorted(sorted(enumerate(trainings), key=lambda pair: pair[1].name not in faulty)[:MAX_DRAWN])
    chosen: dict[str, list[charts.Curve]] = {}
    lines, undrawn = 0, 0
    for tag in tags:
        if not every_tag and (len(chosen) == MAX_CHARTS or lines * MIN_LINE_POINTS > POINTS):
            undrawn += 1
            continue
        curves = [
            charts.Curve(
                f"{view.label(training)} ({line.label})" if line.label else view.label(training),
                style,
                line,
                marked.get((training.name, tag, line.label), []),
            )
            for style, training in shown
            for line in training.lines(tag)
            if line.count
        ]
        if curves and (every_tag or any(each.line.count > 1 for each in curves) or len(tags) <= 3):
            chosen[tag], lines = curves, lines + len(curves)
        else:
            undrawn += 1
    max_points = min(max(POINTS // max(1, lines), MIN_LINE_POINTS), MAX_LINE_POINTS)
    left_out = [f"Not drawn: {plural(undrawn, 'more tag')}. mindview report --tag draws any."] * bool(undrawn)
    if len(trainings) > MAX_DRAWN:
        left_out.append(f"The charts show {MAX_DRAWN} of the trainings, and first those with findings.")
    return [charts.chart(tag, curves, max_points) for tag, curves in chosen.items()], left_out


def _slowdowns(view: TrainingLogs, found: list[Finding], names: list[str]) -> list[charts.Chart]:
    """A chart of the time per step, for the trainings that slowed down."""
    curves = []
    for finding in [each for each in found if each.kind == "slowdown"][:MAX_SLOWDOWNS]:
        for each in pace(view, finding.run, finding.tag).lines:
            if each.line == finding.line and each.by_step:
                line = Line.of(Points(np.array(each.x), np.zeros(len(each.x)), np.array(each.seconds)))
                label = view.label(view.training(finding.run))
                curves.append(charts.Curve(label, names.index(finding.run), line, [finding]))
    return [charts.chart("Time per step, in seconds", curves, PACE_POINTS)] if curves else []


def _colour(style: int) -> int:
    return style % len(COLOURS.split())


def _cell(cell: Cell, digits: int | None = None) -> str:
    if isinstance(cell, jinja2.Undefined) or cell is None:
        return "\N{EN DASH}"
    if digits and isinstance(cell, float):
        rounded = f"{cell:.{digits}g}"
        # 0.999996 is not 1.
        return f"{cell:.7g}" if rounded.lstrip("-").isdecimal() else rounded
    return as_text(cell)
