"""All that one run holds, and the kinds of data that MindView cannot show."""

from collections import defaultdict

from msgspec import Struct

from mindview.analysis.trainings.sources import SYSTEM_TAGS
from mindview.analysis.trainings.training import Training
from mindview.jsonify import Float
from mindview.logs.folder import Logs
from mindview.logs.remembered import remembered
from mindview.queries.runs.hparams import logged
from mindview.queries.runs.lineage import Lineage, lineage_of
from mindview.queries.runs.runs import RunSummary, summary_of
from mindview.queries.summaries.embeddings import embedding_names
from mindview.readers.formats import KNOWN_KINDS, natural_key
from mindview.readers.records import Problem
from mindview.store.lines import main_line
from mindview.store.run import Run

MAX_LISTED = 12  # Tags of a kind, and runs that hold an unknown one. The counts are always whole.
EMPTY_STATISTICS_BYTES = 32


class TagOverview(Struct, frozen=True):
    tag: str
    steps: int | None = None  # How many. None for data that has no steps.
    last_step: int | None = None
    last_value: Float | None = None  # Scalars only.


class KindOverview(Struct, frozen=True):
    kind: str
    known: bool
    count: int
    tags: list[TagOverview]


class RunFile(Struct, frozen=True):
    name: str
    format: str
    size: int
    modified: float


class RunOverview(Struct, frozen=True):
    run: RunSummary
    status: str | None  # As TensorBoard's hparams plugin logs it.
    points: int
    kinds: list[KindOverview]
    lineage: Lineage | None
    files: list[RunFile]
    warnings: list[Problem]


class UnknownKind(Struct, frozen=True):
    kind: str
    run_count: int
    runs: list[str]


class UnknownKinds(Struct, frozen=True):
    kinds: list[UnknownKind]


def overview(logs: Logs, run: str) -> RunOverview:
    """One run's settings, results, kinds of data, lineage, files and warnings."""
    found = logs.run(run)
    summary, kinds = summary_of(logs, found, logs.snapshot().runs), _kinds(logs, found)
    # Taken after decoding, which can report more.
    names = {found.name, *(found.folders if isinstance(found, Training) else ())}
    reported = [problem for problem in logs.snapshot().problems if problem.run in names]
    return RunOverview(
        summary,
        logged(logs, found).status,
        found.points,
        kinds,
        lineage_of(logs, found),
        [RunFile(file.name, file.format, file.size, file.mtime_ns / 1e9) for file in found.files],
        [*found.problems, *reported],
    )


def unknown_kinds(logs: Logs) -> UnknownKinds:
    """The kinds of data in the logs that MindView has no view for, and the runs that hold them."""
    holders = defaultdict(list)
    for run in logs.runs():
        for kind in _unknown(logs, run):
            holders[kind].append(run.name)
    return UnknownKinds(
        [UnknownKind(kind, len(runs), runs[:MAX_LISTED]) for kind, runs in sorted(holders.items())]
    )


@remembered
def _unknown(logs: Logs, run: Run) -> set[str]:
    unknown = run.kinds - KNOWN_KINDS
    # With each graph PyTorch writes statistics that hold a device's name and nothing else.
    heads = (logs.payload(item, EMPTY_STATISTICS_BYTES + 1) for item in run.items("", "step_statistics"))
    if all(len(head) <= EMPTY_STATISTICS_BYTES for head in heads):
        unknown.discard("step_statistics")
    return unknown


@remembered
def _kinds(logs: Logs, run: Run) -> list[KindOverview]:
    kinds = []
    for kind in sorted(run.kinds & KNOWN_KINDS | _unknown(logs, run)):
        tags = sorted(run.tags(kind), key=lambda tag: (tag.startswith(SYSTEM_TAGS), natural_key(tag)))
        listed = [_tag(logs, run, tag, kind) for tag in tags[:MAX_LISTED]]
        if kind == "embedding":
            tags = embedding_names(logs, run)
            listed = list(map(TagOverview, tags[:MAX_LISTED]))
        kinds.append(KindOverview(kind, kind in KNOWN_KINDS, len(tags), listed))
    return kinds


def _tag(logs: Logs, run: Run, tag: str, kind: str) -> TagOverview:
    if kind == "scalar":
        line = main_line(run.lines(tag))
        if last := line.stats.last:
            return TagOverview(tag, line.count, last.step, last.value)
    elif kind != "landscape" and (items := run.items(tag, kind)):
        return TagOverview(tag, len(items), items[-1].step)
    return TagOverview(tag)
