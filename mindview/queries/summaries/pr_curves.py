"""Precision-recall curves."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import asdict

from mindview.jsonify import Float
from mindview.logs.folder import Logs
from mindview.queries.summaries.items import AllWrites, ItemSeries, Limit, MaxRuns, Offset, Step
from mindview.readers.values.pr_curves import PrCurve, decode_pr_curve


class PrCurveItem(PrCurve, frozen=True):
    step: int
    wall_time: Float


class PrCurveList(Struct, frozen=True):
    items: list[PrCurveItem]


def pr_curves(
    logs: Logs,
    run: str,
    tag: str,
    step: Step | None = None,
    offset: Offset = 0,
    limit: Limit | None = None,
    all_writes: AllWrites = False,
) -> PrCurveList:
    """A tag's curves. Thresholds at which nothing is predicted positive are not points of a curve."""
    series = ItemSeries(logs, run, tag, "pr_curve", all_writes=all_writes)
    found = series.decoded(series.select(step, offset, limit), decode_pr_curve)
    return PrCurveList(
        [PrCurveItem(step=item.step, wall_time=item.wall_time, **asdict(curve)) for item, curve in found]
    )


class RunCurve(Struct, frozen=True):
    run: str
    curve: PrCurveItem | None  # Null when it cannot be decoded.


class RunCurves(Struct, frozen=True):
    series: list[RunCurve]


def curves_at(
    logs: Logs, tag: str, run: Sequence[str] = (), step: int | None = None, max_runs: MaxRuns | None = None
) -> RunCurves:
    """Each run's last curve up to a step, or its first if it starts later. With no step, its last."""
    found = []
    for each in [each for each in logs.runs(run) if each.has(tag, "pr_curve")][:max_runs]:
        reached = sum(step is None or item.step <= step for item in each.items(tag, "pr_curve"))
        curves = pr_curves(logs, each.name, tag, offset=max(reached - 1, 0), limit=1).items
        found.append(RunCurve(each.name, curves[0] if curves else None))
    return RunCurves(found)
