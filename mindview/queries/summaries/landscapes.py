"""Loss landscapes: which there are, and each one's surface."""

from collections.abc import Sequence

from msgspec import Struct

from mindview.errors import NotFound
from mindview.logs.decoding import latest
from mindview.logs.folder import Logs
from mindview.logs.remembered import remembered
from mindview.readers.formats import natural_key
from mindview.readers.landscapes import Landscape, decode
from mindview.store.run import Run


class LandscapeSummary(Struct, frozen=True):
    run: str
    tag: str
    interval: tuple[int, int] | None  # The first and last checkpoint of its path; None for the final surface.
    unit: str


class LandscapeList(Struct, frozen=True):
    landscapes: list[LandscapeSummary]


def landscapes(logs: Logs, run: Sequence[str] = ()) -> LandscapeList:
    """The landscapes of the named runs, or of all: each run's intervals in order, then its final surface."""
    return LandscapeList([summary for each in logs.runs(run) for summary in _summaries(logs, each)])


def surface(logs: Logs, run: str, tag: str) -> Landscape:
    """The losses on a landscape's grid, with its training path and convergence point."""
    if landscape := _latest(logs, logs.run(run), tag):
        return landscape
    raise NotFound(f"The run {run!r} has no readable landscape {tag!r}.", "unknown_tag")


@remembered
def _summaries(logs: Logs, run: Run) -> list[LandscapeSummary]:
    summaries = []
    for tag in sorted(run.tags("landscape"), key=natural_key):
        if landscape := _latest(logs, run, tag):
            path = landscape.path
            interval = (path.intervals[0], path.intervals[-1]) if path else None
            summaries.append(LandscapeSummary(run.name, tag, interval, landscape.unit))
    return sorted(summaries, key=lambda summary: summary.interval is None)


def _latest(logs: Logs, run: Run, tag: str) -> Landscape | None:
    return latest(logs, run, run.items(tag, "landscape"), f"the landscape {tag!r}", decode)
