"""What goes wrong during the soak: disks, logs that are replaced, a data set, and clients that stall."""

import contextlib
import itertools
import os
import socket
import threading
from collections.abc import Iterator
from pathlib import Path

from benchmarks import corpus
from mindview.proto import tensorboard_pb2
from mindview.readers.framing import frame

FAULT_SECONDS = 12  # Disks fail for so long, then work for half as long.
FAULTY_RUNS = "failing", "hanging", "linked"
REPLACED_RUN = "replaced"
TEXT_TAG = "job"
LINKS_PER_FOLDER = 100


def job_log(job: int) -> bytes:
    """Each text is its own step, so a value that is read at another job's offset gives itself away."""
    records = [corpus.header("tensorboard")]
    for step in range(1000 + job * 20, 1020 + job * 20):
        event = tensorboard_pb2.Event(wall_time=corpus.EPOCH + step, step=step)
        value = event.summary.value.add(
            tag=TEXT_TAG.encode(), tensor={"dtype": 7, "string_val": [b"%d" % step]}
        )
        value.metadata.plugin_data.plugin_name = b"text"
        records.append(frame(event.SerializeToString()))
    return b"".join(records)


class Faults:
    def __init__(self, root: Path, links: int) -> None:
        self.logs, self.switches, self._disk = root / "logs", root / "switches", root / "disk"
        for folder in self.switches, self._disk, self.logs / REPLACED_RUN:
            folder.mkdir(parents=True)
        (self.logs / "linked").symlink_to(self._disk)
        self._replaced = self.logs / REPLACED_RUN / corpus.FORMATS["tensorboard"][0]
        self._replaced.write_bytes(job_log(0))
        (root / "member").touch()
        for number in range(links):
            if number % LINKS_PER_FOLDER == 0:
                (folder := self.logs / f"data/{number}").mkdir(parents=True)
            os.symlink(root / "member", folder / f"{number}.xml")
        self.jobs = self.outages = 0

    def happen(self, stop: threading.Event) -> None:
        """The disks work again when this returns."""
        while not stop.is_set():
            with self._outage():
                self._replace_logs(FAULT_SECONDS, stop)
            self._replace_logs(FAULT_SECONDS // 2, stop)

    @contextlib.contextmanager
    def _outage(self) -> Iterator[None]:
        self.outages += 1
        for switch in "hang", "stale":
            (self.switches / switch).touch()
        (self.logs / ".link").symlink_to(self._disk.with_name("gone"))
        (self.logs / ".link").replace(self.logs / "linked")
        yield
        for switch in "hang", "stale":
            (self.switches / switch).unlink()
        (self.logs / ".link").symlink_to(self._disk)
        (self.logs / ".link").replace(self.logs / "linked")

    def _replace_logs(self, seconds: int, stop: threading.Event) -> None:
        for _ in range(seconds // 3):
            if not stop.wait(3):
                self.jobs += 1
                self._replaced.with_name(".new").write_bytes(job_log(self.jobs))
                self._replaced.with_name(".new").replace(self._replaced)


@contextlib.contextmanager
def stalled_clients(port: int, count: int, token: str) -> Iterator[None]:
    """Half send half a request, and half never read their export."""
    export = f"GET /api/v1/export HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {token}\r\n\r\n"
    requests = itertools.cycle(["GET /api/v1/status HTTP/1.1\r\nHost: loc", export])
    with contextlib.ExitStack() as stack:
        for request in itertools.islice(requests, count):
            client = stack.enter_context(socket.socket())
            client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            client.connect(("127.0.0.1", port))
            client.sendall(request.encode())
        yield
