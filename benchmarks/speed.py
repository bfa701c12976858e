"""Open the same logs with MindView and TensorBoard in turn, and print medians and ratios."""

import contextlib
import shutil
import statistics
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import click

from benchmarks.corpus import Corpus, corpus
from benchmarks.harness import Report, Server, WrongAnswer, report, seconds, until
from benchmarks.peers import MindView, Peer, TensorBoard

OPEN_TARGETS = {"sweep": 8, "long": 8, "wide": 5, "many": 3}
PARTS = (*OPEN_TARGETS, "browser", "mindspore", "scale", "idle")
IDLE_SECONDS = 30
MAX_OPENS = 20
CHARTED_TAGS = [f"layer_{number}/grad_norm" for number in range(1, 5)]  # Each is asked for once.

Figures = dict[str, float]


@contextlib.contextmanager
def workspace(parent: Path | None = None) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="mindview-", dir=parent) as folder:
        yield Path(folder)


def measure(peer: Peer) -> Figures:
    with peer.server:
        opened, times, spikes = peer.opened(), [], []
        for tag in CHARTED_TAGS:
            started = time.perf_counter()
            chart = peer.chart(tag)
            times.append(time.perf_counter() - started)
            spikes.append(peer.spikes_in(chart))
        memory = peer.server.anonymous_mb()
    return {"open": opened, "chart": statistics.median(times), "spikes": min(spikes), "memory": memory}


def ours(logs: Corpus) -> Figures:
    with workspace() as folder:
        return measure(MindView(logs, folder)) | {"reopen": measure(MindView(logs, folder))["open"]}


def in_turn(repeats: int, *trials: Callable[[], Figures]) -> list[Figures]:
    """Medians. A first round, which fills the page cache, is not counted."""
    samples: list[dict[str, list[float]]] = [defaultdict(list) for _ in trials]
    for _ in range(1 + repeats):
        for trial, found in zip(trials, samples, strict=True):
            for name, figure in trial().items():
                found[name].append(figure)
    return [{name: statistics.median(figures[1:]) for name, figures in found.items()} for found in samples]


def compare_shape(table: Report, shape: str, logs: Corpus, repeats: int) -> None:
    we, they = in_turn(repeats, lambda: ours(logs), lambda: measure(TensorBoard(logs)))
    table.faster(f"First open of `{shape}`", we["open"], they["open"], OPEN_TARGETS[shape])
    if shape == "sweep":
        table.faster("Reopen of `sweep`", we["reopen"], they["open"], 13)
        spikes = f"{we['spikes']:.0f} spikes against {they['spikes']:.0f}"
        table.faster(f"A chart of 100 runs ({spikes})", we["chart"], they["chart"], 20)
    if shape != "long":
        table.within(f"Memory on `{shape}`", we["memory"], they["memory"], 1, "MB")


def compare_pages(table: Report, shape: str, logs: Corpus, repeats: int) -> None:
    from playwright.sync_api import sync_playwright

    def visit(peer: Peer) -> Figures:
        with peer.server:
            peer.opened()
            with browser.new_context(viewport={"width": 1400, "height": 900}, bypass_csp=True) as context:
                page = context.new_page()
                page.goto(peer.server.url, wait_until="commit")
                drawn = page.wait_for_function(f"{peer.drawn} && performance.now()", timeout=300_000)
                return {"drawn": drawn.json_value() / 1000}

    with sync_playwright() as playwright, workspace() as folder:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        we, they = in_turn(repeats, lambda: visit(MindView(logs, folder)), lambda: visit(TensorBoard(logs)))
    table.faster(f"First chart in the browser, `{shape}`", we["drawn"], they["drawn"], 2)


def compare_scales(table: Report, small: Corpus, large: Corpus, repeats: int) -> None:
    one, ten = in_turn(repeats, lambda: ours(small), lambda: ours(large))
    for name, title, times, unit in (
        ("open", "first open", 11, "s"),
        ("memory", "memory", 1.5, "MB"),
        ("chart", "a chart of 100 runs", 3, "s"),
    ):
        table.within(f"`sweep` × 10 against × 1: {title}", ten[name], one[name], times, unit)


def chart_while_loading(logs: Corpus) -> Figures:
    """Chart the first ten runs, again and again from when they are read until all runs are."""
    runs, busy, idle = list(logs.spikes)[:10], list[float](), list[float]()

    def chart(server: Server) -> bytes:
        return server.fetch("/api/v1/scalars", tag=CHARTED_TAGS[0], run=runs, max_points=1000)

    def open_once() -> None:
        with workspace() as folder, (server := MindView(logs, folder).server):
            until(lambda: chart(server).count(b'"count":%d' % logs.steps) == len(runs))
            while server.api("status")["loading"]:
                busy.append(seconds(partial(chart, server)))
                time.sleep(0.05)
            idle.extend(seconds(partial(chart, server)) for _ in range(20))

    for _ in range(MAX_OPENS):  # One can end before enough charts have been timed.
        open_once()
        if len(busy) > 2:
            return {"busy": statistics.median(busy), "idle": statistics.median(idle)}
    raise WrongAnswer("Loading ended before a chart could be timed.")


def idle_percent(logs: Corpus) -> float:
    with workspace() as folder, (server := MindView(logs, folder).server):
        server.loaded()
        time.sleep(5)
        before = server.cpu_seconds()
        time.sleep(IDLE_SECONDS)
        return 100 * (server.cpu_seconds() - before) / IDLE_SECONDS


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--logs", "kept", type=Path, help="Keep the generated logs (8 GB) here, for the next run.")
@click.option("--repeats", default=5, show_default=True)
def main(parts: tuple[str, ...], kept: Path | None, repeats: int) -> None:
    with workspace() as scratch, report() as table:
        parent = kept or scratch
        for part in parts or PARTS:
            if part in OPEN_TARGETS:
                compare_shape(table, part, corpus(parent, part), repeats)
            elif part == "browser":
                for shape in "sweep", "wide":
                    compare_pages(table, shape, corpus(parent, shape), repeats)
            elif part == "mindspore":
                theirs, usual = corpus(parent, "sweep", "mindspore"), corpus(parent, "sweep")
                a, b = in_turn(repeats, partial(ours, theirs), partial(ours, usual))
                table.within(
                    "First open of `sweep`, MindSpore's format against TensorBoard's", a["open"], b["open"], 1
                )
            elif part == "scale":
                large = corpus(parent, "sweep", scale=10)
                compare_scales(table, corpus(parent, "sweep"), large, repeats)
                for shape, logs in ("`sweep` × 10", large), ("`many`", corpus(parent, "many")):
                    (times,) = in_turn(repeats, partial(chart_while_loading, logs))
                    table.within(
                        f"A chart while {shape} loads, against idle", times["busy"], times["idle"], 3
                    )
            else:
                table.within(
                    "Idle on `many`, against one core", idle_percent(corpus(parent, "many")), 100, 0.05, "%"
                )


if __name__ == "__main__":
    main()
