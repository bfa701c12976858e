"""Hand what the loaders have read to requests, as immutable snapshots."""

import threading
import time
from collections.abc import Container, Iterable, Mapping

from msgspec import Struct

from mindview.readers.formats import natural_key
from mindview.readers.records import Listing, NearMiss, Problem, SourceFile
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
    files: Mapping[str, SourceFile]  # These five are as in a Listing.
    dumps: Mapping[str, str]
    profiles: tuple[str, ...]
    near_misses: tuple[NearMiss, ...]
    only_logs: Container[str]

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
        self._surroundings: tuple[Listing, tuple[Problem, ...]] = Listing(), ()
        # Starting from the clock means that a page which outlives the server never meets a revision twice.
        self._revision = time.time_ns() // 1_000_000
        self._snapshot: Snapshot | None = None

    def snapshot(self) -> Snapshot:
        """Made on demand, so that publishing thousands of runs does not copy the table each time."""
        with self._lock:
            if not self._snapshot or self._snapshot.revision != self._revision:
                listing, own = self._surroundings
                reported = (problem for problems in self._reported.values() for problem in problems)
                self._snapshot = Snapshot(
                    revision=self._revision,
                    loading=not listing.is_complete or bool(self._unread),
                    runs=self._runs.copy(),
                    loaded=len(self._runs) - len(self._unread),
                    points=self._points,
                    troubled=tuple(self._troubled.values()),
                    problems=(*listing.problems, *own, *reported),
                    files=listing.files,
                    dumps=listing.dumps,
                    profiles=tuple(listing.profiles),
                    near_misses=tuple(listing.near_misses),
                    only_logs=listing.only_logs,
                )
            return self._snapshot

    def get(self, name: str) -> Run | None:
        return self._runs.get(name)

    def publish(self, *runs: Run, removed: Iterable[str] = ()) -> None:
        """Add the runs that a look at the log folder found, and drop those that are gone."""
        with self._lock:
            for name in removed:
                self._points -= self._runs.pop(name).points
                self._unread.discard(name)
                self._troubled.pop(name, None)
                self._reported.pop(name, None)
            self._runs.update(new := {run.name: run for run in runs})
            self._unread.update(new)
            self._revision += 1

    def update(self, run: Run, *, rewritten: bool = False) -> None:
        """`rewritten` says that the run's files did more than grow, so earlier reports no longer hold."""
        with self._lock:
            if not (previous := self._runs.get(run.name)):
                return  # It was deleted while it was being read.
            self._runs[run.name] = run
            self._points += run.points - previous.points
            self._troubled.pop(run.name, None)
            if run.problems:
                self._troubled[run.name] = run
            (self._unread.discard if run.state == "CACHED" else self._unread.add)(run.name)
            if rewritten:
                self._reported.pop(run.name, None)
            else:
                run.generation = previous.generation
            self._revision += 1

    def describe(self, listing: Listing, own_problems: tuple[Problem, ...]) -> None:
        """Set what the last look at the log folder found besides runs, and what is wrong with the index."""
        with self._lock:
            if self._surroundings != (listing, own_problems):
                self._surroundings = listing, own_problems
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
