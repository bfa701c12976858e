"""Ray Tune: a trial's `result.json`, or else its `progress.csv`."""

from collections.abc import Sequence

from msgspec.structs import replace

from mindview.readers.log_format import LogFile
from mindview.readers.records import Facts, SourceFile
from mindview.readers.trackers.layout import Row
from mindview.readers.trackers.tables import TableReader

_BOOKKEEPING = {
    "pid",
    "trial_id",
    "hostname",
    "iterations_since_restore",
    "time_since_restore",
    "experiment_tag",
}


class RayTune(TableReader):
    step_name = "training_iteration"

    def select(self, own: Sequence[LogFile], others: Sequence[SourceFile]) -> Sequence[LogFile]:
        """The CSV file lacks every key that its first row lacked."""
        return [max(own, key=lambda file: file.listed.name.endswith(".json"))]

    def tag(self, file: LogFile, name: str) -> str | None:
        return None if name in _BOOKKEEPING or name.startswith(("config.", "config/")) else name

    def after(self, facts: Facts, last: Row) -> Facts:
        return replace(facts, state="finished" if str(last.get("done")).lower() == "true" else None)
