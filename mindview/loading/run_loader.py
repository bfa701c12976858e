"""Read one run's files into a Run, reusing what an earlier Run or the index already holds."""

import time
from collections.abc import Callable, Mapping

from msgspec.structs import replace

from mindview.loading import log_file
from mindview.loading.open_file import OpenFile, cannot_read
from mindview.loading.watcher import FoundRun
from mindview.readers.formats import FORMATS
from mindview.readers.log_format import Unfinished
from mindview.readers.records import Problem, SourceFile
from mindview.store.chunks import IndexDamaged, LogState
from mindview.store.index import Index
from mindview.store.run import CacheState, Run

PROGRESS_SECONDS = 0.5  # How often a run that is slow to load shows what it has so far.


class Stopped(BaseException):
    """Raised by `progress`, to unwind a loader."""


class RunLoader:
    """One pass over a run. `known` has earlier states by their file's key; `progress` gets partial runs."""

    def __init__(
        self,
        found: FoundRun,
        known: Mapping[str, LogState],
        index: Index,
        progress: Callable[[Run], None],
        previous: Run | None = None,
    ) -> None:
        self.found, self.known, self.index, self.progress = found, known, index, progress
        self._previous = previous
        self.rewritten = False  # A file did more than grow.
        self.look_again = False  # At the next poll, even if the listing is the same.
        self.wasted_seconds = 0.0  # On files that could not be read.
        self._logs: list[LogState] = []
        self._problems: list[Problem] = []
        self._shown_at = time.monotonic()

    def load(self) -> Run:
        try:
            return self._run("CACHED", self.read_logs())
        except IndexDamaged:
            self.known, self._logs, self._problems = {}, [], []
            return self._run("CACHED", self.read_logs())

    def read_logs(self) -> list[LogState]:
        """All that the index keeps of the run."""
        for file in self.found.files:
            known = self.known.get(file.key)
            if known and known.file == file and not file.changed_within(10):
                self._logs.append(known)
                continue
            started = time.thread_time()
            try:
                self._logs.append(
                    self._read(file, known if known and known.file.format == file.format else None)
                )
            except IndexDamaged:
                raise
            except Exception as error:
                self._logs += [known] if known else []
                self.wasted_seconds += time.thread_time() - started
                self._note_failure(file, error)
        return self._logs

    def _note_failure(self, file: SourceFile, error: Exception) -> None:
        self.look_again = True
        if isinstance(error, FileNotFoundError) or f"{file.path}/".startswith(self.found.source.hanging):
            return  # The search says whether it was deleted, or hangs.
        if isinstance(error, Unfinished):
            if file.part or file.changed_within(5):
                return
            error = ValueError(str(error) or "it ends too early")
        self._problems.append(Problem(self.found.name, file.name, None, cannot_read(file.name, error)))

    def _run(self, state: CacheState, logs: list[LogState]) -> Run:
        name, problems = self.found.name, self._problems
        for log in logs:
            if log.fault_count or log.tail_fault:
                problems = [*problems, *log_file.problems_of(name, log)]
        self._previous = Run(name, self.found.files, state, logs, problems, self._previous)
        return self._previous

    def _read(self, listed: SourceFile, known: LogState | None) -> LogState:
        # A file changed just now can change again within the same tick of its clock, so its probes are
        # checked until a poll after that has passed.
        self.look_again |= listed.changed_within()
        reader = FORMATS[listed.format].reader
        with OpenFile(self.found.source, listed) as file:
            if known and not log_file.can_go_on(known, file, reader):
                known, self.rewritten = None, True
            if known and known.file == listed and known.end == listed.size:
                return known
            if not known and (whole := log_file.read_whole(file, reader)):
                return whole
            # Only the last state has the file's stamp, so that no earlier one passes for complete.
            for log in log_file.read_on(
                known or LogState(replace(listed, ctime_ns=0)), file, reader, self.index
            ):
                if time.monotonic() - self._shown_at > PROGRESS_SECONDS:
                    self.progress(self._run("CACHING", [*self._logs, log]))
                    self._shown_at = time.monotonic()
        return log
