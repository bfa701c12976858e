"""Read a run's series for the rules."""

from collections.abc import Sequence

from mindview.analysis.findings.subject import Subject
from mindview.analysis.roles import Overrides, roles_of
from mindview.logs.folder import Logs
from mindview.store.run import Run


def subjects_of(logs: Logs, run: Run, overrides: Overrides, halves: Sequence[Subject] = ()) -> list[Subject]:
    training = halves[-1] if halves else None
    series = {
        tag: points for tag in run.tags("scalar") if (points := logs.scalars(run, tag)) and len(points.steps)
    }
    return [Subject(run.name, roles_of(tuple(series), bool(training), overrides), series, training=training)]
