"""Ultralytics and YOLOv5: `results.csv`, whose cells older versions pad with spaces."""

from mindview.readers.log_format import LogFile
from mindview.readers.records import Facts
from mindview.readers.trackers.layout import Sample
from mindview.readers.trackers.tables import TableReader, setting_beside


class Ultralytics(TableReader):
    step_name = "epoch"

    def fits(self, file: LogFile, found: Sample) -> bool | str:
        folders = {name.lower().partition("/")[0] for name in found.names if "/" in name}
        return {"train", "metrics"} <= folders

    def facts(self, file: LogFile, found: Sample) -> Facts:
        epochs = setting_beside(file, "args.yaml", "epochs") or setting_beside(file, "opt.yaml", "epochs")
        from_zero = any(row.get(found.names[0]) == 0 for row in found.rows[:1]) or "x/lr0" in found.names
        return Facts(planned_steps=epochs - from_zero if epochs else None)
