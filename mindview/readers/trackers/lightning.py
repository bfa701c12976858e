"""Lightning's CSVLogger: `version_N/metrics.csv`, which is written again whenever a key is new."""

from mindview.readers.log_format import LogFile
from mindview.readers.trackers.layout import Sample
from mindview.readers.trackers.tables import TableReader


class Lightning(TableReader):
    step_name = "step"

    def step_column(self, found: Sample) -> str | None:
        return next((name for name in found.names if name.lower() == self.step_name), None)

    def fits(self, file: LogFile, found: Sample) -> bool | str:
        return any(mark in file.listed.path for mark in ("/version_", "/lightning_logs/"))
