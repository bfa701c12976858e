"""One writer's part of a training: the logs of all its resumes, read as if they lay in one folder."""

from collections.abc import Sequence

from mindview.analysis.trainings.sources import Extent, Source, is_placeholder_line
from mindview.lazy import cached_property
from mindview.readers.formats import STEPLESS_KINDS
from mindview.readers.records import Key
from mindview.store.lines import Line, ReadAs
from mindview.store.run import Run


class Strand(Source):
    """A list of trainings needs only what the parts know. They are put together when a curve is read."""

    def __init__(self, parts: Sequence[Source], prefix: str, suffix: str, previous: Run | None) -> None:
        self.name, self.format = parts[0].name, parts[0].format
        self.parts, self.prefix, self.suffix = parts, prefix, suffix
        self.stitched = previous  # The latest that there is, so that an append reads nothing again.

    @cached_property
    def run(self) -> Run:  # type: ignore[override]
        if len(self.parts) == 1:
            return self.parts[0].run
        self.stitched = _Resumed([part.run for part in self.parts], self.stitched)
        return self.stitched

    @property
    def rank(self) -> tuple[bool, bool, str]:
        return min(part.rank for part in self.parts)

    @property
    def keys(self) -> list[Key]:
        return list(dict.fromkeys(key for part in self.parts for key in part.run.keys))

    @cached_property
    def extents(self) -> dict[str, Extent]:
        """Points that a resume replaced are counted too."""
        found = self.parts[0].extents
        for part in self.parts[1:]:
            found = found | {
                tag: Extent(found[tag].points + own.points, found[tag].first, own.last)
                if tag in found
                else own
                for tag, own in part.extents.items()
            }
        return found

    def shown_tag(self, tag: str, kind: str) -> str:
        if kind in STEPLESS_KINDS or tag.startswith(self.prefix):
            return tag + self.suffix
        return self.prefix + tag

    def has_only_a_placeholder(self, tag: str) -> bool:
        lines = (line for part in self.parts for line in part.run.lines(tag))
        return all(is_placeholder_line(tag, line) for line in lines)


class _Resumed(Run):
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
