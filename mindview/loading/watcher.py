"""Notice which runs are new, changed or gone."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from mindview.loading.search import Search, below
from mindview.loading.sources import Source
from mindview.readers.records import Listing, SourceFile

SMALL_RUN_BYTES = 256 << 10

HeadStart = Callable[[], dict[str, Search]]  # Gives searches that another process has made, by prefix.


class FoundRun(NamedTuple):
    name: str
    source: Source
    files: tuple[SourceFile, ...]

    @property
    def is_small(self) -> bool:
        """Whether reading it takes Python's time rather than the scanner's, the disk's or the network's."""
        return not self.source.remote and sum(file.size for file in self.files) <= SMALL_RUN_BYTES


class SummaryWatcher:
    """`sources` maps a prefix for run names, empty for a lone log folder, to the place that holds them."""

    def __init__(self, sources: Mapping[str, Source], head_start: HeadStart = dict) -> None:
        self.sources, self._head_start = sources, head_start
        self.runs: dict[str, FoundRun] = {}
        self.listing = Listing()
        self._searches = {prefix: Search(source) for prefix, source in sources.items()}

    def poll(self) -> tuple[list[FoundRun], list[str]]:
        """The runs that are new or changed, and the names of those that are gone."""
        ready, self._head_start = self._head_start(), dict
        self._searches |= ready
        runs, merged = {}, Listing()
        for prefix, search in self._searches.items():
            source = search.source = self.sources[prefix]
            if prefix not in ready:
                search.look()
            for name, files in search.runs.items():
                name = below(prefix, name)
                runs[name] = FoundRun(name, source, files)
            listing = search.listing
            merged.dumps.update((below(prefix, name), path) for name, path in listing.dumps.items())
            merged.files.update((below(prefix, name), file) for name, file in listing.files.items())
            merged.profiles += (below(prefix, name) for name in listing.profiles)
            merged.problems += (replace(item, run=below(prefix, item.run)) for item in listing.problems)
        previous, self.runs, self.listing = self.runs, runs, merged
        changed = [run for name, run in runs.items() if previous.get(name) != run]
        return changed, [name for name in previous if name not in runs]
