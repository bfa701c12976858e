"""Run the application under gunicorn: one worker with threads, so that there is one store."""

import errno
import gc
import ipaddress
import logging
import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable
from importlib import import_module
from typing import Any, NoReturn
from urllib.parse import quote

from gunicorn.app.base import BaseApplication

from mindview.errors import BadInput
from mindview.queries.folder import Logs
from mindview.web import heap
from mindview.web.connections import allow_descriptors, limit_waits
from mindview.web.settings import Settings

PORTS_TO_TRY = 100
MAX_REQUEST_LINE_BYTES = 8190  # The most that gunicorn takes, short of no limit.
FINISH_SECONDS = 2  # After SIGTERM, for the requests under way.
STOP_SECONDS = 8  # Then the worker is killed. Docker waits for 10.
FIRST_PAGE_ROUTES = "trainings", "runs", "saved", "table", "graphs", "profile", "opcheck"
STOP_AT_ONCE = signal.SIGINT, signal.SIGQUIT


def listen(settings: Settings) -> socket.socket:
    """Open the port before anything is slow, so that a browser which comes early only has to wait."""
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    for port in range(settings.port, settings.port + (PORTS_TO_TRY if settings.port_is_default else 1)):
        try:
            return socket.create_server((settings.host, port), family=family, backlog=2048)
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                reason = (error.strerror or str(error)).partition(" (while")[0]
                raise BadInput(f"Cannot listen on {settings.host}, port {port}: {reason}.") from error
    raise BadInput(
        f"Port {settings.port} is in use. Name another with --port, or --port 0 for any free one.",
        "port_busy",
    )


def is_exposed(listener: socket.socket) -> bool:
    """Judged by the address that was bound, since a name can stand for any."""
    return not ipaddress.ip_address(listener.getsockname()[0]).is_loopback


def address_of(listener: socket.socket, settings: Settings) -> str:
    host = socket.gethostname() if settings.host in ("0.0.0.0", "::", "") else settings.host
    return (
        f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}{quote(settings.prefix)}/"
    )


class Server(BaseApplication):  # type: ignore[misc]
    """`open_logs` is called in the worker, since threads do not survive the fork."""

    def __init__(self, listener: socket.socket, settings: Settings, open_logs: Callable[[], Logs]) -> None:
        self._descriptor, self._settings, self._open_logs = listener.detach(), settings, open_logs
        self._logs: Logs | None = None
        super().__init__()

    def load_config(self) -> None:
        connections = allow_descriptors()
        options = {
            "bind": f"fd://{self._descriptor}",
            "workers": 1,
            "worker_class": "gthread",
            "threads": connections,  # Started as they are needed.
            "worker_connections": 2 * connections,  # Only those beyond its threads may be kept alive.
            "sendfile": False,  # It would bypass the connection's limits.
            "post_worker_init": lambda worker: [*map(limit_waits, worker.sockets)],
            "timeout": 0,
            "graceful_timeout": STOP_SECONDS,
            "keepalive": 30,
            "limit_request_line": MAX_REQUEST_LINE_BYTES,
            "loglevel": self._settings.log_level,
            "forwarder_headers": "",  # Else a request could set SCRIPT_NAME.
            "proc_name": "mindview",
            "control_socket_disable": True,
            "worker_exit": self._worker_exit,
        }
        for name, value in options.items():
            if name in self.cfg.settings:
                self.cfg.set(name, value)

    def load(self) -> Any:
        for number in STOP_AT_ONCE:
            signal.signal(number, lambda *_: self._exit_now())
        self.cfg.set("graceful_timeout", FINISH_SECONDS)  # In the worker alone, which then has time to save.
        logging.basicConfig(format="[%(asctime)s] [%(levelname)s] %(message)s")
        logging.getLogger("mindview").setLevel(self._settings.log_level.upper())  # Libraries stay quiet.
        heap.tune()
        # Loading starts first: the scanner needs no GIL, and so runs while Flask is imported.
        sys.setswitchinterval(0.001)
        gc.disable()
        self._logs = self._open_logs()
        self._logs.pool.start(self._settings.reload_seconds)
        from mindview.web.app import create_app

        app = create_app(self._logs, self._settings)
        gc.freeze()  # Modules live for ever, so collections need not visit them.
        gc.enable()
        threading.Thread(target=_preload, args=(self._logs,), daemon=True).start()
        return app

    def _worker_exit(self, _: object, worker: Any) -> None:
        if worker.pid == os.getpid() and worker.booted:
            self._exit_now()

    def _exit_now(self) -> NoReturn:
        """End the worker without waiting for threads that are busy with a request or a slow disk."""
        for number in STOP_AT_ONCE:  # Ctrl-C arrives twice: from the terminal, and from the master.
            signal.signal(number, lambda *_: None)
        if self._logs:
            self._logs.close()
        os._exit(0)


def _preload(logs: Logs) -> None:
    """Import what the first page will ask for: a lone model's view at once, charts after loading."""
    logs.pool.listed.wait()
    if [file.format for run in logs.data.snapshot().runs.values() for file in run.files] == ["graph"]:
        from mindview.queries.graphs.views import preload

        # Beside the parse, each file that an import touches would wait for the GIL, and the page with it.
        for name in FIRST_PAGE_ROUTES:
            import_module(f"mindview.web.routes.{name}")
        preload(logs)
    while logs.data.snapshot().loading:
        time.sleep(0.1)
    heap.give_back()
    time.sleep(0.1)  # Whoever waits for that hears of it first.
    import_module("mindview.web.routes.scalars")
