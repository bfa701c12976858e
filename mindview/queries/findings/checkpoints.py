"""List the checkpoints that lie beside a run's logs. None is ever opened."""

import re
from collections.abc import Iterator
from operator import attrgetter

from msgspec.structs import replace

from mindview.analysis.findings.checkpoints import HOLDER, Checkpoint, Fault, is_checkpoint, last_before
from mindview.analysis.findings.model import Finding
from mindview.analysis.findings.subject import Subject
from mindview.loading.sources import Source
from mindview.logs.folder import Logs
from mindview.readers.records import SourceFile
from mindview.store.run import Run
from mindview.wording import encodable

KINDS = frozenset({"non_finite", "spike", "divergence", "collapse", "overfitting"})
MAX_LEVELS_UP = 3
SLACK_SECONDS = 600
_KIND = attrgetter("kind")
_LOG_FOLDER = re.compile(
    r"runs?|(tb_?|tensorboard_?|tf_?)?logs?|tb|tensorboard|wandb|summar(y|ies)|events|train(ing)?|val(idation)?|eval",
    re.I,
)


class Finder:
    """It lists each folder once, so make one for each request."""

    def __init__(self, logs: Logs) -> None:
        self.logs = logs
        self._listed: dict[str, list[Checkpoint]] = {}
        self._only_logs = logs.snapshot().only_logs

    def add_to(self, findings: list[Finding], run: Run, subject: Subject) -> list[Finding]:
        """Every finding of an event names the last checkpoint from before the first of them."""
        if KINDS.isdisjoint(map(_KIND, findings)) or not (checkpoints := self._beside(run)):
            return findings
        began = min(points.wall_times[0] for points in subject.series.values())
        ended = max(points.wall_times[-1] for points in subject.series.values())
        if abs(run.updated - ended) < SLACK_SECONDS:  # The folder is no copy, so times tell whose they are.
            resumed = subject.resumed()
            checkpoints = [
                each
                for each in checkpoints
                if each.modified < ended + SLACK_SECONDS
                and (resumed or each.modified > began - SLACK_SECONDS)
            ]
        epochs, chosen = subject.series.get("epoch"), {}
        for each in findings:
            if each.kind in KINDS and each.event not in chosen:
                # Overfitting begins after its step, which is the best. That is saved just after it is logged.
                best = each.kind == "overfitting"
                epoch = (
                    epochs.values[min(int(epochs.steps.searchsorted(each.step)), len(epochs.steps) - 1)]
                    if epochs
                    else None
                )
                fault = Fault(each.step + 2 * best, each.wall_time + 5 * best, epoch, began)
                chosen[each.event] = last_before(checkpoints, fault)
        return [_with(each, chosen.get(each.event)) for each in findings]

    def _beside(self, run: Run) -> list[Checkpoint]:
        """In the run's folder, or in the nearest above it that its folder of logs belongs to."""
        file = run.own_files[-1]
        folder = file.path.rpartition("/")[0]
        for _ in range(MAX_LEVELS_UP + 1):
            found, (parent, _, name) = self._in(folder, file), folder.rpartition("/")
            in_logs = _LOG_FOLDER.fullmatch(name) or _LOG_FOLDER.fullmatch(parent.rpartition("/")[2])
            # The Trainer keeps a log in each checkpoint.
            goes_up = (in_logs and not found) or is_checkpoint(name, folder=True, in_holder=False)
            if not goes_up or not parent.startswith(self.logs.source_of(file).location):
                return found
            folder = parent
        return self._listed.get(folder, [])

    def _in(self, folder: str, log: SourceFile) -> list[Checkpoint]:
        if folder in self._only_logs:  # Spares a sweep thousands of listings.
            return []
        if folder not in self._listed:
            self._listed[folder] = list(_list(self.logs.source_of(log), folder, in_holder=False))
        return self._listed[folder]


def _list(source: Source, folder: str, *, in_holder: bool) -> Iterator[Checkpoint]:
    try:
        files, folders, _ = source.entries(folder)
        for name, is_folder in (dict.fromkeys(files, False) | dict.fromkeys(folders, True)).items():
            path = f"{folder}/{name}"
            if is_checkpoint(name, folder=is_folder, in_holder=in_holder):
                shown = encodable(path.removeprefix(source.location).lstrip("/"))
                yield Checkpoint(shown, source.status(path).st_mtime_ns / 1e9)
            elif is_folder and not in_holder and HOLDER.fullmatch(name):
                yield from _list(source, path, in_holder=True)
    except OSError:  # Trainers delete old checkpoints as they go.
        return


def _with(finding: Finding, checkpoint: str | None) -> Finding:
    if not checkpoint:
        return finding
    message = f"{finding.message} The last checkpoint before it is {checkpoint}."
    return replace(finding, message=message, checkpoint=checkpoint)
