"""Check forward passes in the background, and keep up with a dump that is still being written."""

import contextlib
import threading
import time
from concurrent.futures import ThreadPoolExecutor, TimeoutError
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mindview.cache import Cache, estimate_bytes
from mindview.opcheck import files
from mindview.opcheck.check import Examination, Options, check_all, default_jobs, examine
from mindview.opcheck.dump import Site, operators_below
from mindview.opcheck.operator import Array
from mindview.opcheck.results import OperatorResult
from mindview.opcheck.rules import chunks

PATIENCE_SECONDS = 0.5  # A request waits this long, and then says that the work goes on.
RESCAN_SECONDS = 1.0
RESCAN_DUTY = 0.1  # Looking for changes in a huge dump takes at most this share of the time.

# Half decades of the error as a multiple of what is allowed. The outer bins take all that lies beyond.
RATIO_EDGES = 10.0 ** np.arange(-3, 4.5, 0.5)

_OPTIONS = Options(guarded=True)
_JOBS = max(default_jobs() // 2, 1)  # The rest is for the dashboard.


class Progress(NamedTuple):
    checking: bool
    total: int
    results: list[OperatorResult]  # So far, in execution order.


class Closeup(NamedTuple):
    examination: Examination
    histograms: list[Array]  # For each output, counts between RATIO_EDGES.


class _PassCheck:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._sites: list[Site] = []
        self._results: dict[Site, tuple[int, OperatorResult]] = {}
        self._checking, self._next_scan = True, 0.0
        self._thread: threading.Thread | None = None
        self._lock = threading.Lock()

    def progress(self) -> Progress:
        with self._lock:
            if not (self._thread and self._thread.is_alive()) and time.monotonic() >= self._next_scan:
                self._thread = threading.Thread(target=self._scan, name="opcheck-scan", daemon=True)
                self._thread.start()
        if self._thread:
            self._thread.join(PATIENCE_SECONDS)
        with self._lock:
            results = [self._results[site][1] for site in self._sites if site in self._results]
            return Progress(self._checking, len(self._sites), results)

    def _scan(self) -> None:
        started = time.monotonic()
        stamps = {site: _stamp(site) for site in operators_below(Site(self.root, ()), guarded=True)}
        pause = max(RESCAN_SECONDS, (time.monotonic() - started) / RESCAN_DUTY)
        kept = {site: entry for site, entry in self._results.items() if stamps.get(site) == entry[0]}
        if len(kept) < len(stamps):  # What an unreadable operator refers to may have come.
            kept = {site: entry for site, entry in kept.items() if entry[1].verdict != "unreadable"}
        stale = [site for site in stamps if site not in kept]
        with self._lock:
            self._sites, self._results, self._checking = list(stamps), kept, bool(stale)
        with contextlib.suppress(RuntimeError):  # No work can be queued once the interpreter is exiting.
            for site, result in zip(stale, check_all(stale, _OPTIONS, _JOBS), strict=True):
                with self._lock:
                    self._results[site] = stamps[site], result
            with self._lock:
                self._checking, self._next_scan = False, time.monotonic() + pause


_closeup_pool = ThreadPoolExecutor(1, "opcheck-closeup")


def progress(cache: Cache, root: Path) -> Progress:
    """Start or go on checking a forward pass. Only operators whose files have changed are checked again."""
    found = cache.get(root, lambda: _PassCheck(root)).progress()
    cache.resize(root, estimate_bytes(found))
    return found


def closeup(cache: Cache, site: Site) -> Closeup | None:
    """One operator with its tensors, or None while they are being computed."""
    future = cache.get(site, lambda: _closeup_pool.submit(_compute_closeup, site), version=_stamp(site))
    try:
        found = future.result(PATIENCE_SECONDS)
    except TimeoutError:
        return None
    cache.resize(site, estimate_bytes(found, depth=8))
    return found


def _compute_closeup(site: Site) -> Closeup:
    examination, histograms = examine(site, _OPTIONS), []
    for expected, output in examination.pairs:
        histograms.append(np.zeros(len(RATIO_EDGES) - 1, np.int64))
        with np.errstate(all="ignore"):
            for chunk in chunks(expected, output, 1.0) if expected.values.size == output.values.size else ():
                bins = np.searchsorted(RATIO_EDGES[1:-1], chunk.ratios)
                histograms[-1] += np.bincount(bins, minlength=len(histograms[-1]))
    return Closeup(examination, histograms)


def _stamp(site: Site) -> int:
    collective = site.name in ("AllReduceOperation", "AllGatherOperation")
    ranks = files.rank_sites(site, guarded=True).values() if collective else ()
    return hash(tuple(files.stamp(each.folder) for same in ([site], *ranks) for each in same))
