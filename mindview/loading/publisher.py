"""Take a batch of runs through loading and saving, and hand them to the requests."""

import contextlib
import logging
import threading
from collections.abc import Iterable, Iterator

from mindview.loading.run_loader import RunLoader, Stopped
from mindview.loading.saver import Saver
from mindview.loading.watcher import FoundRun
from mindview.readers.records import Problem
from mindview.store.events_data import EventsData
from mindview.store.run import Run

logger = logging.getLogger(__name__)


class Publisher:
    def __init__(self, data: EventsData, saver: Saver) -> None:
        self.data, self.saver = data, saver
        self.look_again: set[str] = set()  # Runs to read at the next poll, even if the listing is the same.
        self.stopping = threading.Event()
        self.updating: set[int] = set()  # The threads that are in `update`.

    def update(self, batch: Iterable[FoundRun], *, from_scratch: bool = False) -> None:
        """Whatever goes wrong becomes a warning beside the run's last good data, and is tried again."""
        self.updating.add(threading.get_ident())
        try:
            self._update(batch, from_scratch)
        finally:
            self.updating.discard(threading.get_ident())

    def _update(self, batch: Iterable[FoundRun], from_scratch: bool) -> None:
        loaded: list[tuple[RunLoader, Run]] = []
        for found in batch:
            if previous := self.data.get(found.name):  # Else it has been deleted.
                with self._or_warning([found.name]):
                    loader = self._loader(found, previous, from_scratch, announce=not loaded)
                    loaded.append((loader, loader.load()))
        with self._or_warning([run.name for _, run in loaded]):
            saved = self.saver.save([run for _, run in loaded])
            for (loader, run), logs in zip(loaded, saved, strict=True):
                run.logs = logs
                if loader.look_again:
                    self.look_again.add(run.name)
                previous = self.data.get(run.name)
                if previous and (previous.state != "CACHED" or not run.holds_the_same_as(previous)):
                    self.data.update(run, rewritten=loader.rewritten or _lost_a_file(previous, run))

    def _loader(self, found: FoundRun, previous: Run, from_scratch: bool, *, announce: bool) -> RunLoader:
        first_time = previous.state != "CACHED"
        if first_time and announce:
            self.data.update(Run(found.name, found.files, "CACHING"))

        def progress(partial: Run) -> None:
            if self.stopping.is_set():
                raise Stopped
            if first_time:
                self.data.update(partial)

        known = {log.file.key: log for log in previous.logs} or self.saver.saved
        return RunLoader(found, {} if from_scratch else known, self.saver.index, progress, previous)

    @contextlib.contextmanager
    def _or_warning(self, names: list[str]) -> Iterator[None]:
        try:
            yield
        except Stopped:
            pass
        except Exception as error:
            logger.exception("Updating %s failed.", ", ".join(names))
            self.look_again.update(names)
            message = f"Updating this run failed with {error!r}. It is tried again."
            for run in filter(None, map(self.data.get, names)):
                if (problem := Problem(run.name, "", None, message)) not in run.problems:
                    failed = run.with_logs(run.logs)
                    failed.state, failed.problems = "CACHED", [*run.problems, problem]
                    self.data.update(failed)


def _lost_a_file(previous: Run, run: Run) -> bool:
    return previous.files != run.files and not {f.key for f in previous.files} <= {f.key for f in run.files}
