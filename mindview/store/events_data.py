"""Hand what the loaders have read to requests, as immutable snapshots."""

import threading
import time
from collections.abc import Iterable, Mapping

from msgspec import Struct

from mindview.readers.formats import natural_key
from mindview.readers.records import Problem
from mindview.store.run import Run

MAX_REPORTED_PROBLEMS = 100  # Per run.


class Snapshot(Struct, frozen=True):
    revision: int
    loading: bool
    runs: Mapping[str, Run]
    loaded: int  # How many runs are CACHED.
    points: int
    troubled: tuple[Run, ...]  # The runs that carry problems.
    problems: tuple[Problem, ...]  # Those that the runs do not carry themselves.
    dumps: Mapping[str, str]  # Folders of operator dumps: name to path.
    profiles: tuple[str, ...]  # Names of folders that may hold a profile, or one rank's debugger dump.

    @property
    def warnings(self) -> list[Problem]:
        problems = (*(problem for run in self.troubled for problem in run.problems), *self.problems)
        return sorted(problems, key=lambda problem: natural_key(problem.run))


class EventsData:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._runs: dict[str, Run] = {}
        self._unread: set[str] = set()
        self._troubled: dict[str, Run] = {}
        self._points = 0
        self._reported: dict[str, dict[Problem, None]] = {}
        self._surroundings: tuple[tuple[Problem, ...], Mapping[str, str], tuple[str, ...]] | None = None
        # Starting from the clock means that a page which outlives the server never meets a revision twice.
        self._revision = time.time_ns() // 1_000_000
        self._snapshot: Snapshot | None = None

    def snapshot(self) -> Snapshot:
        """Made on demand, so that publishing thousands of runs does not copy the table each time."""
        with self._lock:
            if not self._snapshot or self._snapshot.revision != self._revision:
                problems, dumps, profiles = self._surroundings or ((), {}, ())
                problems += tuple(problem for reported in self._reported.values() for problem in reported)
                self._snapshot = Snapshot(
                    revision=self._revision,
                    loading=self._surroundings is None or bool(self._unread),
                    runs=self._runs.copy(),
                    loaded=len(self._runs) - len(self._unread),
                    points=self._points,
                    troubled=tuple(self._troubled.values()),
                    problems=problems,
                    dumps=dumps,
                    profiles=profiles,
                )
            return self._snapshot

    def get(self, name: str) -> Run | None:
        return self._runs.get(name)

    def publish(self, *runs: Run, removed: Iterable[str] = (), rewritten: bool = False) -> None:
        """`rewritten` says that the runs' files did more than grow, so earlier reports no longer hold."""
        with self._lock:
            for name in removed:
                self._points -= self._runs.pop(name).points
                self._unread.discard(name)
                self._troubled.pop(name, None)
                self._reported.pop(name, None)
            for run in runs:
                previous, self._runs[run.name] = self._runs.get(run.name), run
                self._points += run.points - (previous.points if previous else 0)
                self._troubled.pop(run.name, None)
                if run.problems:
                    self._troubled[run.name] = run
                (self._unread.discard if run.state == "CACHED" else self._unread.add)(run.name)
                if rewritten:
                    self._reported.pop(run.name, None)
                elif previous:
                    run.generation = previous.generation
            self._revision += 1

    def describe(
        self, problems: tuple[Problem, ...], dumps: Mapping[str, str], profiles: tuple[str, ...]
    ) -> None:
        """Set what the last look at the log folder found besides runs."""
        with self._lock:
            if self._surroundings != (problems, dumps, profiles):
                self._surroundings = problems, dumps, profiles
                self._revision += 1

    def report(self, problem: Problem) -> None:
        """Add a problem that showed only when a request decoded the value."""
        with self._lock:
            reported = self._reported.setdefault(problem.run, {})
            if problem not in reported and len(reported) < MAX_REPORTED_PROBLEMS:
                reported[problem] = None
                self._revision += 1

    def withdraw(self, run: str, file: str) -> None:
        """Drop what was reported of a file that no loader watches, once it has been read without fault."""
        with self._lock:
            for problem in [problem for problem in self._reported.get(run, ()) if problem.file == file]:
                del self._reported[run][problem]
                self._revision += 1

    def touch(self) -> None:
        """Make pages ask again, after a change outside the logs."""
        with self._lock:
            self._revision += 1
