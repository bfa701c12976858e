"""Start servers, measure their processes, and print ratios beside their targets."""

import contextlib
import json
import os
import re
import signal
import socket
import statistics
import subprocess
import sys
import time
import urllib.parse
import urllib.request
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import psutil

POLL_SECONDS = 0.02
TIMEOUT_SECONDS = 600
_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class WrongAnswer(Exception):
    """A fast answer counts only if it is right."""


def require(condition: object, what: str) -> None:
    if not condition:
        raise WrongAnswer(what)


def program(name: str) -> str:
    """A command of the environment that runs the benchmark."""
    return str(Path(sys.executable).with_name(name))


def seconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def median_seconds(action: Callable[[], object], repeats: int = 5) -> float:
    return statistics.median(seconds(action) for _ in range(repeats))


def until(condition: Callable[[], object]) -> None:
    """Wait for a condition, which may fail to connect at first."""
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while True:
        with contextlib.suppress(OSError):
            if condition():
                return
        require(time.monotonic() < deadline, "The server never became ready.")
        time.sleep(POLL_SECONDS)


class Server:
    """A command that serves on loopback, with all its child processes. Use it in a `with` block."""

    def __init__(self, *command: object, env: Mapping[str, str] = {}, stderr: int | None = None) -> None:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port: int = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.started = time.perf_counter()
        self.process = subprocess.Popen(
            [*map(str, command), "--host", "127.0.0.1", "--port", str(self.port)],
            env={**os.environ, **env},
            stdout=subprocess.DEVNULL,
            stderr=stderr,
            start_new_session=True,
        )

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *_: object) -> None:
        os.killpg(self.process.pid, signal.SIGINT)
        self.process.wait()

    def age(self) -> float:
        return time.perf_counter() - self.started

    def fetch(self, path: str, body: bytes | None = None, /, **parameters: object) -> bytes:
        query = f"?{urllib.parse.urlencode(parameters, doseq=True)}" if parameters else ""
        with _DIRECT.open(self.url + path + query, body, timeout=TIMEOUT_SECONDS) as answer:
            content: bytes = answer.read()
            return content

    def size_of(self, path: str, /, **parameters: object) -> int:
        """Read an answer that is too large to keep."""
        with _DIRECT.open(
            f"{self.url}{path}?{urllib.parse.urlencode(parameters)}", None, TIMEOUT_SECONDS
        ) as answer:
            return sum(map(len, iter(lambda: answer.read(1 << 20), b"")))

    def api(self, route: str, /, **parameters: object) -> Any:
        return json.loads(self.fetch(f"/api/v1/{route}", **parameters))

    def loaded(self) -> float:
        """Wait until MindView has read every run. Return the seconds since the process started."""
        until(lambda: not self.api("status")["loading"])
        return self.age()

    def processes(self) -> list[psutil.Process]:
        leader = psutil.Process(self.process.pid)
        return [leader, *leader.children(recursive=True)]

    def anonymous_mb(self) -> float:
        """RssAnon over all processes. Pages that a fork shares count twice."""
        statuses = "".join(Path(f"/proc/{process.pid}/status").read_text() for process in self.processes())
        return sum(map(int, re.findall(r"RssAnon:\s*(\d+)", statuses))) / 1024

    def cpu_seconds(self) -> float:
        return sum(sum(process.cpu_times()[:2]) for process in self.processes())


def mindview(logdir: Path, workspace: Path, *flags: object) -> Server:
    return Server(program("mindview"), logdir, "--workspace", workspace, *flags)


@contextlib.contextmanager
def report() -> Iterator["Report"]:
    """Print a Markdown table as it fills, and exit with status 1 if a target was missed."""
    print("| Measure | Measured | Against | Ratio | Target | |\n| --- | --- | --- | --- | --- | --- |")
    table = Report()
    yield table
    sys.exit(table.missed)


class Report:
    missed = False

    def faster(self, measure: str, ours: float, theirs: float, times: float) -> None:
        ratio = theirs / ours
        self._row(measure, ours, theirs, "s", f"{ratio:.1f}× faster", f"≥ {times:g}×", ratio >= times)

    def within(self, measure: str, ours: float, baseline: float, times: float, unit: str = "s") -> None:
        ratio = ours / baseline
        self._row(measure, ours, baseline, unit, f"{ratio:.2f}×", f"≤ {times:g}×", ratio <= times)

    def _row(self, measure: str, a: float, b: float, unit: str, ratio: str, target: str, met: bool) -> None:
        self.missed |= not met
        figures = (f"{number:,.0f} {unit}" if number >= 100 else f"{number:.3g} {unit}" for number in (a, b))
        print(
            "|", " | ".join([measure, *figures, ratio, target, "met" if met else "MISSED"]), "|", flush=True
        )
