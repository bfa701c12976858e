"""Stable-Baselines3: `progress.csv` and `progress.json`, which hold the same rows."""

from collections.abc import Sequence

from mindview.readers.log_format import LogFile
from mindview.readers.records import SourceFile
from mindview.readers.trackers.tables import TableReader


class StableBaselines(TableReader):
    step_name = "time_total_timesteps"
    step_is_a_curve = True

    def select(self, own: Sequence[LogFile], others: Sequence[SourceFile]) -> Sequence[LogFile]:
        """The CSV file is written again for each new key, and the other only grows."""
        return [max(own, key=lambda file: file.listed.name.endswith(".json"))]
