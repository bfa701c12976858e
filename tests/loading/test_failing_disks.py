"""Disks that fail, hang or vanish, and faults of our own: a warning, no loss, and a recovery."""

import errno
import os
import shutil
import threading
import time
from types import SimpleNamespace

import pytest

from mindview.loading import disk_calls, local, pool, publisher, schedule, search
from mindview.loading.saver import Saver
from mindview.logs.folder import Logs, open_sources
from mindview.readers import events
from mindview.store.events_data import EventsData
from mindview.store.workspace import Workspace
from mindview.web.app import create_app
from mindview.web.settings import Settings
from tests.support import SAMPLES, Log, curve, wait_for


@pytest.fixture
def live(tmp_path_factory, monkeypatch):
    """`live(logdir)` gives Logs that poll in the background, as a server's do."""
    monkeypatch.setattr(search, "HANG_SECONDS", 0.3)
    monkeypatch.setattr(search, "PATIENCE_SECONDS", 0.1)
    monkeypatch.setattr(schedule, "STALL_SECONDS", 0.1)
    opened = []

    def live(logdir):
        opened.append(Logs(open_sources(logdir), Workspace.at(tmp_path_factory.mktemp("workspace"))))
        opened[-1].pool.start(0.05)
        wait_for(lambda: not opened[-1].snapshot().loading)
        return opened[-1]

    yield live
    for logs in opened:
        logs.close()


@pytest.fixture
def hang(monkeypatch):
    """`hang(call, part)` blocks a call of `os` on paths with that part, until the event it gives is set."""
    over = threading.Event()

    def hang(call, part):
        real = getattr(os, call)

        def blocked(path, *args, **options):
            if part in str(path) and threading.current_thread() is not threading.main_thread():
                over.wait()
            return real(path, *args, **options)

        monkeypatch.setattr(os, call, blocked)
        return over

    yield hang
    over.set()


def points(logs):
    return {run.name: run.points for run in logs.runs()}


def warnings(logs):
    return [(problem.run, problem.message) for problem in logs.snapshot().warnings]


def two_runs(folder):
    return [Log(folder / name).write(curve(1, 2)) for name in ("bad", "good")]


@pytest.mark.parametrize("code", [errno.ESTALE, errno.EIO])
@pytest.mark.parametrize(
    ("call", "where"), [("scandir", ""), ("stat", ""), ("scandir", "bad"), ("stat", "bad"), ("stat", "file")]
)
def test_a_failed_listing_keeps_the_last_good_data(tmp_path, load, monkeypatch, call, where, code):
    bad, good = two_runs(tmp_path)
    logs, real = load(tmp_path), getattr(os, call)

    def fail(path, *args, **options):
        if str(path) == str(bad.path if where == "file" else tmp_path / where):
            raise OSError(code, os.strerror(code))
        return real(path, *args, **options)

    good.append(curve(3, 3))
    with monkeypatch.context() as patch:
        patch.setattr(os, call, fail)
        logs.refresh()
    ((run, message),) = warnings(logs)
    assert (points(logs), run) == ({"bad": 2, "good": 3}, "bad" if where else ".")
    assert os.strerror(code) in message
    bad.append(curve(3, 4))
    logs.refresh()
    assert (points(logs), warnings(logs)) == ({"bad": 4, "good": 3}, [])


@pytest.mark.parametrize("from_the_start", [False, True])
@pytest.mark.parametrize("call", ["stat", "scandir", "open"])
def test_a_folder_that_hangs_is_named_and_the_others_stay_live(tmp_path, live, hang, call, from_the_start):
    bad, good = two_runs(tmp_path)
    logs = None if from_the_start else live(tmp_path)
    over = hang(call, f"{tmp_path}/bad")
    bad.append(curve(3, 3))
    logs = logs or live(tmp_path)
    ((run, message),) = wait_for(lambda: warnings(logs))
    assert (run, "does not answer" in message) == ("bad", True)
    good.append(curve(3, 5))
    Log(tmp_path / "new").write(curve(1, 1))
    wait_for(lambda: points(logs).items() >= {"good": 5, "new": 1}.items())
    assert from_the_start or points(logs)["bad"] >= 2
    over.set()
    wait_for(lambda: (points(logs), warnings(logs)) == ({"bad": 3, "good": 5, "new": 1}, []))


def test_a_whole_disk_that_hangs_takes_few_threads(tmp_path, live, hang):
    for number in range(30):
        Log(tmp_path / f"bad{number}").write(curve(1, 2))
    logs, threads = live(tmp_path), threading.active_count()
    hang("stat", f"{tmp_path}/bad")
    wait_for(lambda: len(warnings(logs)) == disk_calls.MAX_LEFT_PER_DISK)
    assert threading.active_count() <= threads + disk_calls.MAX_LEFT_PER_DISK + 2
    assert logs.snapshot().points == 60


def test_a_disk_that_is_only_slow_is_searched_to_the_end(tmp_path, load, monkeypatch):
    for number in range(30):
        Log(tmp_path / f"{number}/run").write(curve(1, 2))
    entries = local.LocalSource.entries
    monkeypatch.setattr(search, "PATIENCE_SECONDS", 0.002)
    monkeypatch.setattr(local.LocalSource, "entries", lambda *args: time.sleep(0.1) or entries(*args))
    logs = load(tmp_path)
    assert (logs.snapshot().points, warnings(logs)) == (60, [])


def test_a_command_gives_up_on_a_folder_that_hangs(tmp_path, load, live, hang, monkeypatch):
    monkeypatch.setattr(pool, "REFRESH_PATIENCE_SECONDS", 0.4)
    two_runs(tmp_path)
    hang("stat", f"{tmp_path}/bad")
    logs = load(tmp_path)
    assert (points(logs), [run for run, _ in warnings(logs)]) == ({"good": 2}, ["bad"])


@pytest.mark.parametrize("below", ["", "version_0"])
def test_a_link_whose_disk_has_gone_is_a_warning(tmp_path, load, below):
    Log(tmp_path / "disk/run" / below).write(curve(1, 2))
    (tmp_path / "logs").mkdir()
    (tmp_path / "logs/linked").symlink_to(tmp_path / "disk/run")
    (tmp_path / "logs/best.ckpt").symlink_to(tmp_path / "disk/never.ckpt")
    logs = load(tmp_path / "logs")
    (tmp_path / "disk").rename(tmp_path / "away")
    logs.refresh()
    for opened in logs, load(tmp_path / "logs"):
        ((run, message),) = warnings(opened)
        assert (run, f"{tmp_path}/disk/run, which is not there" in message) == ("linked", True)
    assert logs.snapshot().points == 2
    (tmp_path / "away").rename(tmp_path / "disk")
    logs.refresh()
    assert (logs.snapshot().points, warnings(logs)) == (2, [])


@pytest.mark.parametrize("fault", ["gone", "hangs"])
def test_settings_out_of_reach_fail_no_answer_about_all_runs_and_come_back(
    tmp_path, live, hang, monkeypatch, fault
):
    monkeypatch.setattr(publisher, "RENEW_SECONDS", 0)
    shutil.copytree(next(SAMPLES.glob("mindspore/**/*_lineage")).parent, tmp_path / "disk")
    Log(tmp_path / "logs/good").write(curve(1, 2))
    (tmp_path / "logs/bad").symlink_to(tmp_path / "disk")
    logs = live(tmp_path / "logs")
    api = create_app(logs, Settings()).test_client()
    over = hang("stat", "logs/bad") if fault == "hangs" else (tmp_path / "disk").rename(tmp_path / "away")
    wait_for(lambda: warnings(logs))
    assert [run["hparams"] for run in api.get("/api/v1/runs").json["runs"]] == [{}, {}]
    over.set() if fault == "hangs" else over.rename(tmp_path / "disk")
    wait_for(lambda: api.get("/api/v1/runs").json["runs"][0]["hparams"] and not warnings(logs))


def test_a_link_to_a_run_that_the_user_deleted_goes_quietly(tmp_path, load):
    Log(tmp_path / "run").write(curve(1, 2))
    (tmp_path / "latest").symlink_to("run")
    logs = load(tmp_path)
    shutil.rmtree(tmp_path / "run")
    logs.refresh()
    assert (points(logs), warnings(logs)) == ({}, [])


def folder_status(monkeypatch, **fields):
    def status(self, path):
        real = os.stat(path)
        names = "st_mode", "st_size", "st_mtime_ns", "st_ctime_ns", "st_ino", "st_dev"
        return (
            SimpleNamespace(**{name: getattr(real, name) for name in names} | fields)
            if os.path.isdir(path)
            else real
        )

    monkeypatch.setattr(local.LocalSource, "status", status)


def test_a_mount_point_that_is_left_empty_is_a_warning(tmp_path, load, monkeypatch):
    Log(tmp_path / "scratch/run").write(curve(1, 2))
    logs = load(tmp_path)
    shutil.rmtree(tmp_path / "scratch/run")
    folder_status(monkeypatch, st_dev=123456)
    logs.refresh()
    ((run, message),) = warnings(logs)
    assert (points(logs), run, "no longer mounted" in message) == ({"scratch/run": 2}, "scratch", True)


def test_new_runs_appear_in_a_mounted_bucket_whose_folders_never_change(tmp_path, live, monkeypatch):
    folder_status(monkeypatch, st_ctime_ns=1, st_mtime_ns=1)
    Log(tmp_path / "a").write(curve(1, 2))
    (tmp_path / "empty").mkdir()
    logs = live(tmp_path)
    Log(tmp_path / "a", later=1).write(curve(3, 3))
    Log(tmp_path / "empty/b").write(curve(1, 1))
    wait_for(lambda: points(logs) == {"a": 3, "empty/b": 1})
    shutil.rmtree(tmp_path / "a")
    wait_for(lambda: points(logs) == {"empty/b": 1})


def test_known_logs_are_followed_while_a_slow_search_goes_on(tmp_path, live, monkeypatch):
    monkeypatch.setattr(pool, "SLICE_SECONDS", 0.02)
    log, listed, entries = Log(tmp_path / "logs/run").write(curve(1, 2)), [], local.LocalSource.entries
    logs = live(tmp_path / "logs")

    def slowly(self, folder):
        if "/data/" in folder:
            listed.append(threading.Event().wait(0.02))
        return entries(self, folder)

    monkeypatch.setattr(local.LocalSource, "entries", slowly)
    for number in range(1000):
        (tmp_path / f"data/{number}").mkdir(parents=True)
    (tmp_path / "data").rename(tmp_path / "logs/data")
    wait_for(lambda: listed)
    log.append(curve(3, 3))
    wait_for(lambda: points(logs) == {"run": 3})
    assert len(listed) < 500


def test_a_data_set_of_links_is_not_looked_at_link_by_link(tmp_path, load, monkeypatch):
    log, asked, status = Log(tmp_path / "run").write(curve(1, 2)), [], local.LocalSource.status
    for number in range(500):
        (tmp_path / f"{number}.xml").symlink_to(log.path)
    for number in range(3):
        (tmp_path / f"seed{number}.final").symlink_to("run")
    monkeypatch.setattr(
        local.LocalSource, "status", lambda self, path: asked.append(path) or status(self, path)
    )
    assert len(load(tmp_path).runs()) == 4
    assert sum(path.endswith(".xml") for path in asked) == 2


def test_installed_packages_are_not_searched(tmp_path, load):
    for place in "node_modules/x", "venv/lib/site-packages/onnx", "env/share", ".git/x", "venv/runs":
        Log(tmp_path / place).write(curve(1, 2))
    for folder in "env/conda-meta", "venv/bin":
        (tmp_path / folder).mkdir()
    (tmp_path / "venv/pyvenv.cfg").touch()
    (tmp_path / "venv/bin/python").symlink_to("/no/such/python")
    logs = load(tmp_path)
    assert (points(logs), warnings(logs)) == ({"venv/runs": 2}, [])


def test_a_folder_that_takes_its_parents_inode_is_no_loop(tmp_path, load):
    Log(tmp_path / "a/b").write(curve(1, 2))
    logs = load(tmp_path)
    (tmp_path / "a/b").rename(tmp_path / "inner")
    (tmp_path / "a").rename(tmp_path / "inner/b")
    (tmp_path / "inner").rename(tmp_path / "a")
    Log(tmp_path / "a/b").write(curve(1, 3))
    logs.refresh()
    assert points(logs) == {"a": 2, "a/b": 3}


@pytest.mark.parametrize("first_time", [False, True])
@pytest.mark.parametrize(("owner", "name"), [(events, "scan"), (Saver, "save"), (EventsData, "update")])
def test_an_exception_is_a_warning_and_is_tried_again(tmp_path, live, monkeypatch, owner, name, first_time):
    log, real, failing = Log(tmp_path).write(curve(1, 2)), getattr(owner, name), threading.Event()

    def fail(*args, **options):
        # Publishing the warning itself goes through `update`, with no keywords.
        if failing.is_set() and (name != "update" or options):
            raise RuntimeError("boom")
        return real(*args, **options)

    monkeypatch.setattr(owner, name, fail)
    logs = None if first_time else live(tmp_path)
    failing.set()
    log.append(curve(3, 3))
    logs = logs or live(tmp_path)
    ((_, message),) = wait_for(lambda: warnings(logs))
    assert ("boom" in message, points(logs)) == (True, {".": 0 if first_time else 2})
    failing.clear()
    wait_for(lambda: (points(logs), warnings(logs)) == ({".": 3}, []))


def test_reading_needs_no_preadv(tmp_path, load, monkeypatch):
    monkeypatch.delattr(os, "preadv")
    Log(tmp_path).write(curve(1, 2))
    assert points(load(tmp_path)) == {".": 2}
