"""Tables that their users name, so that one folder can hold those of several trainings."""

from collections.abc import Mapping, Sequence

from mindview.readers.log_format import LogFile
from mindview.readers.records import SourceFile
from mindview.readers.trackers.layout import Sample, sample
from mindview.readers.trackers.plan import curves, make_plan
from mindview.readers.trackers.tables import TableReader

_FORMATS = "keras", "handwritten"
_MOST_PARTS = 8  # More files than this are not the parts of one training.


class FreelyNamed(TableReader):
    def _curves(self, file: LogFile) -> frozenset[str]:
        found = sample(file)
        return frozenset(
            curves(found, make_plan(found, self.step_column(found))) if isinstance(found, Sample) else ()
        )

    def select(
        self, own: Sequence[LogFile], others: Sequence[SourceFile]
    ) -> Sequence[LogFile] | Mapping[str, Sequence[LogFile]]:
        """Files that share no curve are the folder's run together. Otherwise each is a run of its own."""
        alone = not any(other.format in _FORMATS for other in others)
        if alone and len(own) == 1:
            return own
        if alone and len(own) <= _MOST_PARTS:
            # Of `log.csv` and `log.jsonl` with the same curves, one is enough.
            distinct = {(file.listed.name.rpartition(".")[0], self._curves(file)): file for file in own}
            names = [name for _, each in distinct for name in each]
            own = list(distinct.values())
            if len(names) == len(set(names)):
                return own
        return {file.listed.name: [file] for file in own}
