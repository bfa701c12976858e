"""Each run's hyperparameters and metrics, in one model for all formats."""

import posixpath
import sys
from collections.abc import Iterator, Mapping
from itertools import groupby

from msgspec import Struct
from msgspec.structs import replace

from mindview.analysis.trainings.settings import merged
from mindview.analysis.trainings.sources import is_placeholder
from mindview.analysis.trainings.training import Training
from mindview.logs.decoding import decoded, read_together
from mindview.logs.folder import Logs
from mindview.queries.runs.lineage import records_of
from mindview.queries.runs.results import SMALL_BYTES, last_values
from mindview.readers import hparams as reader
from mindview.readers.formats import LINEAGE_KINDS
from mindview.readers.settings import Settings
from mindview.readers.text_settings import settings_from_text, settings_prefix
from mindview.readers.values.messages import Undecodable
from mindview.readers.values.text import decode_text
from mindview.store.run import Run

MAX_UNDECLARED_METRICS = 100  # Per run, where no experiment says which scalars are metrics.
MAX_TEXTS = 200  # The last of one tag. Some scripts log each setting as a text of its own.
SESSION_SECONDS = 0.1
KERAS_RUNS = "train", "validation"

_RECORD_KINDS = LINEAGE_KINDS | {"hparams", "text"}
_LIGHTNING_METRICS = [("", "hp_metric")]


class Logged(Struct, frozen=True, gc=False):
    """What a run's own files say, or those of all a training's runs."""

    hparams: Settings = {}
    metrics: dict[str, float] = {}
    declared: list[tuple[str, str]] | None = None  # The metrics that an experiment in this run names.
    is_session: bool = False
    status: str | None = None  # How the session ended. "success" only if that says something.
    ended: float = 0  # When that was logged.
    has_lineage: bool = False  # MindSpore writes a training's record as it ends.


NOTHING = Logged()


def logged(logs: Logs, run: Run) -> Logged:
    if isinstance(run, Training):
        return _of_training(logs, run)
    records = _records(logs, run)
    saved = run.facts.settings
    return replace(records, hparams=merged(records.hparams, saved, dotted=False)) if saved else records


def _of_training(logs: Logs, training: Training) -> Logged:
    """A later run's settings win, and so do those of the writer whose curves are shown."""

    def merge() -> Logged:
        hparams: Settings = {}
        metrics: dict[str, float] = {}
        for run in sorted(training.runs, key=lambda run: run.format == training.format):
            own = _records(logs, run)
            settings = merged(own.hparams, run.facts.settings, dotted=True)
            if own.declared == _LIGHTNING_METRICS:
                settings = {name.replace("/", "."): value for name, value in settings.items()}
            hparams, metrics = merged(hparams, settings, dotted=True), metrics | own.metrics
        return Logged(hparams, metrics) if hparams or metrics else NOTHING

    if len(training.runs) == 1 and not training.facts.settings:  # There is nothing to merge.
        own = _records(logs, training.runs[0])
        if own is NOTHING or own.declared != _LIGHTNING_METRICS:
            return Logged(own.hparams, own.metrics) if own.hparams or own.metrics else NOTHING
    return logs.remember(training, _of_training, merge, _weight)


def _records(logs: Logs, run: Run) -> Logged:
    if _RECORD_KINDS.isdisjoint(run.kinds):
        return NOTHING
    return logs.remember(run, _records, lambda: _decode(logs, run), _weight)


def _weight(own: Logged) -> int:
    return SMALL_BYTES + sum(100 + len(name) + sys.getsizeof(value) for name, value in own.hparams.items())


def _decode(logs: Logs, run: Run) -> Logged:
    hparams: Settings = {}
    for tag in run.tags("text"):
        if (prefix := settings_prefix(tag)) is not None:
            hparams |= _from_text(logs, run, tag, prefix)
    tags = run.tags("hparams")
    record = None if LINEAGE_KINDS.isdisjoint(run.kinds) else records_of(logs, run)
    metrics = run.hparams_metrics() if tags else {}
    metrics = {tag: value for tag, value in metrics.items() if not is_placeholder(tag, value)}
    declared, began, status, ended = None, None, None, 0.0
    items = [item for tag in tags for item in run.items(tag, "hparams")]
    for item, payload in zip(items, read_together(logs, items), strict=True):
        match decoded(logs, run, item, f"the hyperparameters {item.tag!r}", reader.decode, payload):
            case reader.Experiment(names):
                declared = list(dict.fromkeys([*(declared or ()), *names]))
            case reader.SessionStart(values):
                hparams, began = hparams | values, item.wall_time
            case reader.SessionEnd(said):
                status, ended = said, item.wall_time
    # PyTorch's writer logs a success together with the settings, which Lightning does before training.
    if status == "success" and not metrics and began is not None and ended - began < SESSION_SECONDS:
        status = None
    if record:
        builtin = record.training.hparams if record.training else {}
        hparams |= builtin
        for name, value in record.custom.items():
            hparams[name if builtin.get(name, value) == value else f"custom.{name}"] = value
        results = record.evaluation.metrics if record.evaluation else {}
        metrics |= {name: float(value) for name, value in results.items() if not isinstance(value, str)}
    return Logged(
        hparams, metrics, declared, began is not None, status, ended, bool(record and record.training)
    )


def _from_text(logs: Logs, run: Run, tag: str, prefix: str) -> Settings:
    def decode(payload: bytes) -> Settings:
        try:
            text = decode_text(payload, run.format)
        except Undecodable as error:
            raise ValueError(error) from None
        return settings_from_text(text.text, text.cells, prefix)

    items = run.items(tag, "text", all_writes=True)[-MAX_TEXTS:]
    found = (decoded(logs, run, item, f"the settings in {tag!r}", decode) for item in items)
    return {name: value for settings in found if settings for name, value in settings.items()}


def metrics_of(logs: Logs, run: Run, runs: Mapping[str, Run]) -> dict[str, float]:
    """A TensorBoard session's metrics are the last values of scalars, which can be in the runs below it."""
    own = logged(logs, run)
    if not own.is_session:
        return own.metrics
    metrics: dict[str, float] = {}
    for group, names in groupby(_metric_names(logs, run, runs), key=lambda name: name[0]):
        if holder := runs.get(_below(run, group)):
            values = last_values(logs, holder, tuple(tag for _, tag in names))
            metrics |= {tag if holder is run else f"{group}/{tag}": value for tag, value in values.items()}
    return metrics | own.metrics


def _metric_names(logs: Logs, run: Run, runs: Mapping[str, Run]) -> list[tuple[str, str]]:
    for name in _upwards(run.name):
        if name in runs and (declared := logged(logs, runs[name]).declared) is not None:
            return declared
    holders = [(group, runs.get(_below(run, group))) for group in ("", *KERAS_RUNS)]
    names = [(group, tag) for group, holder in holders if holder for tag in holder.tags("scalar")]
    return names[:MAX_UNDECLARED_METRICS]


def _below(run: Run, group: str) -> str:
    return posixpath.normpath(f"{run.name}/{group}") if group else run.name


def _upwards(name: str) -> Iterator[str]:
    while name.strip("/."):
        yield name
        name = name.rpartition("/")[0]
    yield "."
