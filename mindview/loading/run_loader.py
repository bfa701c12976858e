"""Read one run's files into a Run, reusing what an earlier Run or the index already holds."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice

from msgspec.structs import replace

from mindview.loading import log_file
from mindview.loading.local import SETTLE_NS
from mindview.loading.sources import read_at
from mindview.loading.watcher import FoundRun
from mindview.readers.formats import DIALECTS
from mindview.readers.records import Problem, SourceFile
from mindview.store.chunks import IndexDamaged, LogState
from mindview.store.index import Index
from mindview.store.run import CacheState, Run

PROGRESS_SECONDS = 0.5  # How often a run that is slow to load shows what it has so far.


class RunLoader:
    """One pass over a run. `known` has earlier states by path, and `progress` gets the partial runs."""

    def __init__(
        self, found: FoundRun, known: Mapping[str, LogState], index: Index, progress: Callable[[Run], None]
    ) -> None:
        self.found, self.known, self.index, self.progress = found, known, index, progress
        self.rewritten = False  # A file did more than grow.
        self.unsettled = False  # Look again at the next poll, even if the listing is the same.
        self.unsaved = False  # The index lags behind, until more has gathered.
        self.deferred = not known and found.is_small  # It is left to `save_deferred` to save the run.
        self._logs: list[LogState] = []
        self._problems: list[Problem] = []
        self._shown_at = time.monotonic()

    def load(self) -> Run:
        try:
            return self._load()
        except IndexDamaged:
            self.known, self._logs, self._problems = {}, [], []
            return self._load()

    def _load(self) -> Run:
        for file in self.found.files:
            try:
                if file.format in DIALECTS:
                    self._logs.append(self._read_log(file))
                elif file.format == "graph":
                    self._check_graph(file)
            except FileNotFoundError:
                self.unsettled = True
            except OSError as error:
                self.unsettled = True
                self._warn(file, f"Cannot read {file.name}: {error.strerror or error}.")
                if file.path in self.known:
                    self._logs.append(self.known[file.path])
        return self._run("CACHED", self._logs)

    def _run(self, state: CacheState, logs: list[LogState]) -> Run:
        name = self.found.name
        problems = [problem for log in logs for problem in log_file.problems_of(name, log)]
        return Run(name, self.found.files, state, logs, self._problems + problems)

    def _warn(self, file: SourceFile, message: str) -> None:
        self._problems.append(Problem(self.found.name, file.name, None, message))

    def _read_log(self, file: SourceFile) -> LogState:
        # A file changed just now can change again within the same tick of its clock, so its probes are
        # checked until a poll after that has passed.
        age_ns = abs(time.time_ns() - file.ctime_ns)
        self.unsettled |= age_ns < SETTLE_NS and not self.found.source.remote
        known = self.known.get(file.path)
        if known and known.file == file and (age_ns > 5 * SETTLE_NS or self.found.source.remote):
            return known
        with self.found.source.open(file.path) as read_into:
            if known and not log_file.only_grew(known, file, read_into):
                known, self.rewritten = None, True
            if known and known.file == file and known.end == file.size:
                return known
            state = self._follow(log_file.read_on(known or LogState(file), file, read_into, self.index))
        if not known:
            return state if self.deferred else self.index.save(state)[0]
        if state.end > known.end and self._has_successor(file):
            state = replace(state, grew_late=True)
        filled_a_chunk = state.chunks != known.chunks and not isinstance(state.chunks[-1].data, bytes)
        if filled_a_chunk or state.grew_late != known.grew_late:
            return self.index.save(state)[0]
        self.unsaved |= state != known
        return state

    def _follow(self, states: Iterator[LogState]) -> LogState:
        for state in states:
            if time.monotonic() - self._shown_at > PROGRESS_SECONDS:
                self.progress(self._run("CACHING", [*self._logs, state]))
                self._shown_at = time.monotonic()
        return state

    def _has_successor(self, file: SourceFile) -> bool:
        later = self.found.files[self.found.files.index(file) + 1 :]
        return any(other.path in self.known and self.known[other.path].chunks for other in later)

    def _check_graph(self, file: SourceFile) -> None:
        from mindview.readers.graph_formats import HEAD_BYTES, sniff

        with self.found.source.open(file.path) as read_into:
            head = read_at(read_into, 0, min(file.size, HEAD_BYTES))
        if not sniff(file.name, head):
            self._warn(file, f"{file.name} is not a model graph in any format that MindView reads.")


Pass = tuple[RunLoader, Run]


def save_deferred(passes: Iterable[Pass], index: Index) -> None:
    """Save new small runs together, before they are published: a write costs more than their scan."""
    runs = [run for loader, run in passes if loader.deferred]
    saved = iter(index.save(*(log for run in runs for log in run.logs)))
    for run in runs:
        run.logs = list(islice(saved, len(run.logs)))
