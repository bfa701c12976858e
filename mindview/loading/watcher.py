"""Notice which runs are new, changed or gone."""

import math
import operator
from collections.abc import Iterable, Iterator, Mapping

from msgspec import Struct
from msgspec.structs import replace

from mindview.loading.grouping import Files
from mindview.loading.search import Search
from mindview.loading.sources import Source, below
from mindview.readers.records import Listing, SourceFile

SMALL_RUN_BYTES = 256 << 10

RunsByPrefix = dict[str, dict[str, Files]]  # Then by name.


class FoundRun(Struct, gc=False):
    name: str
    source: Source
    files: tuple[SourceFile, ...]
    size: int = 0  # These three follow from the others.
    changed_ns: int = 0
    is_small: bool = False  # Reading it takes Python's time, not the scanner's, the disk's or the network's.

    def __post_init__(self) -> None:
        for file in self.files:
            self.size += file.size
            if file.mtime_ns > self.changed_ns:
                self.changed_ns = file.mtime_ns
        self.is_small = self.size <= SMALL_RUN_BYTES and not self.source.remote


def runs_of(searches: Mapping[str, Search]) -> RunsByPrefix:
    return {prefix: search.runs for prefix, search in searches.items()}


def named(runs: RunsByPrefix, sources: Mapping[str, Source]) -> Iterator[FoundRun]:
    for prefix, found in runs.items():
        for name, files in found.items():
            yield FoundRun(below(prefix, name) if prefix else name, sources[prefix], files)


def newest_first(runs: Iterable[FoundRun]) -> list[FoundRun]:
    return sorted(runs, key=operator.attrgetter("changed_ns"), reverse=True)


class SummaryWatcher:
    """`sources` maps a prefix for run names, empty for a lone log folder, to the place that holds them."""

    def __init__(self, sources: Mapping[str, Source]) -> None:
        self.sources = sources
        self.runs: dict[str, FoundRun] = {}
        self.listing = Listing()
        self._searches = {prefix: Search(source) for prefix, source in sources.items()}
        self._merged = [search.listing for search in self._searches.values()]  # A search replaces its own.

    @property
    def following_seconds(self) -> float:
        return sum(search.following_seconds for search in self._searches.values())

    def is_complete(self, patience_seconds: float = 0) -> bool:
        return all(search.is_complete(patience_seconds) for search in self._searches.values())

    def start_over(self) -> None:
        for search in self._searches.values():
            search.start_over()

    def adopt(self, searches: Mapping[str, Search]) -> None:
        """Go on from searches that another process has made, by prefix."""
        for prefix, search in searches.items():
            self._searches[prefix], search.source = search, self.sources[prefix]

    def expect(self, runs: RunsByPrefix) -> list[FoundRun]:
        """Know of runs before the search that found them. The next poll gives what differs."""
        self.runs = {run.name: run for run in named(runs, self.sources)}
        return list(self.runs.values())

    def poll(self, seconds: float = math.inf, *, follow: bool = False) -> tuple[list[FoundRun], list[str]]:
        """Go on searching. Gives the runs that are new or changed, and the names of those that are gone."""
        for search in self._searches.values():
            search.look(seconds, follow=follow)
        is_complete = self.listing.is_complete or self.is_complete()
        listings = [search.listing for search in self._searches.values()]
        if all(map(operator.is_, listings, self._merged)) and is_complete == self.listing.is_complete:
            return [], []
        self._merged, previous = listings, self.runs
        self._merge(Listing(is_complete=is_complete))
        changed = [run for name, run in self.runs.items() if previous.get(name) != run]
        return changed, [name for name in previous if name not in self.runs]

    def _merge(self, merged: Listing) -> None:
        runs = {run.name: run for run in named(runs_of(self._searches), self.sources)}
        for prefix, search in self._searches.items():
            listing = search.listing
            merged.dumps.update((below(prefix, name), path) for name, path in listing.dumps.items())
            merged.files.update((below(prefix, name), file) for name, file in listing.files.items())
            merged.only_logs |= listing.only_logs
            merged.profiles += (below(prefix, name) for name in listing.profiles)
            merged.problems += (replace(item, run=below(prefix, item.run)) for item in listing.problems)
            merged.near_misses += (
                replace(item, file=below(prefix, item.file)) for item in listing.near_misses
            )
        self.runs, self.listing = runs, merged
