"""Tell which trace files are the ranks of one profile, from their places and their first bytes."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Mapping

from mindview.readers.formats import natural_key
from mindview.readers.traces import Head

TOGETHER_SECONDS = 300  # Allows for the clocks of different machines.

# Folders that a profiler or a launcher makes for one rank.
_OWN_FOLDER = re.compile(
    r"(?i:rank|worker|node)[-_]?\d+|.*_ascend_(?:pt|ms)|ASCEND_PROFILER_OUTPUT|PROF_.*|device_\d+|timeline"
    r"|mindstudio_profiler_output"
)
_RANK = re.compile(r"rank[-_]?(\d{1,9})", re.IGNORECASE)


def folder_of(name: str) -> str:
    """The folder that holds a trace, and those of the other ranks."""
    folder = posixpath.dirname(name)
    while _OWN_FOLDER.fullmatch(posixpath.basename(folder)):
        folder = posixpath.dirname(folder)
    return folder or "."


def group(heads: Mapping[str, Head]) -> dict[str, dict[str, int | None]]:
    """Profiles by name, each with its traces and their ranks. One that is alone in a folder has its name."""
    by_folder: dict[str, list[list[tuple[str, Head]]]] = defaultdict(list)
    for name in sorted(heads, key=lambda name: (heads[name].seconds or 0, natural_key(name))):
        head, profiles = heads[name], by_folder[folder_of(name)]
        if head.rank is None and (numbers := _RANK.findall(name)):
            head = head._replace(rank=int(numbers[-1]))
        if open_profile := next((each for each in reversed(profiles) if _joins(head, each)), None):
            open_profile.append((name, head))
        else:
            profiles.append([(name, head)])
    named = {}
    for folder, profiles in by_folder.items():
        for traces in profiles:
            traces.sort(key=lambda trace: trace[1].rank or 0)
            name = folder if len(profiles) == 1 and (folder != "." or len(traces) > 1) else traces[0][0]
            named[name] = {trace: head.rank for trace, head in traces}
    return {name: named[name] for name in sorted(named, key=natural_key)}


def _joins(head: Head, traces: list[tuple[str, Head]]) -> bool:
    first = traces[0][1]
    return (
        None not in (head.rank, first.rank)
        and head.world_size == first.world_size
        and (not head.seconds or not first.seconds or head.seconds - first.seconds <= TOGETHER_SECONDS)
        and all(head.rank != other.rank for _, other in traces)
    )
