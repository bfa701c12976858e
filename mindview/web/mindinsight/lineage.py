"""Lineage: each run's training record and dataset pipeline, and the remarks that users add."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any

import msgspec
from msgspec import UNSET, Meta, UnsetType

from mindview.jsonify import to_json
from mindview.queries.compatible import Parameters, Stage
from mindview.queries.folder import Logs, Run, loaded_runs
from mindview.queries.runs import saved
from mindview.queries.runs.lineage import lineage_of
from mindview.queries.runs.runs import summary_of
from mindview.web.mindinsight.errors import Code, Refusal
from mindview.web.mindinsight.filters import FIELDS, GROUPS, Filter, Record
from mindview.web.mindinsight.folders import job_run
from mindview.web.mindinsight.parameters import find_run, json_body, required, train_id_of

MAX_REMARK_CHARS = 128
FIRST_DATASET_MARK = 2


class AddedInfo(msgspec.Struct, forbid_unknown_fields=True):
    tag: Annotated[int, Meta(ge=0, le=saved.MAX_MARK)] | UnsetType = UNSET
    remark: Annotated[str, Meta(max_length=MAX_REMARK_CHARS)] | UnsetType = UNSET


def search(logs: Logs) -> object:
    wanted = Filter(json_body())
    found = wanted.select(records(logs))
    shown = found[wanted.page]
    keys = ["added_info"]
    for part in wanted.parts:
        keys += "summary_dir", "model_lineage" if part == "model" else "dataset_graph"
    objects = [{key: getattr(record, key) for key in keys} for record in shown]
    return {"count": len(found), "customized": _custom_columns(shown), "object": objects}


def annotate(logs: Logs) -> object:
    if not isinstance(body := json_body(), dict):
        raise Refusal(Code.WRONG_VALUE, "The body must be a JSON object.")
    train_id = _train_id()
    try:
        added = msgspec.convert(body, AddedInfo)
    except msgspec.ValidationError as error:
        raise Refusal(Code.BAD_NOTE, f"Bad tag or remark: {error}.") from None
    run = job_run(logs, train_id)
    if not model_of(logs, run, {run.name: run}):
        raise Refusal(Code.WRONG_VALUE, f"{train_id} has no lineage to add to.")
    text, mark = None if added.remark is UNSET else added.remark, None if added.tag is UNSET else added.tag
    saved.set_notes(logs, [run.name], text=text, mark=mark)
    return {"status": "success"}


def dataset_graph(logs: Logs) -> object:
    run = find_run(logs, train_id := _train_id())
    graph = _pipeline(logs, run) if run else {}
    return {"summary_dir": train_id, "dataset_graph": graph} if graph else {}


def records(logs: Logs) -> list[Record]:
    """Of every run that has lineage or hyperparameters, newest first."""
    runs, notes = {run.name: run for run in loaded_runs(logs)}, saved.notes(logs).notes
    marks: dict[bytes, int] = {}
    found = []
    for run in runs.values():
        if model := model_of(logs, run, runs):
            graph, note = _pipeline(logs, run), notes.get(run.name)
            model["dataset_mark"] = str(marks.setdefault(to_json(graph), FIRST_DATASET_MARK + len(marks)))
            added = {"tag": note.mark, "remark": note.text} if note and (note.mark or note.text) else {}
            found.append((run.updated, Record(train_id_of(run.name), model, graph, added)))
    return [record for _, record in sorted(found, key=lambda pair: -pair[0])]


def model_of(logs: Logs, run: Run, runs: Mapping[str, Run]) -> dict[str, Any] | None:
    """A TensorBoard run's hyperparameters are all `user_defined`."""
    model: dict[str, Any] = dict.fromkeys(name for name in FIELDS if name != "summary_dir")
    if not (lineage := lineage_of(logs, run)):
        summary = summary_of(logs, run, runs) if "hparams" in run.kinds else None
        if not summary or not summary.hparams:
            return None
        return model | {"metric": summary.metrics, "user_defined": summary.hparams}
    training, evaluation = lineage.training, lineage.evaluation
    if not (training or evaluation or lineage.pipeline):
        return None
    if training:
        model |= {name: value for name, value in training.hparams.items() if name in model}
        model |= {"network": training.network, "loss": training.loss, "model_size": training.model_size}
        model |= {"train_dataset_path": training.dataset_path, "train_dataset_count": training.dataset_size}
    if evaluation:
        model |= {"test_dataset_path": evaluation.dataset_path, "test_dataset_count": evaluation.dataset_size}
    return model | {"metric": evaluation.metrics if evaluation else {}, "user_defined": lineage.custom}


def _train_id() -> str:
    if not (train_id := required("train_id")).startswith("./"):
        raise Refusal(Code.WRONG_VALUE, "The parameter 'train_id' must start with './'.")
    return train_id


def _pipeline(logs: Logs, run: Run) -> dict[str, Any]:
    lineage = lineage_of(logs, run)
    return _stage(lineage.pipeline) if lineage and lineage.pipeline else {}


def _stage(stage: Stage) -> dict[str, Any]:
    described = _parameters(stage.parameters)
    if stage.operations:
        described["operations"] = [_parameters(operation) for operation in stage.operations]
    if stage.sampler:
        described["sampler"] = _parameters(stage.sampler)
    return described | {"children": [_stage(child) for child in stage.children]}


def _parameters(parameters: Parameters) -> dict[str, Any]:
    return {
        name: [None if item == "" else item for item in value] if isinstance(value, list) else value
        for name, value in parameters.items()
    }


def _custom_columns(shown: Sequence[Record]) -> dict[str, object]:
    types: dict[str, set[str]] = {}
    for record in shown:
        for group in GROUPS:
            for name, value in record.model_lineage[group].items():
                types.setdefault(f"{group}/{name}", set()).add(type(value).__name__)
    return {
        label: {
            "label": label,
            "required": label.startswith("metric/"),
            "type": min(found) if len(found) == 1 or found == {"float", "int"} else "mixed",
        }
        for label, found in types.items()
    }
