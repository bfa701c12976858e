"""MLflow's file store: below `mlruns/EXPERIMENT/RUN`, one file for each metric, parameter and tag."""

import re
from collections.abc import Iterator, Sequence

from mindview.readers.log_format import Batch, LogFile, Reader
from mindview.readers.records import Facts, SourceFile
from mindview.readers.settings import text
from mindview.readers.trackers import mlflow
from mindview.readers.trackers.copies import is_copy
from mindview.readers.trackers.facts import updated
from mindview.readers.trackers.lines import Lines
from mindview.readers.trackers.points import PointBuffer, whole
from mindview.readers.yaml_settings import plain_yaml

MAX_VALUE_BYTES = 1 << 20
_STATUSES = {1: "RUNNING", 2: "SCHEDULED", 3: "FINISHED", 4: "FAILED", 5: "KILLED"}
_DELETED = re.compile(rb"^lifecycle_stage: *deleted", re.MULTILINE)


def _meta(file: LogFile) -> dict[str, object]:
    meta = plain_yaml(file.head()) or {}
    if not isinstance(meta, dict):
        raise ValueError("it does not hold named values")
    return meta


class MlflowFiles(Reader):
    def recognise(self, file: LogFile) -> bool | str | None:
        if file.listed.name == "meta.yaml":
            return b"experiment_id:" in file.head() or (False if file.listed.size else None)
        return "/" in file.listed.name and not is_copy(file)

    def select(self, own: Sequence[LogFile], others: Sequence[SourceFile]) -> Sequence[LogFile]:
        metas = [file for file in own if file.listed.name == "meta.yaml"]
        if not metas or _DELETED.search(metas[0].head()):
            return []
        return [file for file in own if not file.listed.name.endswith("mlflow.log-model.history")]

    def read(self, file: LogFile) -> Iterator[Batch]:
        folder, _, key = file.listed.name.partition("/")
        if folder == "metrics":
            yield from _points(file, key)
        else:
            yield Batch(file.listed.size, facts=_facts(file, folder, key))


def _facts(file: LogFile, folder: str, key: str) -> Facts:
    if not key:
        meta = _meta(file)
        id, status = meta.get("run_id") or meta.get("run_uuid") or "", meta.get("status")
        status = _STATUSES.get(status) if isinstance(status, int) else status
        return mlflow.run_facts(str(id), meta.get("run_name"), status, meta.get("start_time"))
    if file.listed.size > MAX_VALUE_BYTES:
        raise ValueError(f"it is larger than {MAX_VALUE_BYTES >> 20} MB")
    value = text(file.read(0, file.listed.size))
    if folder == "tags":
        return mlflow.with_tags(Facts(), {key: value})
    return Facts(settings={key: mlflow.parameter(value)})


def _points(file: LogFile, tag: str) -> Iterator[Batch]:
    """A line is a time, a value and a step. Old ones lack the step, and new ones may name a data set."""
    points, line_number = PointBuffer(file), int(file.state or 0)
    for block in Lines(file, "utf-8", "\n").blocks(file.end, line_number):
        for index, line in enumerate(block.lines):
            try:
                milliseconds, value, step, *_ = *line.split(), "0"
                if whole(int(step)) is None:
                    raise ValueError
                points.add(int(step), float(milliseconds) / 1000, {tag: float(value)})
            except ValueError:
                if line.strip():
                    block.skip(index, "it is not a time, a value and a step")
        yield Batch(block.end, points.take(), b"%d" % block.next_line, faults=block.faults())


class Experiment(Reader):
    """The `meta.yaml` above an experiment's runs has its name."""

    changes = "rewritten"

    def recognise(self, file: LogFile) -> bool | str | None:
        return b"artifact_location:" in file.head() and b"experiment_id:" in file.head()

    def read(self, file: LogFile) -> Iterator[Batch]:
        yield Batch(
            file.listed.size, facts=updated(Facts(), {"Experiment": str(_meta(file).get("name", ""))})
        )
