"""Each run's hyperparameters and metrics, in one model for both formats."""

import posixpath
from collections.abc import Iterator, Mapping

from msgspec import Struct

from mindview.logs.folder import Logs
from mindview.logs.remembered import decoded, remembered
from mindview.queries.runs.lineage import records_of
from mindview.readers import hparams as reader
from mindview.readers.settings import Settings
from mindview.store.run import Run

MAX_UNDECLARED_METRICS = 100  # Per run, where no experiment says which scalars are metrics.
KERAS_RUNS = "train", "validation"


class Logged(Struct, frozen=True):
    """What a run's own files say."""

    hparams: Settings = {}
    metrics: dict[str, float] = {}
    declared: list[tuple[str, str]] | None = None  # The metrics that an experiment in this run names.
    is_session: bool = False
    status: str | None = None


NOTHING = Logged()


@remembered
def logged(logs: Logs, run: Run) -> Logged:
    tags, record = run.tags("hparams"), records_of(logs, run)
    if not tags and not record:
        return NOTHING
    hparams: Settings = {}
    metrics = logs.hparams_metrics(run) if tags else {}
    declared, is_session, status = None, False, None
    for tag in tags:
        for item in logs.items(run, tag, "hparams"):
            match decoded(logs, run, item, f"the hyperparameters {tag!r}", reader.decode):
                case reader.Experiment(names):
                    declared = list(dict.fromkeys([*(declared or ()), *names]))
                case reader.SessionStart(values):
                    hparams, is_session = hparams | values, True
                case reader.SessionEnd(ended):
                    status = ended
    if record:
        builtin = record.training.hparams if record.training else {}
        hparams |= builtin
        for name, value in record.custom.items():
            hparams[name if builtin.get(name, value) == value else f"custom.{name}"] = value
        results = record.evaluation.metrics if record.evaluation else {}
        metrics |= {name: float(value) for name, value in results.items() if not isinstance(value, str)}
    return Logged(hparams, metrics, declared, is_session, status)


def metrics_of(logs: Logs, run: Run, runs: Mapping[str, Run]) -> dict[str, float]:
    """A TensorBoard session's metrics are the last values of scalars, which can be in the runs below it."""
    own = logged(logs, run)
    if not own.is_session:
        return own.metrics
    metrics = {}
    for group, tag in _metric_names(logs, run, runs):
        holder = runs.get(_below(run, group))
        name = tag if holder is run else f"{group}/{tag}"
        if holder and name not in own.metrics and (value := _last_value(logs, holder, tag)) is not None:
            metrics[name] = value
    return metrics | own.metrics


def _metric_names(logs: Logs, run: Run, runs: Mapping[str, Run]) -> list[tuple[str, str]]:
    for name in _upwards(run.name):
        if name in runs and (declared := logged(logs, runs[name]).declared) is not None:
            return declared
    holders = ((group, runs.get(_below(run, group))) for group in ("", *KERAS_RUNS))
    names = [(group, tag) for group, holder in holders if holder for tag in holder.tags("scalar")]
    return names[:MAX_UNDECLARED_METRICS]


def _below(run: Run, group: str) -> str:
    return posixpath.normpath(f"{run.name}/{group}") if group else run.name


def _upwards(name: str) -> Iterator[str]:
    while name.strip("/."):
        yield name
        name = posixpath.dirname(name)
    yield "."


def _last_value(logs: Logs, run: Run, tag: str) -> float | None:
    def read() -> float | None:
        points = logs.scalars(run, tag)
        return float(points.values[-1]) if points and len(points.values) else None

    return logs.remember(run, (_last_value, tag), read)
