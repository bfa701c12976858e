"""The logs of several folders, read as if they lay in one."""

from collections.abc import Sequence

from mindview.store.lines import Line, ReadAs
from mindview.store.run import Run


class Resumed(Run):
    def __init__(self, parts: Sequence[Run], previous: Run | None) -> None:
        self._parts = parts
        files = tuple(file for part in parts for file in part.files)
        logs = [log for part in parts for log in part.logs]
        super().__init__(parts[0].name, files, parts[0].state, logs, previous=previous)

    def lines(self, tag: str, read_as: ReadAs = "auto", kind: str = "scalar") -> list[Line]:
        """Parts that each hold one line give one line, whatever their clocks and counters suggest."""
        lines = super().lines(tag, read_as, kind)
        if read_as == "auto" and len(lines) > 1:
            first, *later = (each for part in self._parts if (each := part.lines(tag, kind=kind)))
            if all(len(each) == 1 for each in (first, *later)):
                if all(each[0].first_step > first[0].first_step for each in later):
                    return super().lines(tag, "resumes", kind)
                # W&B counts from 0 again when it resumes, unless the script gives the steps.
                if len(ids := {part.facts.id for part in self._parts}) == 1 and None not in ids:
                    return super().lines(tag, "writes", kind)
        return lines
