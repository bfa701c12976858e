"""Operator dumps under the log folder: their verdicts, and one operator at close range."""

import io
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta, Struct

from mindview.analysis.tensors import TensorHistogram, TensorSlice, difference, slice_around, take_slice
from mindview.errors import BadInput, NotFound
from mindview.jsonify import Float
from mindview.logs.folder import Logs
from mindview.opcheck import live, report
from mindview.opcheck.dump import find_by_id, passes_of
from mindview.opcheck.results import (
    FirstFailure,
    OpcheckReport,
    OperatorResult,
    Standard,
    Verdict,
    decided_by,
)
from mindview.queries.download import Download
from mindview.readers.formats import natural_key

CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "json": "application/json",
}

DumpName = Annotated[str, Meta(description="A name from /opcheck/dumps.")]
Token = Annotated[int, Meta(description="The forward pass. The default is the first.")]
OperatorId = Annotated[str, Meta(description="Such as `50_2_4_0`.")]


class Dump(Struct, frozen=True):
    name: str
    tokens: list[int]


class DumpList(Struct, frozen=True):
    dumps: list[Dump]


class OperatorSummary(Struct, frozen=True):
    id: str
    name: str
    layers: tuple[str, ...]
    verdict: Verdict
    scale_aware_verdict: Verdict
    msit_verdict: Verdict
    reason: str
    error_ratio: Float | None


class DumpCheck(Struct, frozen=True):
    """While `checking`, `ops` holds those of the `total` that are done: ask again."""

    checking: bool
    total: int
    token: int
    counts: dict[str, int]
    first_failure: FirstFailure | None
    ops: list[OperatorSummary]


class OperatorDetail(Struct, frozen=True):
    """While `checking`, there is no result: ask again."""

    checking: bool
    result: OperatorResult | None = None
    histograms: list[TensorHistogram] = []  # For each output: errors as multiples of what is allowed.


class OutputSlices(Struct, frozen=True):
    """While `checking`, there are no slices: ask again."""

    checking: bool
    expected: TensorSlice | None = None
    actual: TensorSlice | None = None
    difference: TensorSlice | None = None  # Actual minus expected.


def dumps(logs: Logs) -> DumpList:
    """The operator dumps under the log folder, one for each device and process."""
    found = _folders(logs)
    return DumpList(
        [
            Dump(name, [int(root.name) for root in passes_of(found[name], guarded=True)])
            for name in sorted(found, key=natural_key)
        ]
    )


def dump_check(
    logs: Logs, dump: DumpName, token: Token | None = None, standard: Standard = "scale-aware"
) -> DumpCheck:
    """The verdict on each operator of a forward pass. The first request starts the check."""
    root = _forward_pass(logs, dump, token)
    progress = live.progress(logs.models, root)
    report = OpcheckReport(progress.results, standard)
    ops = [
        OperatorSummary(
            *(op.id, op.name, op.layers, op.verdict, op.scale_aware_verdict, op.msit_verdict, op.reason),
            max((output.metrics.error_ratio for output in op.outputs if output.metrics), default=None),
        )
        for op in report
    ]
    return DumpCheck(
        progress.checking, progress.total, int(root.name), report.counts, report.first_failure, ops
    )


def dump_report(
    logs: Logs,
    dump: DumpName,
    token: Token | None = None,
    standard: Standard = "scale-aware",
    format: Literal["csv", "xlsx", "json"] = "json",
) -> Download:
    """The report that `mindview opcheck` saves, once the check is complete."""
    progress = live.progress(logs.models, _forward_pass(logs, dump, token))
    if progress.checking:
        done = f"{len(progress.results):,} of {progress.total:,}"
        raise BadInput(f"The check is still running ({done} operators). Ask again later.", "still_checking")
    file = io.BytesIO()
    report.WRITERS[format](OpcheckReport(progress.results, standard), file)
    return Download(file.getvalue(), CONTENT_TYPES[format], f"{report.SHEET}.{format}")


def operator_detail(
    logs: Logs, dump: DumpName, id: OperatorId, token: Token | None = None, standard: Standard = "scale-aware"
) -> OperatorDetail:
    """One operator's parameters, metrics, advice and error histograms."""
    if not (closeup := _closeup(logs, dump, token, id)):
        return OperatorDetail(True)
    histograms = [TensorHistogram(live.RATIO_EDGES, counts) for counts in closeup.histograms]
    return OperatorDetail(False, decided_by(closeup.examination.result, standard), histograms)


def output_slices(
    logs: Logs,
    dump: DumpName,
    id: OperatorId,
    token: Token | None = None,
    output: Annotated[int, Meta(ge=0)] = 0,
    slice: Annotated[str, Meta(description="As in NumPy. The default surrounds the worst element.")] = "",
) -> OutputSlices:
    """The same slice of an output's expected values, its actual values, and their difference."""
    if not (closeup := _closeup(logs, dump, token, id)):
        return OutputSlices(True)
    result, pairs = closeup.examination
    if output >= len(pairs):
        cause = f"It has {len(pairs)}." if pairs else result.reason
        raise NotFound(f"Operator {id} has no checked output {output}. {cause}", "unknown_output")
    expected, actual = pairs[output][0].values, pairs[output][1].values
    if expected.size != actual.size:
        raise BadInput(f"The output {result.outputs[output].mismatch}.", "shapes_differ")
    worst = result.outputs[output].worst
    text = slice.strip() or slice_around(actual.shape, worst[0].index if worst else (0,) * actual.ndim)
    wanted, found = take_slice(expected.reshape(actual.shape), text), take_slice(actual, text)
    # Equal infinities, and NaN on both sides, are agreement.
    same = (found.values == wanted.values) | (np.isnan(found.values) & np.isnan(wanted.values))
    gap = take_slice(np.where(same, 0.0, difference(found.values, wanted.values)), ":")
    placed = TensorSlice(text, found.shape, found.axes, gap.values, None, gap.statistics)
    return OutputSlices(False, wanted, found, placed)


def _folders(logs: Logs) -> dict[str, Path]:
    logs.pool.ask_for()
    logs.wait_until_listed()
    return {name: Path(path) for name, path in logs.snapshot().dumps.items()}


def _forward_pass(logs: Logs, dump: str, token: int | None) -> Path:
    if not (folder := _folders(logs).get(dump)):
        raise NotFound(f"There is no dump named {dump!r}.", "unknown_dump")
    for root in passes_of(folder, guarded=True):
        if token in (None, int(root.name)):
            return root
    which = "forward pass yet" if token is None else f"token {token}"
    raise NotFound(f"The dump {dump!r} has no {which}.", "unknown_token")


def _closeup(logs: Logs, dump: str, token: int | None, id: str) -> live.Closeup | None:
    site = find_by_id(_forward_pass(logs, dump, token), id, guarded=True)
    if not site or not site.name.endswith("Operation"):
        raise NotFound(f"The dump {dump!r} has no operator with the id {id!r}.", "unknown_operator")
    return live.closeup(logs.models, site)
