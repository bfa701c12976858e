"""What a MindSpore run recorded about its training, evaluation and data."""

from msgspec import Struct
from msgspec.structs import replace

from mindview.jsonify import Float
from mindview.logs.decoding import decoded, latest
from mindview.logs.folder import Logs
from mindview.logs.remembered import remembered
from mindview.readers import lineage as reader
from mindview.readers.formats import LINEAGE_KINDS
from mindview.readers.lineage import Evaluation, Stage, Training
from mindview.readers.records import Item
from mindview.store.run import Run


class Lineage(Struct, frozen=True):
    """`training` is written when training ends, so a running or crashed job has none."""

    training: Training | None
    evaluation: Evaluation | None
    custom: dict[str, Float | str | bool]
    pipeline: Stage | None


def lineage(logs: Logs, run: str) -> Lineage:
    """A MindSpore run's training and evaluation records, custom values and dataset pipeline."""
    return lineage_of(logs, logs.run(run)) or Lineage(None, None, {}, None)


@remembered
def lineage_of(logs: Logs, run: Run) -> Lineage | None:
    """The latest records, or None for a run with no lineage."""
    record, graphs = records_of(logs, run), run.items("", "dataset_graph")
    return record and replace(
        record, pipeline=latest(logs, run, graphs, "the dataset graph", reader.pipeline)
    )


def records_of(logs: Logs, run: Run) -> Lineage | None:
    """All but the pipeline, which is slow to decode and which a list of runs does not need."""
    if not any(run.has("", kind) for kind in LINEAGE_KINDS):
        return None
    # Files before the last finished training describe another model.
    trainings = run.items("", "train_lineage")
    current = run.files[_file_number(run, trainings[-1]) :] if trainings else run.files
    paths = {file.path for file in current}

    def items(kind: str) -> list[Item]:
        return [item for item in run.items("", kind) if item.file.path in paths]

    custom = (decoded(logs, run, item, "custom lineage", reader.custom) for item in items("custom_lineage"))
    return Lineage(
        latest(logs, run, trainings, "the training lineage", reader.training),
        latest(logs, run, items("evaluation_lineage"), "the evaluation lineage", reader.evaluation),
        {name: value for values in custom if values for name, value in values.items()},
        None,
    )


def _file_number(run: Run, item: Item) -> int:
    return [file.path for file in run.files].index(item.file.path)
