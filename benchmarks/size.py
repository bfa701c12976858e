"""Show that a request costs what it shows: compare MindView with itself on long, resumed and growing logs."""

import json
import re
import shutil
import statistics
from collections.abc import Callable
from functools import partial
from pathlib import Path

import click
import numpy as np
import psutil

from benchmarks.corpus import FORMATS, SPIKE, Corpus, corpus, events, header
from benchmarks.harness import Report, Server, mindview, report, require, seconds
from benchmarks.speed import workspace
from mindview.logs.folder import Logs

PARTS = "chart", "append", "opens", "lists"
TAG = "loss"  # Short, so that a billion points fit on a smaller disk.
CHART = {"tag": TAG, "max_points": 2000, "smoothing": 0.6}
REQUESTS = 21
OPENS = 15
LOG_NAME = FORMATS["tensorboard"][0]


def peak_mb(server: Server) -> float:
    """The highest resident memory of each process, added up. Pages that a fork shares count twice."""
    statuses = "".join(Path(f"/proc/{process.pid}/status").read_text() for process in server.processes())
    return sum(map(int, re.findall(r"VmHWM:\s*(\d+)", statuses))) / 1024


def chart(server: Server, logs: Corpus, **window: int) -> float:
    answer: list[bytes] = []
    took = seconds(lambda: answer.append(server.fetch("/api/v1/scalars", **CHART, **window)))
    (series,) = json.loads(answer[0])["series"]
    require(series["count"] == logs.steps and SPIKE in series["values"], "The chart lost its spike.")
    require(max(series["smoothed"]) > 0.4 * SPIKE, "The smoothed line lost its peak.")
    return took


def new_chart(server: Server, logs: Corpus) -> float:
    """Of all but the first points, so that nothing kept from an earlier request can serve."""
    return chart(server, logs, x_min=3)


def zoom(server: Server, logs: Corpus) -> float:
    answer: list[bytes] = []
    first = int(np.random.default_rng().integers(2, logs.steps - 200))
    took = seconds(
        lambda: answer.append(server.fetch("/api/v1/scalars", **CHART, x_min=first, x_max=first + 99))
    )
    steps = json.loads(answer[0])["series"][0]["steps"]
    require(steps == list(range(first - 1, first + 101)), "The zoom shows other steps.")
    return took


def examine(server: Server) -> None:
    kinds = {finding["kind"] for finding in server.api("findings")["findings"]}
    require("spike" in kinds, "The findings lost the spike.")
    require(
        str(SPIKE).encode() in server.fetch("/api/v1/table", column=f"max:{TAG}"), "The table lost the spike."
    )


def compare_lengths(table: Report, parent: Path) -> None:
    short, long = corpus(parent, "single", scale=0.01, tag=TAG), corpus(parent, "single", tag=TAG)
    with (
        workspace() as a,
        workspace() as b,
        mindview(short.folder, a) as small,
        mindview(long.folder, b) as large,
    ):
        small.loaded()
        large.loaded()
        asks: dict[str, Callable[[Server, Corpus], float]] = {
            "A smoothed chart": chart,
            "The same with nothing kept from earlier requests": new_chart,
            "A zoom to 100 steps": zoom,
        }
        for title, ask in asks.items():
            times = zip(*((ask(large, long), ask(small, short)) for _ in range(REQUESTS)), strict=True)
            ours, baseline = map(statistics.median, times)
            table.within(f"{title}, on 20 million points against 200,000", ours, baseline, 2)
        examine(large)
        table.within("Peak memory there, with findings and the table", peak_mb(large), 300, 1, "MB")
        sent = large.size_of("/api/v1/scalars", tag=TAG)
        table.within(f"The same after sending every point ({sent >> 20:,} MB)", peak_mb(large), 300, 1, "MB")


def append(path: Path, first: int, count: int, tags: int = 10) -> None:
    """Steps from 16,384 to 2 million are equally long in a log."""
    steps = np.arange(first, first + count) + 20_000
    values = {
        f"tag_{number}": np.random.default_rng(number).random(count, np.float32) for number in range(tags)
    }
    with path.open("ab") as file:
        file.write((b"" if file.tell() else header("tensorboard")) + events("tensorboard", steps, values))


def bytes_read(action: Callable[[], object]) -> int:
    before: int = psutil.Process().io_counters().read_chars
    action()
    return int(psutil.Process().io_counters().read_chars - before)


def appending(resume_at: int) -> float:
    with workspace() as folder, workspace() as index:
        append(folder / LOG_NAME, 0, 50_000)
        append(folder / LOG_NAME, resume_at, 20_000)
        with Logs.read(folder, index) as logs:
            sizes = []
            for first in range(resume_at + 20_000, resume_at + 21_000, 100):
                append(folder / LOG_NAME, first, 100)
                sizes.append(bytes_read(logs.refresh))
            require(logs.snapshot().points == 10 * (resume_at + 21_000), "The resumed run has other points.")
    return statistics.mean(sizes) / 1024


def compare_indexes(table: Report) -> None:
    def size(index: Path) -> float:
        return sum(path.stat().st_size for path in index.glob("index/*/*")) / 1024

    with workspace() as folder, workspace() as used, workspace() as fresh:
        for first in range(0, 200, 5):
            append(folder / LOG_NAME, first, 5, tags=500)
            Logs.read(folder, used).close()
        Logs.read(folder, fresh).close()
        table.within(
            "The index after 40 opens of a growing log, against a fresh one", size(used), size(fresh), 2, "kB"
        )


def compare_lists(table: Report, logs: Corpus) -> None:
    def trial() -> list[float]:
        with workspace() as index, mindview(logs.folder, index) as server:
            opened = server.loaded()
            return [
                opened,
                *(seconds(partial(server.fetch, f"/api/v1/{name}")) for name in ("runs", "findings")),
            ]

    opened, runs, findings = map(statistics.median, zip(*(trial() for _ in range(OPENS)), strict=True))
    table.within("First `/runs` on `many`, against its first open", runs, opened, 1)
    table.within("First `/findings` on `many`, against its first open", findings, opened, 1)


def measure_largest(parent: Path, points: int) -> None:
    needed = points * 59
    free = shutil.disk_usage(parent).free
    if free + sum(path.stat().st_size for path in parent.glob("single-*/*/*")) < needed:
        raise click.UsageError(f"That takes {needed >> 30} GB in {parent}, which has {free >> 30} GB free.")
    logs = corpus(parent, "single", scale=points / 20e6, tag=TAG)
    figures = {}
    with workspace(parent) as index:
        for title in "First open", "Reopen":
            with mindview(logs.folder, index) as server:
                figures[title] = f"{server.loaded():.2f} s"
                require(server.api("status")["points"] == logs.points, "MindView lost points.")
                figures[f"{title}: first smoothed chart"] = f"{chart(server, logs):.3f} s"
                for name, ask in ("smoothed chart", chart), ("zoom to 100 steps", zoom):
                    figures[f"{title}: {name}"] = (
                        f"{statistics.median(ask(server, logs) for _ in range(5)):.3f} s"
                    )
                figures[f"{title}: findings and the table"] = f"{seconds(partial(examine, server)):.2f} s"
                figures[f"{title}: peak memory"] = f"{peak_mb(server):.0f} MB"
        for title, folder in ("The log", logs.folder), ("The index", index):
            figures[title] = f"{sum(path.stat().st_size for path in folder.rglob('*')) / 1e9:.1f} GB"
    print(f"| One series of {logs.points:,} points | |\n| --- | --- |")
    print("\n".join(f"| {title} | {figure} |" for title, figure in figures.items()))


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--logs", "kept", type=Path, help="Keep the generated logs (1 GB) here, for the next run.")
@click.option(
    "--largest", type=int, metavar="POINTS", help="Only measure one log this long: 59 bytes of disk each."
)
def main(parts: tuple[str, ...], kept: Path | None, largest: int | None) -> None:
    with workspace() as scratch:
        (parent := kept or scratch).mkdir(parents=True, exist_ok=True)
        if largest:
            measure_largest(parent, largest)
            return
        with report() as table:
            for part in parts or PARTS:
                if part == "chart":
                    compare_lengths(table, parent)
                elif part == "append":
                    title = "Read for an append after a resume, against no resume"
                    table.within(title, appending(40_000), appending(50_000), 2, "kB")
                elif part == "opens":
                    compare_indexes(table)
                else:
                    compare_lists(table, corpus(parent, "many"))


if __name__ == "__main__":
    main()
