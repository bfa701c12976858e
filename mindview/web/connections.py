"""Keep clients that stall from holding up others, and drop them in time.

Gunicorn gives a connection a thread for as long as its request takes to arrive and its answer to leave,
and sets no limit on either. So threads are plentiful, and each connection limits its own waits.
"""

import contextlib
import errno
import resource
import select
import socket
import sys
import time
from typing import Any

MAX_CONNECTIONS = 1_000  # Each gets a thread while it needs one.
REQUEST_SECONDS = 15  # From a request's first byte to its last,
REQUEST_BYTES_PER_SECOND = 16_384  # and more for a large one.
STALL_SECONDS = 30  # For a client to take any more of an answer.
UNSENT_BYTES = 256 << 10  # What the kernel takes beyond the client's window. The default is megabytes.
TCP_NOTSENT_LOWAT = 0x201 if sys.platform == "darwin" else 25  # Conda's builds of Python lack the name.


class Connection(socket.socket):
    """To gunicorn, a client that takes too long looks like one that has hung up."""

    _deadline: float | None = None
    _closing = False

    def recv(self, size: int, flags: int = 0) -> bytes:
        if self._closing:  # Gunicorn waits here for the client to close too, and accepts nobody meanwhile.
            self.setblocking(False)
        if self.gettimeout() is not None:
            return super().recv(size, flags)
        self._deadline = self._deadline or time.monotonic() + REQUEST_SECONDS
        while True:
            try:
                data = super().recv(size, flags | socket.MSG_DONTWAIT)
            except BlockingIOError:
                self._wait(select.POLLIN, self._deadline - time.monotonic())
            else:
                self._deadline += len(data) / REQUEST_BYTES_PER_SECOND
                return data

    def sendall(self, data: Any, flags: int = 0) -> None:
        self._deadline, rest = None, memoryview(data)
        while rest:
            try:
                rest = rest[self.send(rest, flags | socket.MSG_DONTWAIT) :]
            except BlockingIOError:
                self._wait(select.POLLOUT, STALL_SECONDS)

    def shutdown(self, how: int) -> None:
        self._closing = True
        super().shutdown(how)

    def _wait(self, event: int, seconds: float) -> None:
        poll = select.poll()
        poll.register(self, event)
        if not poll.poll(max(0, seconds) * 1000):
            self.shutdown(socket.SHUT_RDWR)
            raise ConnectionResetError(errno.ECONNRESET, "The client stalled.")


def limit_waits(listener: Any) -> None:
    """Make one of gunicorn's listeners hand out Connections."""

    def accept() -> tuple[Connection, object]:
        plain, address = listener.sock.accept()
        connection = Connection(plain.family, plain.type, plain.proto, plain.detach())
        with contextlib.suppress(OSError):
            connection.setsockopt(socket.IPPROTO_TCP, TCP_NOTSENT_LOWAT, UNSENT_BYTES)
        return connection, address

    listener.accept = accept


def allow_descriptors() -> int:
    """Raise the limit on open files as far as is needed, and say how many connections then fit."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = 4 * MAX_CONNECTIONS
    if 0 <= soft < wanted:
        with contextlib.suppress(OSError, ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted if hard < 0 else min(wanted, hard), hard))
        return min(MAX_CONNECTIONS, resource.getrlimit(resource.RLIMIT_NOFILE)[0] // 3)
    return MAX_CONNECTIONS
