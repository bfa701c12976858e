"""Decide when what has been read goes to the index. Nothing else saves it."""

import functools
from collections.abc import Iterable, Sequence

from mindview.store.chunks import LogState
from mindview.store.index import Index
from mindview.store.run import Run


class Saver:
    def __init__(self, index: Index) -> None:
        self.index = index

    @functools.cached_property
    def saved(self) -> dict[str, LogState]:
        """What the index has of each log, by its file's key."""
        return self.index.load()

    def catch_up(self) -> None:
        """Learn of the logs that another process has indexed meanwhile."""
        for key, log in self.index.load(only_new=True).items():
            self.saved.setdefault(key, log)

    def save(self, runs: Sequence[Run], *, everything: bool = False) -> list[Sequence[LogState]]:
        """Give each run's logs as they then are. Runs share a write, which costs more than a small scan."""
        now = self.save_logs([log for run in runs for log in run.logs], everything=everything)
        return [[now.get(log.file.key, log) for log in run.logs] if now else run.logs for run in runs]

    def save_logs(self, logs: Iterable[LogState], *, everything: bool = False) -> dict[str, LogState]:
        """Give those that were due, by their files' keys."""
        due = [log for log in logs if _is_due(log, self.saved.get(log.file.key), everything)]
        now = {log.file.key: log for log in self.index.save(due, self.saved)}
        self.saved.update(now)
        return now

    def start_over_if_dead(self, runs: Iterable[Run], share: float) -> bool:
        """If the index has more dead bytes than this share of its live ones. Then every run is due again."""
        if dead := self.index.is_dead_by(share, (log for run in runs for log in run.logs)):
            self.index.start_over()
            self.saved.clear()
        return dead


def _is_due(log: LogState, old: LogState | None, everything: bool) -> bool:
    """The few new points of a growing log wait in memory, until they fill a chunk."""
    if not old or old is log or old == log:
        return not old
    kept, added = log.chunks[: len(old.chunks)], log.chunks[len(old.chunks) :]
    gathering = kept == old.chunks and all(isinstance(chunk.data, bytes) for chunk in added)
    return everything or not gathering
