import json
import math
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from mindview.cli import hooks
from mindview.queries.watch.news import News
from tests.conftest import COMMAND
from tests.support import Log, wait_for

NAME = "<!channel> $(touch pwned) & 'x'"


@pytest.fixture
def webhook(monkeypatch):
    """A server on loopback. It hangs on the run "hangs", and refuses the run "refused"."""
    monkeypatch.setenv("no_proxy", "*")
    released = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            server.bodies.append(body)
            if body["run"] == "hangs":
                released.wait()
                return
            self.send_response(500 if body["run"] == "refused" else 200)
            self.end_headers()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.bodies, server.url = [], f"http://127.0.0.1:{server.server_port}/secret"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        released.set()
        server.shutdown()


def news(run):
    return News("spike", run, "loss", 1, "It jumped.", run)


def test_the_command_tells_standard_output_and_both_hooks(tmp_path, webhook):
    log = Log(tmp_path / "logs" / NAME).write([(0, 1)])
    flags = "--on", "non_finite", "stalled", "--reload-interval", "0.1", "--webhook", webhook.url
    line = [COMMAND, "watch", "logs", *flags, "--exec", "cat >> told; echo noise"]
    with subprocess.Popen(
        line, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as watch:
        try:
            assert watch.stderr.readline() == "Watching 1 training in logs.\n"
            log.append([(1, math.nan)])
            [body] = wait_for(lambda: webhook.bodies)
            printed = watch.stdout.readline()
        finally:
            watch.terminate()
        assert (watch.stdout.read(), watch.wait()) == ("", 0)
    event = json.loads(printed)
    assert [event[key] for key in ("kind", "run", "tag", "step")] == ["non_finite", NAME, "loss", 1]
    assert (tmp_path / "told").read_text() == printed
    assert body["text"].startswith("&lt;!channel&gt; $(touch pwned) &amp; 'x': non_finite. loss became NaN")
    assert not (tmp_path / "pwned").exists()


def test_a_webhook_that_hangs_or_refuses_is_retried_and_reported(webhook, monkeypatch, capsys):
    monkeypatch.setattr(hooks, "RETRY_SECONDS", (0, 0))
    hook = hooks.Webhook(webhook.url)
    for run in "hangs", "refused", "fine":
        hook.send(news(run))
    wait_for(lambda: len(webhook.bodies) == 5)
    hook.close(time.monotonic() + 1)
    assert sorted(body["run"] for body in webhook.bodies) == ["fine", "hangs", *["refused"] * 3]
    errors = capsys.readouterr().err
    assert "spike of refused: HTTP Error 500: Internal Server Error. Giving up." in errors
    assert "had not taken spike of hangs" in errors
    assert "secret" not in errors


@pytest.mark.parametrize(("command", "reason"), [("exit 3", "status was 3"), ("sleep 60", "within 0.3 s")])
def test_a_command_that_fails_or_hangs_is_retried_and_reported(monkeypatch, capsys, command, reason):
    monkeypatch.setattr(hooks, "RETRY_SECONDS", (0, 0))
    hook = hooks.Command(command)
    hook.timeout_seconds = 0.3 if "sleep" in command else 30
    hook.send(news("a"))
    hook.close(time.monotonic() + 30)
    assert capsys.readouterr().err.count(reason) == 3


@pytest.mark.parametrize(
    "flags",
    [("--on", "nonsense"), ("--webhook", "hooks/abc"), ("--stall-after", "0"), ("--stall-after", "nan")],
)
def test_bad_usage(tmp_path, run_cli, flags):
    assert run_cli("watch", tmp_path, *flags)[:2] == (2, "")
