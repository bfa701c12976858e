"""Environment variables, the generated token, logs and SIGTERM."""

import http.client
import os
import re
import signal
import socket
import subprocess
from pathlib import Path

import click
import pytest

from mindview.cli import COMMANDS, background, cli
from mindview.cli.commands import serve
from tests.conftest import Server
from tests.support import Log, curve

DOCS = Path(__file__).parents[2] / "docs" / "deployment.md"


def options_of(name):
    parameters = cli.get_command(click.Context(cli), name).params
    return [each for each in parameters if isinstance(each, click.Option) and not each.hidden]


@pytest.fixture
def served(monkeypatch, run_cli):
    """The keywords that `serve` gets for these arguments and variables, or the error."""

    def served(*arguments, **variables):
        given = {}
        with monkeypatch.context() as patch:
            patch.setattr(serve, "serve", lambda **options: given.update(options))
            for name, value in variables.items():
                patch.setenv(f"MINDVIEW_{name}", value)
            status, _, errors = run_cli("serve", *arguments)
        return errors if status else given

    return served


def test_every_flag_has_a_variable_that_help_shows(run_cli):
    lacking, variables = [], {}
    for name in COMMANDS:
        shown = run_cli(name, "--help")[1]
        for option in options_of(name):
            if not option.envvar:
                lacking.append((name, *option.opts))
                continue
            variable = option.envvar if isinstance(option.envvar, str) else option.envvar[0]
            assert variable in shown
            variables[name, option.opts[0]] = variable
    assert lacking == [("cache", "--yes"), ("serve", "--logdir")]  # The last is MINDVIEW_LOGDIR.
    assert {variables[name, "--port"] for name in ("serve", "demo", "start", "stop")} == {"MINDVIEW_PORT"}
    assert variables["export", "-o"] == "MINDVIEW_EXPORT_OUTPUT"
    assert variables["check", "--json"] == "MINDVIEW_JSON"


def test_the_docs_list_the_flags_of_serve():
    listed = re.findall(r"^\| `(--[\w-]+).*?\| `(MINDVIEW_\w+)`", DOCS.read_text(), re.MULTILINE)
    assert dict(listed) == {each.opts[0]: each.envvar or "MINDVIEW_LOGDIR" for each in options_of("serve")}


def test_variables_stand_in_for_flags(served):
    given = served(
        LOGDIR="logs", PORT="81", TOKEN="t\n", READ_ONLY="true", ALLOWED_HOST="A.test:80, https://b.test/,*"
    )
    assert (given["logdir"], given["port"], given["token"], given["read_only"]) == ("logs", 81, "t", True)
    assert given["allowed_hosts"] == ("a.test", "b.test", "*")
    assert "MINDVIEW_PORT" in served("logs", PORT="eighty")
    assert served("logs", PORT="tcp://127.0.0.1:8080")["port"] is None


def test_a_flag_beats_the_variable_of_its_rival(served):
    assert served("--logdir", "typed", LOGDIR="set")["logdir"] == "typed"
    assert served("logs", "--host", "::1", BIND_ALL="1")["host"] == "::1"
    assert served("logs", "--no-auth", TOKEN="t")["token"] is None
    assert served("logs", "--token", "t", NO_AUTH="1")["token"] == "t"
    assert "not both" in served("logs", "--token", "t", "--no-auth")
    assert "not both" in served("logs", TOKEN="t", NO_AUTH="1")
    assert "empty" in served("logs", "--token", "")


def ask(port, path, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
    connection.request("GET", path, headers=headers)
    with connection.getresponse() as answer:
        connection.close()
        return answer.status


def test_start_beyond_loopback_prints_a_link_with_a_new_token(tmp_path, monkeypatch, run_cli):
    monkeypatch.setattr(background, "_folder", lambda: tmp_path / "state")
    Log(tmp_path / "logs").write(curve(1, 3))
    monkeypatch.setenv("MINDVIEW_LOGDIR", str(tmp_path / "logs"))
    _, printed, notes = run_cli("start", "--port", 0, "--bind_all")
    port, token = re.search(r"Web address: http://.*:(\d+)/\?token=(\w{32,})\n", printed).groups()
    try:
        assert f"Summary base dir: {tmp_path / 'logs'}" in printed
        assert "--no-auth" in notes
        assert ask(port, "/data/runs") == 401
        assert ask(port, "/data/runs", Authorization=f"Bearer {token}", Host="gpu7.test") == 200
    finally:
        assert run_cli("stop", "--port", port)[0] == 0


def test_no_auth_a_request_log_and_sigterm_during_a_request(tmp_path):
    variables = {"LOGDIR": str(tmp_path), "HOST": "0.0.0.0", "PORT": "0", "NO_AUTH": "1", "LOG_LEVEL": "info"}
    environment = os.environ | {f"MINDVIEW_{name}": value for name, value in variables.items()}
    server = Server("serve", env=environment, stderr=subprocess.PIPE)
    try:
        assert "token" not in server.banner
        with socket.create_connection(("127.0.0.1", server.port)) as stalled:
            stalled.sendall(b"POST /api/v1/tags HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n")
            assert ask(server.port, "/api/v1/runs?token=secret", SCRIPT_NAME="/x") == 200
            server.process.send_signal(signal.SIGTERM)  # To the first process alone, as Docker does.
            assert server.process.wait(30) == 0
    finally:
        server.stop()
    with server.process.stderr as errors:
        log = errors.read()
    assert "127.0.0.1 GET /api/v1/runs 200" in log
    assert not re.search("secret|WARNING|ERROR|Traceback", log)
