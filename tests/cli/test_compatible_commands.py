"""`mindview start` and `stop`, and TensorBoard's flags on `mindview serve`."""

import contextlib
import json
import re
import shlex
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from mindview import __version__
from mindview.cli import COMMANDS, FIRST_COMMANDS, background, cli
from mindview.cli.commands import serve
from mindview.cli.tensorboard_flags import IGNORED, REFUSED, parse_spec
from mindview.web.mindinsight.routes import ROUTES as MINDINSIGHT_ROUTES
from mindview.web.tensorboard.routes import ROUTES as TENSORBOARD_ROUTES
from tests.conftest import COMMAND, DIRECT, Server
from tests.support import Log, curve, wait_for


@pytest.fixture
def run(tmp_path_factory, monkeypatch):
    """Runs a command in this process. Any server that it leaves is stopped afterwards."""
    state = tmp_path_factory.mktemp("state")
    monkeypatch.setattr(background, "_folder", lambda: state)
    yield lambda *arguments: CliRunner().invoke(cli, list(map(str, arguments)))
    for record in state.glob("*.json"):
        if server := background.find(json.loads(record.read_text())["port"]):
            background.stop(server)


@pytest.fixture
def served(monkeypatch):
    """The keywords that `serve` gets for a command line."""
    given = {}
    monkeypatch.setattr(serve, "serve", lambda **options: given.update(options))
    return given


def test_start_returns_when_the_server_answers_and_stop_frees_the_port(tmp_path, monkeypatch, run):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    Log(tmp_path / "logs" / "run", "mindspore").write(curve(1, 3))
    flags = "--port 0 --url-path-prefix /p --reload-interval 0 --enable-debugger false --window-title Sweep"
    started = subprocess.run(
        [COMMAND, "start", *flags.split()], cwd=tmp_path / "logs", capture_output=True, text=True, check=True
    )
    url, port = re.search(r"Web address: (http://127.0.0.1:(\d+)/p)\n", started.stdout).groups()
    try:
        assert started.stdout.endswith("service start state: success\n")
        assert "--enable-debugger has no effect" in started.stderr
        with DIRECT.open(f"{url}/v1/mindinsight/datavisual/train-jobs") as reply:
            assert [job["train_id"] for job in json.load(reply)["train_jobs"]] == ["./run"]
        with DIRECT.open(f"{url}/data/environment") as reply:
            assert json.load(reply)["window_title"] == "Sweep"
    finally:
        subprocess.run([COMMAND, "stop", "--port", port], check=True)
    socket.create_server(("127.0.0.1", int(port))).close()


def test_stop_spares_a_process_that_has_the_id_of_a_dead_server(tmp_path, run):
    server = json.loads(run("start", "--summary-base-dir", tmp_path, "--port", 0, "--json").stdout)
    port = server["port"]
    assert run("start", "--summary-base-dir", tmp_path, "--port", port).exit_code == 2
    other = run("start", "--summary-base-dir", tmp_path.parent, "--port", port)
    assert (other.exit_code, f"mindview stop --port {port}" in other.stderr) == (1, True)
    assert json.loads(run("stop", "--port", port, "--json").stdout)["stopped"]

    waiting = [sys.executable, "-c", "input()"]
    with subprocess.Popen(waiting, stdin=subprocess.PIPE, start_new_session=True) as bystander:
        Path(server["log"]).with_suffix(".json").write_text(json.dumps(server | {"pid": bystander.pid}))
        refused = run("stop", "--port", port)
        bystander.communicate(b"\n")
    assert (refused.exit_code, bystander.returncode) == (1, 0)
    assert "No server" in refused.stderr


def test_start_fails_with_the_reason(tmp_path, run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        busy = run("start", "--summary-base-dir", tmp_path, "--port", port)
    assert (busy.exit_code, f"Port {port} is in use" in busy.stderr) == (1, True)
    assert "no such folder" in str(run("start", "--summary-base-dir", tmp_path / "missing").exception)
    assert "--reload-interval" in run("start", "--reload-interval", "soon").stderr
    assert "--prot" in run("start", "--prot", "1").stderr
    assert not list(background._folder().iterdir())


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("--logdir runs", {"logdir": "runs", "default_port": 6006, "port": None, "host": "127.0.0.1"}),
        ("serve --logdir=runs --port=default --bind_all", {"port": None, "host": "0.0.0.0"}),
        ("--logdir_spec a:x,b:y --port 0", {"logdir": {"a": "x", "b": "y"}, "port": 0}),
        ("runs --path_prefix /p --reload_interval=30", {"url_path_prefix": "/p", "reload_interval": 30}),
        ("--window_title 'My sweep' --logdir runs", {"window_title": "My sweep"}),
    ],
)
def test_tensorboards_flags_become_mindviews(run, served, line, expected):
    result = run(*shlex.split(line))
    assert (result.exit_code, result.output) == (0, "")
    assert {name: served[name] for name in expected} == expected


def test_each_flag_without_a_meaning_gets_a_one_line_note(run, served):
    result = run("--logdir", "runs", "--samples_per_plugin", "scalars=0,images=9", "--load_fast=false")
    assert [line.split()[1] for line in result.stderr.splitlines()] == ["--samples_per_plugin", "--load_fast"]
    assert served["logdir"] == "runs"


@pytest.mark.parametrize(
    "line",
    ["serve", "a --logdir b", "--logdir a --logdir_spec b:c", "--logdir_spec a:", "--logdir a --inspect",
     "--logdir a --bind_all --host localhost"],
)  # fmt: skip
def test_flags_that_conflict_are_refused(run, served, line):
    assert (run(*line.split()).exit_code, served) == (2, {})


def test_a_spec_is_split_as_tensorboard_splits_it():
    assert parse_spec("/a:b") == {"": "/a:b"}
    assert parse_spec("s3://bucket/x,new:s3://bucket/y") == {"": "s3://bucket/x", "new": "s3://bucket/y"}
    assert parse_spec("one/logs,two/logs") == {"logs": "one/logs", "logs (2)": "two/logs"}


def test_logdir_waits_for_a_folder_that_training_has_yet_to_make(tmp_path):
    with contextlib.ExitStack() as stack:
        server = Server("--logdir", tmp_path / "later", "--reload_interval", 0.1)
        stack.callback(server.stop)
        assert 6006 <= server.port < 6106
        assert server.loaded().get("runs") == {"runs": []}
        Log(tmp_path / "later" / "run").write(curve(1, 3))
        wait_for(lambda: server.get("status")["points"] == 3)
        assert server.get("status")["warnings"] == []


def test_the_switching_page_names_every_route_and_flag():
    page = (Path(__file__).parents[2] / "docs" / "switching.md").read_text(encoding="utf-8")
    names = [*MINDINSIGHT_ROUTES, *TENSORBOARD_ROUTES, *(f"--{flag}" for flag in (*IGNORED, *REFUSED))]
    assert [name for name in names if f"{name}`" not in page] == []


@pytest.mark.parametrize("flags", ["-v 1", "-v=-1", "--v 0", "--nologtostderr", "--logger_levels a:INFO"])
def test_tensorboards_logging_flags_are_taken(run_cli, served, flags):
    assert run_cli("--logdir", "logs", *flags.split())[0] == 0


def test_version_tb_prints_the_bare_version(run_cli):
    assert run_cli("--version_tb")[:2] == (0, f"{__version__}\n")


@pytest.mark.parametrize("name", sorted({*COMMANDS} - {*FIRST_COMMANDS}))
def test_a_folder_with_a_later_commands_name_is_still_served(run_cli, served, name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).mkdir()
    assert run_cli(name, "--port", 0, "--workspace", "w")[0] == 0
    assert served["logdir"] == name
    served.clear()
    assert f"mindview {name} " in run_cli(name, "--help")[1]
    run_cli(name, "no-such-folder")
    assert not served
