"""Judge the runs of a resumed or twice-logged training as one, and tell where each fault was logged."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from mindview.analysis.findings.model import Finding
from mindview.analysis.trainings.sources import Member, may_start_late
from mindview.analysis.trainings.training import Training
from mindview.logs.folder import Logs
from mindview.store.run import Run


def whole_trainings(logs: Logs, runs: Sequence[Run], named_tags: Collection[str]) -> dict[str, Training]:
    """By run, the trainings to judge in their place: alone, a part shows no trend, and a copy repeats it."""
    if not runs or isinstance(runs[0], Training) or not _may_be_parts(runs):
        return {}
    from mindview.queries.runs.trainings import by_training

    names = {run.name for run in runs}
    return {
        run.name: training
        for training in by_training(logs).trainings()
        if training.state == "CACHED"
        and names.issuperset(run.name for run in training.runs if run.points)
        and (training.resumes or len({strand.format for strand in training.strands}) > 1)
        and not _renames(training, named_tags)
        for run in training.runs
    }


def _may_be_parts(runs: Sequence[Run]) -> bool:
    """Spares a sweep of thousands the joining."""
    logs = [log for run in runs for log in run.logs]
    if len({log.file.format for log in logs if log.keys}) > 1 or any(
        log.facts.id for log in logs if log.facts
    ):
        return True
    return any(Member(run).starts_late for run in runs if may_start_late(run))


def _renames(training: Training, tags: Collection[str]) -> bool:
    return any(run.has(tag, "scalar") > training.has(tag, "scalar") for run in training.runs for tag in tags)


def as_logged(training: Training, finding: Finding) -> Finding:
    run, tag = training.origin(finding.tag, finding.step, wall_time=finding.wall_time)
    return replace(finding, run=run, tag=tag)
