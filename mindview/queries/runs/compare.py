"""Two trainings side by side: the settings that differ, the metrics, and where the curves part."""

from typing import Literal

import numpy as np
from msgspec import Struct

from mindview.analysis.align import by_step
from mindview.analysis.roles import Role, direction, roles_of
from mindview.analysis.trainings.metrics import main_tags
from mindview.analysis.trainings.parting import parting, side_by_side
from mindview.analysis.trainings.settings import differing, is_incidental
from mindview.analysis.trainings.training import Training
from mindview.errors import BadInput, NotFound
from mindview.jsonify import Float
from mindview.logs.folder import Logs
from mindview.queries.runs.cells import Cells
from mindview.queries.runs.results import Result
from mindview.queries.runs.trainings import TrainingLogs, TrainingSummary, by_training, summary_of
from mindview.readers.formats import natural_key
from mindview.readers.points import Points
from mindview.store.lines import Line, main_line
from mindview.wording import listing

EXACT_POINTS = 1_000_000  # Longer curves are compared by the means of their pages.


class SettingPair(Struct, frozen=True):
    name: str
    a: Float | str | bool | None
    b: Float | str | bool | None
    incidental: bool  # A path, a name or a time.


class MetricPair(Struct, frozen=True):
    tag: str
    goal: Literal["min", "max"] | None
    a: Result | None
    b: Result | None
    shared_steps: int  # At how many steps the curves were compared.
    parts_at: int | None


class Parting(Struct, frozen=True):
    tag: str
    step: int
    at_once: bool  # They differ from the first step that they share.


class Comparison(Struct, frozen=True):
    a: TrainingSummary
    b: TrainingSummary
    settings: list[SettingPair]  # Those that differ.
    same_settings: int
    metrics: list[MetricPair]  # The main one first, then losses and scores.
    parts_at: Parting | None  # The earliest among losses and scores, or among all if there are none.


def compare(logs: Logs, a: str, b: str) -> Comparison:
    """Two trainings, each named by its name, label or folder: what differs, and the step where they part."""
    logs.wait_until_listed()
    view = by_training(logs)
    pair, cells = [_find(view, name) for name in (a, b)], Cells(view)
    one, other = (summary_of(view, each) for each in pair)
    names = sorted(
        differing([one.hparams, other.hparams]), key=lambda name: (is_incidental(name), natural_key(name))
    )
    counts = cells.count_metrics(pair)
    main = main_tags([cells.metrics_in(each) for each in pair])
    measured = {tag: _parting(view, pair, tag) for tag in counts}
    roles = roles_of(tuple(counts))

    def prominence(tag: str) -> tuple[object, ...]:
        is_curve, is_gauge = measured[tag][0] > 1, roles[tag] is Role.GAUGE
        return -counts[tag], tag != main.metric, not is_curve, tag not in main, not direction(tag), is_gauge

    metrics = []
    for tag in sorted(sorted(counts, key=natural_key), key=prominence):
        (shared, parts), (first, second) = measured[tag], (cells.result(each, tag) for each in pair)
        metrics.append(MetricPair(tag, direction(tag), first, second, shared, parts.step if parts else None))
    judged = [each for each in metrics if each.goal and each.shared_steps > 1] or metrics
    partings = [parts for each in judged if (parts := measured[each.tag][1])]
    return Comparison(
        one,
        other,
        [
            SettingPair(name, one.hparams.get(name), other.hparams.get(name), is_incidental(name))
            for name in names
        ],
        len(one.hparams.keys() - set(names)),
        metrics,
        min(partings, key=lambda each: each.step, default=None),
    )


def _find(view: TrainingLogs, name: str) -> Training:
    path = name.removeprefix("./").rstrip("/")
    if path in view.joined.owners or path in view.joined.trainings:
        return view.training(path)
    found = [each for each in view.trainings() if view.label(each) == name] or [
        each for each in view.trainings() if any(f"/{path}/" in f"/{folder}/" for folder in each.folders)
    ]
    if not found:
        raise NotFound(f"There is no training named {name!r}. `mindview list` shows them.", "unknown_run")
    if len(found) > 1:
        raise BadInput(f"{name!r} could be {listing([each.name for each in found])}.", "bad_parameter")
    return found[0]


def _parting(logs: Logs, pair: list[Training], tag: str) -> tuple[int, Parting | None]:
    lines = [main_line(lines) for each in pair if (lines := each.lines(tag))]
    if len(lines) < 2 or any(line.is_metric or not line.count for line in lines):
        return 0, None
    exact = max(line.count for line in lines) <= EXACT_POINTS
    own, other = side_by_side(*(by_step(line.read() if exact else _means(line))[0] for line in lines))
    if not len(other) or (position := parting(own.values, other)) is None:
        return len(other), None
    return len(other), Parting(tag, int(own.steps[position]), not position)


@np.errstate(all="ignore")
def _means(line: Line) -> Points:
    if line.count <= EXACT_POINTS // 100:
        return line.read()
    pages = line.pages()
    return Points(pages["first"]["step"], pages["first"]["wall_time"], pages["sum"] / pages["finite"])
