"""Clients that stall hold up nobody, and are dropped."""

import contextlib
import socket
import sys

import psutil
import pytest

from mindview.errors import NotReady
from mindview.logs.folder import Logs, open_sources
from mindview.queries import folder
from mindview.store.workspace import Workspace
from mindview.web.app import create_app
from mindview.web.settings import Settings
from tests.conftest import Server
from tests.support import Log, curve, wait_for

CLIENTS = 200
AUTHORIZED = "Host: localhost\r\nAuthorization: Bearer t\r\n"
STALLS = {
    "half a head": "GET /api/v1/status HTTP/1.1\r\nHost: loc",
    "half a body": "POST / HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/x-www-form-urlencoded\r\n"
    "Content-Length: 99\r\n\r\ntoken=",
    "an answer nobody reads": f"GET /api/v1/export HTTP/1.1\r\n{AUTHORIZED}\r\n",
    "never closing": f"GET /healthz HTTP/1.1\r\n{AUTHORIZED}Connection: close\r\n\r\n",
}


@contextlib.contextmanager
def stalled(tmp_path, seconds, requests):
    """A server with this much patience, and a count of the connections that it holds."""
    Log(tmp_path / ("r" * 200)).write(curve(1, 4_000))  # An export of a megabyte.
    code = "import mindview.cli as cli, mindview.web.connections as c;"
    code += f"c.REQUEST_SECONDS = c.STALL_SECONDS = {seconds}; cli.main()"
    server = Server("-c", code, tmp_path, "--port", 0, "--token", "t", command=sys.executable)
    server.headers["Authorization"] = "Bearer t"
    with contextlib.ExitStack() as stack:
        stack.callback(server.stop)
        (worker,) = psutil.Process(server.loaded().process.pid).children()
        for request in requests:
            client = stack.enter_context(socket.socket())
            client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            client.connect(("127.0.0.1", server.port))
            client.sendall(request.encode())
        yield server, lambda: sum(bool(each.raddr) for each in worker.net_connections())


@pytest.mark.parametrize("stall", STALLS)
def test_the_server_answers_beside_stalled_clients(tmp_path, stall):
    with stalled(tmp_path, 600, [STALLS[stall]] * CLIENTS) as (server, held):
        assert server.get("scalars", tag="loss")["series"][0]["count"] == 4_000
        assert held() >= CLIENTS or stall == "never closing"


def test_stalled_clients_are_dropped(tmp_path):
    with stalled(tmp_path, 1, [*STALLS.values()] * 3) as (server, held):
        assert server.get("status")["runs"] == 1
        wait_for(lambda: not held(), 25)


def test_a_wait_for_a_load_that_never_ends_has_a_limit_and_a_message(tmp_path, monkeypatch):
    Log(tmp_path / "logs/a").write(curve(1, 2))
    monkeypatch.setattr(folder, "LOADING_WAIT_SECONDS", 0.05)
    with Logs(open_sources(tmp_path / "logs"), Workspace.at(tmp_path)) as logs:  # Nothing loads it.
        with pytest.raises(NotReady, match="Still reading the log folder"):
            folder.loaded_runs(logs)
        api = create_app(logs, Settings()).test_client()
        for route in "/api/v1/export", "/data/plugins_listing":
            answer = api.get(route)
            assert (answer.status_code, "Still reading" in answer.text) == (503, True)
