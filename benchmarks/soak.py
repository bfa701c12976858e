"""Many clients on growing logs, while disks fail and other clients stall: no error, no loss and no leak."""

import http.client
import itertools
import json
import sys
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
from benchmarks.harness import Server, report, require, until
from benchmarks.soak_faults import FAULTY_RUNS, REPLACED_RUN, TEXT_TAG, Faults, stalled_clients

TOKEN = "soak"
STEPS_PER_WRITE = 16  # It divides 128, so the steps of one write are equally long as varints.
WRITE_SECONDS = 0.25
RELOAD_SECONDS = 3  # The default.
WARM_UP_SECONDS = 5
FIRST_STEPS = 1024  # Enough for an export to overflow a stalled client's buffers.
TABLES = {
    "csv": ("metrics.csv", b"step,loss\n", "%d,%d\n"),
    "jsonl": ("metrics.jsonl", b"", '{"step": %d, "loss": %d}\n'),
}


class Trainings:
    """Runs whose value is the step plus the run's number, so that any answer can be checked."""

    def __init__(self, folder: Path, count: int) -> None:
        self.names = [*(f"run_{number:02d}" for number in range(count)), *FAULTY_RUNS]
        self.written_at: list[float] = []  # When each write was whole.
        self.tags: list[str] = []
        self._files: list[tuple[str, Path]] = []
        for name, format in zip(self.names, itertools.cycle([*corpus.FORMATS, *TABLES])):
            file, head = (
                TABLES[format][:2] if format in TABLES else (corpus.FORMATS[format][0], corpus.header(format))
            )
            (folder / name).mkdir(exist_ok=True)
            (folder / name / file).write_bytes(head)
            self._files.append((format, (folder / name / file).resolve()))
            self.tags.append("loss" if format in TABLES else corpus.TAG)
        while self.steps < FIRST_STEPS:
            self.grow(0)

    @property
    def steps(self) -> int:
        return len(self.written_at) * STEPS_PER_WRITE

    def grow(self, seconds: float = WRITE_SECONDS) -> None:
        """Each file's last record stays torn for a moment, as a real writer's does."""
        steps = np.arange(self.steps, self.steps + STEPS_PER_WRITE)
        records = [
            "".join(TABLES[format][2] % (step, step + number) for step in steps).encode()
            if format in TABLES
            else corpus.events(format, steps, {corpus.TAG: (steps + number).astype(np.float32)})
            for number, (format, _) in enumerate(self._files)
        ]
        for part in slice(-3), slice(-3, None):
            time.sleep(seconds / 2)
            for (_, path), content in zip(self._files, records, strict=True):
                with path.open("ab") as file:
                    file.write(content[part])
        self.written_at.append(time.monotonic())


class Client:
    """It keeps its connection open for a round of requests, as a browser does."""

    def __init__(self, server: Server, trainings: Trainings) -> None:
        self._connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=60)
        self._trainings = trainings
        self._seen = dict.fromkeys(trainings.names, 0)
        self.seconds: list[float] = []
        self.delays: list[float] = []  # How old the oldest point was that a healthy run's answer lacked.
        self.warned: set[str] = set()
        self.refused = 0  # Values of a log that had just been replaced.

    def ask(self, path: str, **parameters: object) -> Any:
        started = time.perf_counter()
        headers = {"Authorization": f"Bearer {TOKEN}"}
        self._connection.request("GET", f"{path}?{urlencode(parameters)}", headers=headers)
        answer = self._connection.getresponse()
        body = answer.read()
        self.seconds.append(time.perf_counter() - started)
        if parameters.get("run") == REPLACED_RUN and b'"log_changed"' in body:
            self.refused += 1
            return {"items": []}
        require(answer.status == 200, f"{path} gave {answer.status}: {body[:200]!r}")
        return json.loads(body)

    def points_of(self, number: int) -> int:
        run, asked_at = self._trainings.names[number], time.monotonic()
        found = self.ask("/api/v1/scalars", run=run, tag=self._trainings.tags[number])["series"]
        require(found, f"{run} has no points.")
        (series,) = found
        count: int = series["count"]
        require(series["steps"] == list(range(count)), f"{run} lacks a step.")
        require(series["values"] == list(range(number, number + count)), f"{run} has a wrong value.")
        require(count >= self._seen[run], f"{run} lost points that it had.")
        self._seen[run] = count
        if run not in FAULTY_RUNS:
            lacking = self._trainings.written_at[count // STEPS_PER_WRITE :][:1]
            self.delays.append(max(0, asked_at - lacking[0]) if lacking else 0)
        return count

    def browse(self, first: int, stop: threading.Event) -> None:
        names = self._trainings.names
        for turn in itertools.takewhile(lambda _: not stop.is_set(), itertools.count(first)):
            number = turn % len(names)
            run, tag = names[number], self._trainings.tags[number]
            self.warned.update(warning["run"] for warning in self.ask("/api/v1/status")["warnings"])
            require(len(self.ask("/api/v1/runs")["runs"]) == len(names) + 1, "A run is missing.")
            self.points_of(number)
            texts = self.ask("/api/v1/text", run=REPLACED_RUN, tag=TEXT_TAG)["items"]
            require(
                all(item["text"] == str(item["step"]) for item in texts), "Another job's text was served."
            )
            self.ask("/api/v1/tags")
            self.ask("/api/v1/scalars", tag=tag, max_points=200)
            self.ask("/api/v1/findings", run=run)
            self.ask("/api/v1/notes")
            self.ask("/data/plugin/scalars/scalars", run=run, tag=tag)
            self.ask("/v1/mindinsight/datavisual/scalar/metadata", train_id=f"./{run}", tag=f"{tag}/scalar")
            self.close()

    def close(self) -> None:
        self._connection.close()


def load(
    server: Server, trainings: Trainings, faults: Faults | None, count: int, seconds: float
) -> list[Client]:
    """Returns once every point that was written has been served, and no warning is left."""
    stop, clients = threading.Event(), [Client(server, trainings) for _ in range(count)]
    with ThreadPoolExecutor(count + 1) as pool:
        tasks = [pool.submit(client.browse, number, stop) for number, client in enumerate(clients)]
        tasks += [pool.submit(faults.happen, stop)] if faults else []
        deadline = time.monotonic() + seconds
        try:
            while time.monotonic() < deadline and not any(task.done() for task in tasks):
                trainings.grow()
        finally:
            stop.set()
    for task in tasks:
        task.result()
    last = Client(server, trainings)
    until(lambda: all(last.points_of(number) == trainings.steps for number in range(len(trainings.names))))
    until(lambda: not last.ask("/api/v1/status")["warnings"])
    last.close()
    return clients


class Usage(NamedTuple):
    files: int
    threads: int
    connections: int
    megabytes: float


def usage(server: Server) -> Usage:
    """The least over two seconds, which leaves out closing connections and a poll under way."""
    samples = []
    for _ in range(20):
        time.sleep(0.1)
        processes = server.processes()
        connections = sum(bool(each.raddr) for process in processes for each in process.net_connections())
        files, threads = (
            sum(each.num_fds() for each in processes),
            sum(each.num_threads() for each in processes),
        )
        samples.append(Usage(files, threads, connections, server.anonymous_mb()))
    return Usage(*map(min, zip(*samples, strict=True)))


def tell(clients: Sequence[Client], trainings: Trainings, faults: Faults, after: Usage) -> None:
    taken = [seconds for client in clients for seconds in client.seconds]
    median, slow = np.percentile(taken, [50, 99]) * 1000
    print(f"{len(taken):,} requests with no error: median {median:.0f} ms, 99th percentile {slow:.0f} ms.")
    print(f"All {trainings.steps * len(trainings.names):,} points were served; outages: {faults.outages}.")
    refused = sum(client.refused for client in clients)
    print(f"A log was replaced {faults.jobs} times: {refused:,} requests were refused, none misled.")
    print(f"The server ended with {after.megabytes:.0f} MB.\n")


@click.command(help=__doc__)
@click.option("--clients", "count", default=32, show_default=True)
@click.option("--stalled", default=200, show_default=True, help="Clients that stall.")
@click.option("--runs", default=20, show_default=True)
@click.option("--links", default=100_000, show_default=True, help="Files in a data set beside the runs.")
@click.option("--seconds", default=60, show_default=True)
def main(count: int, stalled: int, runs: int, links: int, seconds: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        faults = Faults(Path(folder).resolve(), links)
        trainings = Trainings(faults.logs, runs)
        command = sys.executable, "-m", "benchmarks.faulty_disk", faults.switches, faults.logs
        flags = (
            "--workspace",
            Path(folder, "workspace"),
            "--token",
            TOKEN,
            "--reload-interval",
            RELOAD_SECONDS,
        )
        with Server(*command, *flags) as server:
            until(lambda: not Client(server, trainings).ask("/api/v1/status")["loading"])
            load(server, trainings, None, count, WARM_UP_SECONDS)  # Routes are imported on demand.
            before = usage(server)
            with stalled_clients(server.port, stalled, TOKEN):
                clients = load(server, trainings, faults, count, seconds)
                after = usage(server)
    warned = {run for client in clients for run in client.warned}
    require(warned == set(FAULTY_RUNS), f"The warnings named {sorted(warned)}, and not {FAULTY_RUNS}.")
    tell(clients, trainings, faults, after)
    with report() as table:
        delay = max(delay for client in clients for delay in client.delays)
        table.within(
            "The longest delay of a healthy run, against the reload interval", delay, RELOAD_SECONDS, 2
        )
        table.within(
            "Stalled clients still connected, against all", after.connections, stalled or 1, 0, "clients"
        )
        table.within("Open files, after and before", after.files, before.files, 1, "files")
        # Gunicorn keeps a thread for as many requests as were ever under way at once.
        most = before.threads + stalled + count
        table.within(
            "Threads after, against before and one for each client", after.threads, most, 1, "threads"
        )


if __name__ == "__main__":
    main()
