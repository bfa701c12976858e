"""Detectron2: `metrics.json`, which is JSON Lines. A restart appends to it."""

from mindview.readers.log_format import LogFile
from mindview.readers.records import Facts
from mindview.readers.trackers.layout import Sample
from mindview.readers.trackers.tables import TableReader, setting_beside


class Detectron(TableReader):
    step_name = "iteration"

    def fits(self, file: LogFile, found: Sample) -> bool | str:
        return not {"total_loss", "eta_seconds", "bbox/AP"}.isdisjoint(found.names)

    def facts(self, file: LogFile, found: Sample) -> Facts:
        iterations = setting_beside(file, "config.yaml", "MAX_ITER")
        return Facts(planned_steps=iterations - 1 if iterations else None)
