"""The index saves work, and nothing that happens to it can make an answer wrong."""

import errno
import os
import random
import resource
import signal

import pytest

from mindview.queries.runs.status import status
from mindview.readers import events as event_files
from mindview.readers.records import Facts, SourceFile
from mindview.retention import indexes, policy
from mindview.store import chunks, index
from tests.support import Log, curve, everything, flip, wait_for


@pytest.fixture
def logdir(tmp_path):
    return tmp_path / "logs"


@pytest.fixture
def workspace(tmp_path):
    return tmp_path / "workspace"


@pytest.fixture
def expected(logdir):
    Log(logdir / "a").write(curve(1, 300))
    Log(logdir / "b", "mindspore").write(curve(1, 200), curve(150, 250, base=10))
    return {("a", "loss"): curve(1, 300), ("b", "loss"): curve(1, 149) + curve(150, 250, base=10)}


@pytest.fixture
def scanned(monkeypatch):
    """How many bytes each scan was given."""
    sizes, scan = [], event_files.scan
    monkeypatch.setattr(event_files, "scan", lambda *args: sizes.append(args[2] - args[1]) or scan(*args))
    return sizes


def test_a_restart_reads_only_what_was_appended(logdir, workspace, expected, load, scanned):
    log = Log(logdir / "a")
    with load(logdir, workspace) as logs:
        log.append(curve(301, 305))
        logs.refresh()
    log.append(curve(306, 310))
    scanned.clear()
    assert everything(load(logdir, workspace)) == expected | {("a", "loss"): curve(1, 310)}
    assert scanned == [len(log.scalars(curve(306, 310)))]


@pytest.mark.parametrize("joined_bytes", [0, index.JOINED_BYTES])
def test_small_runs_that_are_saved_together_keep_their_own_points(
    logdir, workspace, load, scanned, monkeypatch, joined_bytes
):
    monkeypatch.setattr(index, "JOINED_BYTES", joined_bytes)
    expected = {(f"run{number}", "loss"): curve(1, number, base=number) for number in range(1, 120)}
    for (run, _), points in expected.items():
        Log(logdir / run).write(points)
    Log(logdir / "no points").write()
    assert everything(load(logdir, workspace)) == expected
    scanned.clear()
    assert (everything(load(logdir, workspace)), scanned) == (expected, [])


def test_a_rewrite_that_keeps_size_and_time_is_noticed(logdir, workspace, expected, load):
    load(logdir, workspace).close()
    log = Log(logdir / "a")
    before = log.path.stat()
    wait_for(lambda: log.write(curve(1, 149), [(150, 9.0)], curve(151, 300)).path.stat() != before)
    os.utime(log.path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert (150, 9.0) in everything(load(logdir, workspace))["a", "loss"]


def test_a_warning_goes_when_the_file_is_repaired_while_it_grows(logdir, workspace, load):
    log = Log(logdir / "a")
    log.write(curve(1, 499), flip(log.scalars(curve(500, 500)), 20), curve(501, 999))
    load(logdir, workspace).close()
    logs = load(logdir, workspace)
    assert len(status(logs).warnings) == 1
    log.write(curve(1, 1100))
    logs.refresh()
    assert (status(logs).warnings, everything(logs)) == ([], {("a", "loss"): curve(1, 1100)})


@pytest.mark.parametrize("name", ["catalog", "columns"])
@pytest.mark.parametrize("harm", ["flip", "truncate", "zero", "delete"])
@pytest.mark.parametrize("while_open", [False, True])
def test_a_damaged_index_is_rebuilt(logdir, tmp_path, expected, load, name, harm, while_open):
    for seed in range(4):
        workspace = tmp_path / str(seed)
        logs = load(logdir, workspace)
        (path,) = workspace.rglob(name)
        data = path.read_bytes()
        at = random.Random(seed).randrange(len(data))
        path.write_bytes({"flip": flip(data, at), "truncate": data[:at]}.get(harm, bytes(len(data))))
        if harm == "delete":
            path.unlink()
        assert everything(logs if while_open else load(logdir, workspace)) == expected


def test_a_state_that_the_catalog_cannot_hold_costs_no_other(tmp_path):
    states = [
        chunks.LogState(SourceFile("log", path, "tensorboard", 1, 1, 1, 1), facts=Facts(planned_steps=steps))
        for path, steps in [("a", 1), ("\udcff", 2), ("huge", 1 << 70), ("mistyped", 0.5), ("z", 3)]
    ]
    index.Index(tmp_path).save(states, {})
    assert index.Index(tmp_path).load() == {"a": states[0], "z": states[-1]}


def test_a_full_disk_means_working_from_memory(logdir, workspace, expected, load, monkeypatch):
    room, write = [9000], os.write

    def write_until_full(descriptor, data):
        if not room[0]:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        written = write(descriptor, data[: room[0]])
        room[0] -= written
        return written

    with monkeypatch.context() as patch:
        patch.setattr(index.os, "write", write_until_full)
        logs = load(logdir, workspace)
    assert everything(logs) == expected
    (warning,) = status(logs).warnings
    assert "No space left on device" in warning.message
    logs = load(logdir, workspace)
    assert (everything(logs), status(logs).warnings) == (expected, [])


def test_a_workspace_that_cannot_be_made_means_working_from_memory(logdir, workspace, expected, load):
    workspace.write_text("a file")
    logs = load(logdir, workspace)
    assert everything(logs) == expected
    assert str(workspace) in status(logs).warnings[0].message


def test_replaced_logs_do_not_fill_the_disk(logdir, workspace, expected, load):
    logs, other = load(logdir, workspace), load(logdir, workspace)
    for _ in range(30):
        Log(logdir / "a").replace(curve(1, 300))
        logs.refresh()
    assert sum(path.stat().st_size for path in workspace.rglob("c*")) < 50_000
    assert everything(logs) == everything(other) == everything(load(logdir, workspace)) == expected


def test_two_servers_share_a_workspace_and_survive_kill_9(logdir, workspace, expected, serve, load):
    servers = [serve(logdir, "--workspace", workspace) for _ in range(2)]
    Log(logdir / "a").append(curve(301, 20_000))
    Log(logdir / "c").write(curve(1, 20_000))
    for server in servers:
        wait_for(lambda server=server: server.get("status")["points"] == 40_250)
        assert server.get("scalars", run="a", tag="loss")["series"][0]["steps"] == list(range(1, 20_001))
        server.stop(signal.SIGKILL)
    grown = {(run, "loss"): curve(1, 20_000) for run in "ac"}
    assert everything(load(logdir, workspace)) == expected | grown


def test_a_crash_after_any_written_byte_loses_nothing(logdir, workspace, expected, load):
    """The files are only appended to, so whatever kill -9 leaves is a pair of their prefixes."""
    load(logdir, workspace).close()
    whole = {path: path.read_bytes() for name in ("catalog", "columns") for path in workspace.rglob(name)}
    chance = random.Random(0)
    for _ in range(60):
        for path, data in whole.items():
            path.write_bytes(data[: chance.choice([len(data), chance.randrange(len(data))])])
        for _ in range(2):
            with load(logdir, workspace) as logs:
                assert everything(logs) == expected


def test_more_runs_than_open_files(logdir, serve):
    for number in range(600):
        Log(logdir / str(number)).write(curve(1, 2))
    server = serve(logdir, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256)))
    assert len(server.get("scalars", tag="loss")["series"]) == 600
    assert server.get("status")["warnings"] == []


def index_bytes(workspace):
    return sum(path.stat().st_size for path in workspace.rglob("c*") if path.name in ("catalog", "columns"))


@pytest.mark.parametrize("steps", [1, 30])
def test_opening_a_growing_log_again_and_again_leaves_a_small_index(logdir, workspace, tmp_path, load, steps):
    log, tags = Log(logdir / "a").write(), [f"layer{number}" for number in range(20)]
    for first in range(0, 20 * steps, steps):
        log.append(log.scalars(curve(first, first + steps - 1), *tags))
        load(logdir, workspace).close()
    with load(logdir, tmp_path / "fresh") as fresh:
        assert index_bytes(workspace) < 1.5 * index_bytes(tmp_path / "fresh")
        assert everything(load(logdir, workspace)) == everything(fresh)


def test_the_catalog_records_each_chunk_once(logdir, workspace, load, scanned, monkeypatch):
    monkeypatch.setattr(chunks, "FULL_POINTS", 100)
    log, sizes = Log(logdir / "a").write(), []
    with load(logdir, workspace) as logs:
        for first in range(0, 6000, 300):
            log.append(curve(first, first + 299))
            logs.refresh()
            sizes.append(next(workspace.rglob("catalog")).stat().st_size)
    assert sizes[-1] - sizes[-2] < 1.1 * (sizes[2] - sizes[1])
    scanned.clear()
    assert (everything(load(logdir, workspace)), scanned) == ({("a", "loss"): curve(0, 5999)}, [])


def test_at_the_cap_dead_bytes_go_before_another_folders_index(
    logdir, workspace, tmp_path, load, monkeypatch
):
    monkeypatch.setattr(indexes, "MB", 1000)
    monkeypatch.setattr(policy, "MB", 1000)
    monkeypatch.setenv("MINDVIEW_MAX_CACHE_SIZE", "55")
    Log(tmp_path / "other").write(curve(1, 100))
    load(tmp_path / "other", workspace).close()
    Log(logdir / "a").write(curve(1, 3000))
    log = Log(logdir / "b").write(curve(1, 900))
    logs = load(logdir, workspace)
    log.replace(curve(1, 901))
    logs.refresh()
    assert len(list(workspace.rglob("columns"))) == 2
    assert index_bytes(workspace) < 55_000
