"""What the MindInsight layer needs of runs, beyond the answers of /api/v1."""

from mindview.analysis.importance import pearson
from mindview.readers.formats import file_order
from mindview.readers.landscapes import Landscape, TrainingPath
from mindview.readers.lineage import Parameters, Stage
from mindview.store.run import Run

__all__ = ["Landscape", "Parameters", "Stage", "TrainingPath", "newest_file_created", "pearson"]


def newest_file_created(run: Run) -> float:
    return max((file_order(file.name)[0] or file.ctime_ns / 1e9 for file in run.files), default=0)
