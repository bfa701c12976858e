"""DVCLive: one `plots/metrics/TAG.tsv` for each tag."""

from mindview.readers.log_format import LogFile
from mindview.readers.trackers.layout import Sample
from mindview.readers.trackers.tables import TableReader


class DVCLive(TableReader):
    step_name = "step"

    def fits(self, file: LogFile, found: Sample) -> bool | str:
        return len([name for name in found.names if name.lower() not in ("step", "timestamp")]) == 1

    def tag(self, file: LogFile, name: str) -> str | None:
        """The header has only the tag's last part."""
        is_clock = name.lower() == "timestamp"
        return None if is_clock else file.listed.name.removeprefix("plots/metrics/").removesuffix(".tsv")
