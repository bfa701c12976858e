"""The usual training: one run with one log. What lists ask of it needs no strands."""

from collections.abc import Sequence

from mindview.analysis.trainings.sources import Extent, Member
from mindview.analysis.trainings.training import Training
from mindview.readers.records import Facts, Key


class LoneTraining(Training):
    """It gives a Training's answers, straight from the run."""

    def __init__(self, member: Member, previous: Training | None) -> None:
        run = self._run = member.run
        self.name, self.runs, self.members, self.placed, self.reasons = run.name, [run], [member], {}, {}
        self.state, self.files, self.logs, self.problems = run.state, run.files, run.logs, run.problems
        self.version, self._generations, self._stitched = object(), [run.generation], {}
        grown = previous and previous._generations == self._generations
        self.generation = previous.generation if previous and grown else self.version
        self.points = run.points

    @property
    def curves(self) -> dict[str, Extent]:
        return self.members[0].extents

    @property
    def format(self) -> str:
        return self._run.format

    @property
    def kinds(self) -> set[str]:
        return self._run.kinds if self.curves else super().kinds

    @property
    def started(self) -> float:
        return self._run.started

    @property
    def updated(self) -> float:
        return self._run.updated

    @property
    def facts(self) -> Facts:
        return self._run.facts

    @property
    def set_aside(self) -> dict[Key, int]:  # type: ignore[override]
        return super().set_aside if self._run.set_aside else {}

    @property
    def keys(self) -> Sequence[Key]:
        return self._run.keys if self._has_only_curves() else super().keys

    def tags(self, kind: str) -> list[str]:
        return self._run.tags(kind) if self._has_only_curves() else super().tags(kind)

    def _has_only_curves(self) -> bool:
        """Any other scalar may be a placeholder, which a training leaves out."""
        return len(self._run.tags("scalar")) == len(self._run.extents())
