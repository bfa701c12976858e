"""Open large traces, made by playing a small one again and again, and print ratios beside their targets."""

import gzip
import itertools
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import click
import msgspec

from benchmarks.harness import Server, mindview, program, report, require, seconds

SAMPLE = next(Path(__file__).parents[1].glob("tests/samples/profiles/with_stack/*.gz"))
ID_KEYS = "correlation", "External id", "Ev Idx"
ID_STRIDE = 1_000_000
PLACES = 0.11, 0.29, 0.5, 0.73, 0.91
ZOOMS = 1, 10, 100, 1000, 100_000  # Times into the whole trace; and last, one microsecond.

# A child's peak memory starts at its parent's, so the parent must be smaller than this benchmark.
MEASURE = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
"""
# What the plugin's loader does for one file, without TensorBoard around it.
PEER = """
import sys, tempfile
from torch_tb_profiler.profiler.data import RunProfileData
from torch_tb_profiler.profiler.run_generator import RunGenerator
with tempfile.TemporaryDirectory() as cache:
    data = RunProfileData.parse("worker", None, sys.argv[1], cache)
    RunGenerator("worker", None, data).generate_run_profile()
"""


class Made(NamedTuple):
    path: Path
    spans: int


class Measured(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_mb: float


def replay(sample: Path, folder: Path, megabytes: tuple[int, ...]) -> list[Made]:
    """Each copy has times, step numbers and ids of its own. A trace begins as the next smaller one does."""
    document = json.loads(gzip.decompress(sample.read_bytes()))
    events = document.pop("traceEvents")
    timed = [event for event in events if event["ph"] != "M" and event.get("cat") not in ("Trace", None)]
    period = int(max(e["ts"] + e.get("dur", 0) for e in timed) - min(e["ts"] for e in timed)) + 1
    steps = len({event["name"] for event in timed if event["name"].startswith("ProfilerStep#")})
    head = json.dumps(document | {"traceEvents": [event for event in events if event["ph"] == "M"]})
    growing, made, copies = folder / "growing", [], itertools.count(1)
    growing.write_text(head.removesuffix("]}"))
    for size in megabytes:
        with growing.open("ab") as file:
            while file.tell() < size * 1e6:
                played = next(copies)
                copy = msgspec.json.encode([_shifted(event, played - 1, period, steps) for event in timed])
                file.write(b",\n" + msgspec.json.format(copy, indent=0)[1:-1])
        path = folder / f"{size}.pt.trace.json"
        (shutil.move if size == megabytes[-1] else shutil.copyfile)(growing, path)
        with path.open("ab") as file:
            file.write(b"]}\n")
        made.append(Made(path, played * sum(event["ph"] == "X" for event in timed)))
    return made


def _shifted(event: dict[str, Any], copy: int, period_us: int, steps: int) -> dict[str, Any]:
    event = event | {"ts": round(event["ts"] + copy * period_us, 3)}
    if "id" in event:
        event["id"] += copy * ID_STRIDE
    if args := event.get("args"):
        event["args"] = args | {key: args[key] + copy * ID_STRIDE for key in ID_KEYS if key in args}
    if event["name"].startswith("ProfilerStep#"):
        event["name"] = f"ProfilerStep#{int(event['name'].partition('#')[2]) + copy * steps}"
    return event


def run(*command: object) -> tuple[Measured, list[str]]:
    output = subprocess.check_output([sys.executable, "-c", MEASURE, *map(str, command)], text=True)
    *lines, figures = output.splitlines()
    return Measured(*map(float, figures.split())), lines


def profile(trace: Made, workspace: Path) -> Measured:
    measured, lines = run(program("mindview"), "profile", trace.path, "--workspace", workspace, "--json")
    answer = json.loads(lines[0])
    require((answer["profiles"][0]["spans"], answer["warnings"]) == (trace.spans, []), "MindView lost spans.")
    return measured


def median(runs: list[Measured]) -> Measured:
    return Measured(*map(statistics.median, zip(*runs, strict=True)))


def in_turns(*actions: Callable[[], None]) -> list[float]:
    """Median seconds for one window. Taking turns spreads the machine's noise over both."""
    rounds = [[seconds(action) / len(PLACES) for action in actions] for _ in range(15)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def windows_of(server: Server) -> list[Callable[[], None]]:
    """For each zoom: all rows and counters, 1,400 pixels wide, at five places."""
    server.loaded()
    trace = server.api("profile/list")["profiles"][0]["traces"][0]["name"]
    timeline = server.api("profile/timeline", trace=trace)
    shown = {"trace": trace, "width": 1400, "counter": range(len(timeline["counters"]))}

    def look(length: float) -> None:
        for share in PLACES:
            start = share * (timeline["us"] - length)
            server.fetch("/api/v1/profile/window", start_us=start, end_us=start + length, **shown)

    lengths = *(timeline["us"] / zoom for zoom in ZOOMS), 1
    return [partial(look, length) for length in lengths]


@click.command(help=__doc__)
@click.option("--peer", metavar="PYTHON", help="An interpreter that has torch-tb-profiler.")
@click.option("--sample", type=Path, default=SAMPLE, help="The gzipped trace to play.")
@click.option("--megabytes", default=200, show_default=True, help="Others are a tenth and five times of it.")
def main(peer: str | None, sample: Path, megabytes: int) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        folder, sizes = Path(temporary), (megabytes // 10, megabytes, megabytes * 5)
        small, middle, large = replay(sample, folder, sizes)
        first = median([profile(middle, folder / f"workspace_{number}") for number in range(3)])
        again = median([profile(middle, folder / "workspace_0") for _ in range(5)])
        largest = profile(large, folder / "workspace_0")
        with (
            mindview(small.path, folder / "small") as one,
            mindview(large.path, folder / "workspace_0") as other,
        ):
            windows = [in_turns(*pair) for pair in zip(windows_of(one), windows_of(other), strict=True)]
        theirs = run(peer, "-c", PEER, middle.path)[0] if peer else None
    print(f"{middle.spans:,} spans in {megabytes} MB\n")
    with report() as table:
        if theirs:
            table.faster(
                f"{megabytes} MB to all tables, against torch-tb-profiler", first.seconds, theirs.seconds, 12
            )
            table.faster("Its CPU time, over all threads", first.cpu_seconds, theirs.cpu_seconds, 12)
            table.within("Its peak memory", first.peak_mb, theirs.peak_mb, 0.25, "MB")
        table.faster("Reopening it from the index", again.seconds, first.seconds, 5)
        table.within(f"{sizes[2]:,} MB, against {megabytes} MB", largest.seconds, first.seconds, 6)
        table.within("Its peak memory, against its size", largest.peak_mb, sizes[2], 1, "MB")
        for zoom, (on_small, on_large) in zip([*(f"1/{z:,}" for z in ZOOMS), "1 µs"], windows, strict=True):
            table.within(
                f"A window of {zoom} on {sizes[2]:,} MB, against {sizes[0]} MB", on_large, on_small, 2
            )


if __name__ == "__main__":
    main()
