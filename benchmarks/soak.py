"""Many clients on growing logs: no error, no lost point, and no growth in open files or threads."""

import http.client
import itertools
import json
import tempfile
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlencode

import click
import numpy as np

from benchmarks import corpus
from benchmarks.harness import Server, mindview, report, require, until

TOKEN = "soak"
STEPS_PER_WRITE = 16  # It divides 128, so the steps of one write are equally long as varints.
WRITE_SECONDS = 0.25
WARM_UP_SECONDS = 5


class Usage(NamedTuple):
    files: int
    threads: int


class Trainings:
    """Runs whose value is the step plus the run's number, so that any answer can be checked."""

    def __init__(self, folder: Path, count: int) -> None:
        self.names = [f"run_{number:02d}" for number in range(count)]
        self.steps = 0
        self._files: list[tuple[str, Path]] = []
        for name, format in zip(self.names, itertools.cycle(corpus.FORMATS)):
            (folder / name).mkdir(parents=True)
            self._files.append((format, folder / name / corpus.FORMATS[format][0]))
            self._files[-1][1].write_bytes(corpus.header(format))
        self.grow()

    def grow(self) -> None:
        """Each file's last record stays torn for a moment, as a real writer's does."""
        steps = np.arange(self.steps, self.steps + STEPS_PER_WRITE)
        records = [
            corpus.events(format, steps, {corpus.TAG: (steps + number).astype(np.float32)})
            for number, (format, _) in enumerate(self._files)
        ]
        for part in slice(-7), slice(-7, None):
            for (_, path), content in zip(self._files, records, strict=True):
                with path.open("ab") as file:
                    file.write(content[part])
            time.sleep(WRITE_SECONDS / 2)
        self.steps += STEPS_PER_WRITE


class Client:
    """It keeps its connection open for a round of requests, as a browser does."""

    def __init__(self, server: Server, names: Sequence[str]) -> None:
        self._connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=60)
        self._names = names
        self._seen = dict.fromkeys(names, 0)
        self.seconds: list[float] = []

    def ask(self, path: str, **parameters: object) -> Any:
        started = time.perf_counter()
        headers = {"Authorization": f"Bearer {TOKEN}"}
        self._connection.request("GET", f"{path}?{urlencode(parameters)}", headers=headers)
        answer = self._connection.getresponse()
        body = answer.read()
        self.seconds.append(time.perf_counter() - started)
        require(answer.status == 200, f"{path} gave {answer.status}: {body[:200]!r}")
        return json.loads(body)

    def points_of(self, number: int) -> int:
        run = self._names[number]
        (series,) = self.ask("/api/v1/scalars", run=run, tag=corpus.TAG)["series"]
        count: int = series["count"]
        require(series["steps"] == list(range(count)), f"{run} lacks a step.")
        require(series["values"] == list(range(number, number + count)), f"{run} has a wrong value.")
        require(count >= self._seen[run], f"{run} lost points that it had.")
        self._seen[run] = count
        return count

    def browse(self, first: int, stop: threading.Event) -> None:
        for turn in itertools.takewhile(lambda _: not stop.is_set(), itertools.count(first)):
            number = turn % len(self._names)
            run = self._names[number]
            require(not self.ask("/api/v1/status")["warnings"], "The server has warnings.")
            require(len(self.ask("/api/v1/runs")["runs"]) == len(self._names), "A run is missing.")
            self.points_of(number)
            self.ask("/api/v1/tags")
            self.ask("/api/v1/scalars", tag=corpus.TAG, max_points=200)
            self.ask("/api/v1/findings", run=run)
            self.ask("/api/v1/notes")
            self.ask("/data/plugin/scalars/scalars", run=run, tag=corpus.TAG)
            job = {"train_id": f"./{run}", "tag": f"{corpus.TAG}/scalar"}
            self.ask("/v1/mindinsight/datavisual/scalar/metadata", **job)
            self.close()

    def close(self) -> None:
        self._connection.close()


def load(server: Server, trainings: Trainings, clients: int, seconds: float) -> list[float]:
    """Return how long each request took, once every point that was written has been served."""
    stop, everyone = threading.Event(), [Client(server, trainings.names) for _ in range(clients)]
    with ThreadPoolExecutor(clients) as pool:
        browsing = [pool.submit(client.browse, number, stop) for number, client in enumerate(everyone)]
        deadline = time.monotonic() + seconds
        try:
            while time.monotonic() < deadline and not any(each.done() for each in browsing):
                trainings.grow()
        finally:
            stop.set()
    for each in browsing:
        each.result()
    last = Client(server, trainings.names)
    until(lambda: all(last.points_of(number) == trainings.steps for number in range(len(trainings.names))))
    last.close()
    return [taken for client in everyone for taken in client.seconds]


def usage(server: Server) -> Usage:
    """The least over two seconds, which leaves out closing connections and a poll under way."""
    samples = []
    for _ in range(20):
        time.sleep(0.1)
        samples.append([(process.num_fds(), process.num_threads()) for process in server.processes()])
    return Usage(*np.sum(samples, axis=1).min(axis=0).tolist())


@click.command(help=__doc__)
@click.option("--clients", type=click.IntRange(1), default=32, show_default=True)
@click.option("--runs", default=20, show_default=True)
@click.option("--seconds", default=60, show_default=True)
def main(clients: int, runs: int, seconds: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        logs, workspace = Path(folder, "logs"), Path(folder, "workspace")
        trainings = Trainings(logs, runs)
        with mindview(logs, workspace, "--token", TOKEN, "--reload-interval", 0.5) as server:
            until(lambda: not Client(server, ()).ask("/api/v1/status")["loading"])
            load(server, trainings, clients, WARM_UP_SECONDS)  # Thread pools fill on demand.
            before = usage(server)
            taken = load(server, trainings, clients, seconds)
            after = usage(server)
    median, slow = np.percentile(taken, [50, 99]) * 1000
    print(f"{len(taken):,} requests with no error: median {median:.0f} ms, 99th percentile {slow:.0f} ms.")
    print(f"All {trainings.steps * runs:,} points were served.\n")
    with report() as table:
        table.within("Open files, after and before", after.files, before.files, 1, "files")
        table.within("Threads, after and before", after.threads, before.threads, 1, "threads")


if __name__ == "__main__":
    main()
