"""Starting and stopping the server, as a user meets it."""

import contextlib
import os
import pty
import signal
import socket
import subprocess
import sys

import psutil
import pytest

from tests.conftest import COMMAND, Server
from tests.support import Log, curve, wait_for


def refusal(*arguments):
    result = subprocess.run([COMMAND, *map(str, arguments)], capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (2, "")
    (line,) = result.stderr.splitlines()
    return line


def test_bad_usage_gets_one_line_and_status_2(tmp_path):
    assert "no such folder" in refusal(tmp_path / "missing")
    assert "--prot" in refusal(tmp_path, "--prot", "1")
    assert "--port" in refusal(tmp_path, "--port", "70000")


def test_a_named_port_that_is_busy_is_refused(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is in use" in refusal(tmp_path, "--port", port)


def test_a_busy_default_port_gives_way_to_the_next(tmp_path):
    with contextlib.ExitStack() as stack:
        with contextlib.suppress(OSError):
            stack.enter_context(socket.create_server(("127.0.0.1", 8080)))
        server = Server(tmp_path)
        stack.callback(server.stop)
        assert 8080 < server.port < 8180
        assert server.loaded().get("runs") == {"runs": []}


@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGTERM])
def test_it_follows_a_log_and_stops_quietly(tmp_path, serve, signal_number):
    log = Log(tmp_path / "run").write(curve(1, 3))
    server = serve(tmp_path, stderr=subprocess.PIPE)
    log.append(curve(4, 5))
    wait_for(lambda: server.get("status")["points"] == 5)
    assert server.stop(signal_number) == 0
    with server.process.stderr as errors:
        assert errors.read() == ""
    assert list(tmp_path.rglob("*")) == [log.path.parent, log.path]


def test_a_terminal_sees_progress_and_is_told_of_the_python_reader(tmp_path, serve):
    Log(tmp_path).write(curve(1, 3))
    ours, theirs = pty.openpty()
    server = serve(tmp_path, stderr=theirs, env=os.environ | {"MINDVIEW_PYTHON_READER": "1"})
    assert "Python reader" in server.process.stdout.readline()
    shown = b""
    while b"3 points in" not in shown:
        shown += os.read(ours, 1000)
    assert b"Loaded 1 run " in shown


FIRST_SCREEN = "/status", "/runs", "/tags", "/scalars", "/notes", "/views", "/layouts", "/findings", "/table"


@pytest.mark.parametrize(
    ("code", "too_early"),
    [
        # Scanning starts after this import, and hides the time of those that follow.
        ("import mindview.cli.commands.serve, mindview.web.server", "numpy flask"),
        (
            "import mindview.cli.commands.serve, mindview.web.app, mindview.web.routing as r;"
            f"[r.find_route(path, 'GET') for path in {FIRST_SCREEN}]",
            "onnx graphviz pygraphviz ml_dtypes rich xlsxwriter pandas pyarrow fsspec",
        ),
    ],
)
def test_start_up_imports_nothing_heavy(code, too_early):
    command = sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"
    modules = set(subprocess.check_output(command, text=True).split())
    assert "mindview.loading.pool" in modules
    assert not modules & set(too_early.split())


def test_a_worker_that_replaces_a_killed_one_lists_the_folder_afresh(tmp_path, serve):
    Log(tmp_path / "a").write(curve(1, 2))
    server = serve(tmp_path, "--reload-interval", 0)
    Log(tmp_path / "b").write(curve(1, 3))
    assert server.get("status")["points"] == 2
    (worker,) = psutil.Process(server.process.pid).children()
    worker.kill()
    worker.wait()
    assert server.loaded().get("status")["points"] == 5
