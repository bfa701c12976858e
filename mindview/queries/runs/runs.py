"""Which runs and tags there are."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from mindview.errors import MindViewError
from mindview.jsonify import Float
from mindview.logs.folder import Logs
from mindview.queries.runs.hparams import logged, metrics_of
from mindview.readers.formats import STEPLESS_KINDS, natural_key
from mindview.store.run import CacheState, Run


class RunSummary(Struct, frozen=True):
    name: str
    format: str
    state: CacheState
    started: float
    updated: float
    kinds: list[str]
    hparams: dict[str, Float | str | bool]
    metrics: dict[str, Float]


class RunList(Struct, frozen=True):
    runs: list[RunSummary]


class Tag(Struct, frozen=True):
    tag: str
    kind: str


class TagList(Struct, frozen=True):
    tags: list[Tag]


def runs(logs: Logs) -> RunList:
    """Every run, with its loading state, kinds of data, hyperparameters and metrics."""
    listed = {run.name: run for run in logs.runs()}
    return RunList([summary_of(logs, run, listed) for run in listed.values()])


def summary_of(logs: Logs, run: Run, runs: Mapping[str, Run]) -> RunSummary:
    """`runs` has every run, as a session's metrics can be named in one above it and logged in one below."""
    try:
        hparams, metrics = logged(logs, run).hparams, metrics_of(logs, run, runs)
    except MindViewError:  # A file changed under us. The next poll brings a new run.
        hparams, metrics = {}, {}
    return RunSummary(
        run.name, run.format, run.state, run.started, run.updated, sorted(run.kinds), hparams, metrics
    )


def tags(logs: Logs, run: Sequence[str] = ()) -> TagList:
    """The tags of the named runs, or of all. A kind that MindView cannot draw has its plugin's name."""
    keys = {key for each in logs.runs(run) for key in each.keys}
    listed = (key for key in keys if key[1] == "landscape" or key[1] not in STEPLESS_KINDS)
    return TagList([Tag(*key) for key in sorted(listed, key=lambda key: (natural_key(key[0]), key))])
