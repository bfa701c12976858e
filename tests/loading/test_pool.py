"""Finding runs, the order they load in, and files that misbehave while they are read."""

import math
import os
import threading
from itertools import islice

import pytest
from msgspec.structs import replace

from mindview.loading import folders, head_start, local, log_file, pool, publisher, run_loader, schedule
from mindview.loading.run_loader import RunLoader
from mindview.loading.saver import Saver
from mindview.loading.search import Search
from mindview.loading.sources import below
from mindview.loading.watcher import FoundRun
from mindview.logs.folder import Logs, location_of, open_sources
from mindview.queries.runs.status import status
from mindview.readers import events
from mindview.store.index import Index, index_folder
from mindview.store.workspace import Workspace
from tests.support import Log, curve, everything, field, flip, wait_for


def names(logs):
    return [run.name for run in logs.runs()]


def test_requested_runs_load_first_then_the_most_recent(tmp_path, monkeypatch):
    for age, name in enumerate("abcde"):
        os.utime(Log(tmp_path / name).write(curve(1, 2)).path, (1000 - age, 1000 - age))
    order, go, load = [], threading.Event(), RunLoader.load
    monkeypatch.setattr(
        RunLoader, "load", lambda self: go.wait() and (order.append(self.found.name), load(self))[1]
    )
    with Logs(open_sources(tmp_path), Workspace.at(tmp_path / ".workspace")) as logs:
        assert status(logs).loading
        logs.pool.start(0)
        wait_for(lambda: [run.state for run in logs.runs()] == ["CACHING", *["NOT_IN_CACHE"] * 4])
        logs.runs(["e", "c"])
        assert status(logs).loading
        go.set()
        wait_for(lambda: not status(logs).loading)
        assert order == list("aecbd")
        assert {run.state for run in logs.runs()} == {"CACHED"}


def test_the_revision_changes_only_with_the_data(tmp_path, load):
    log = Log(tmp_path).write(curve(1, 2))
    logs = load(tmp_path)
    before = logs.snapshot()
    logs.refresh()
    assert logs.snapshot().revision == before.revision
    log.append(curve(3, 3))
    logs.refresh()
    assert logs.snapshot().revision > before.revision
    assert len(before.runs["."].scalars("loss").steps) == 2


@pytest.mark.parametrize("call", ["scandir", "open"])
def test_something_unreadable_is_a_warning_until_it_can_be_read(tmp_path, load, monkeypatch, call):
    Log(tmp_path / "open").write(curve(1, 2))
    Log(tmp_path / "secret").write(curve(1, 2))
    real = getattr(os, call)
    monkeypatch.setattr(publisher, "RETRY_FACTOR", 1e9)  # However long a failed run would rest.

    def refuse(path, *args):
        if "/secret" in str(path):
            raise PermissionError(13, "Permission denied")
        return real(path, *args)

    with monkeypatch.context() as patch:
        patch.setattr(local.os, call, refuse)
        logs = load(tmp_path)
    (warning,) = status(logs).warnings
    assert (warning.run, status(logs).points) == ("secret", 2)
    assert "Permission denied" in warning.message
    logs.refresh()
    assert (status(logs).warnings, status(logs).points) == ([], 4)


def test_folders_past_the_depth_limit_are_reported(tmp_path, load):
    Log(tmp_path.joinpath(*"d" * folders.MAX_FOLDER_DEPTH)).write(curve(1, 2))
    Log(tmp_path.joinpath(*"e" * 300)).write(curve(1, 2))
    now = status(load(tmp_path))
    assert (now.runs, len(now.warnings)) == (1, 1)
    assert "64 folders deep" in now.warnings[0].message


def test_links_can_be_left_alone(tmp_path):
    Log(tmp_path / "run").write(curve(1, 2))
    (tmp_path / "latest").symlink_to("run")
    with Logs(open_sources(tmp_path, follow_symlinks=False), Workspace.at(tmp_path / ".workspace")) as logs:
        logs.refresh()
        assert names(logs) == ["run"]


def test_named_folders_a_single_file_and_natural_order(tmp_path, load):
    logs = [Log(tmp_path / name).write(curve(1, 2)) for name in ("x/run10", "x/run9", "y")]
    assert names(load({"a": tmp_path / "x", "b": tmp_path / "y"})) == ["a/run9", "a/run10", "b/."]
    assert status(load(logs[0].path)).points == 2


def test_files_of_one_second_are_ordered_by_their_counter(tmp_path, load):
    for counter in 9, 10:
        log = Log(tmp_path).write([(1, counter)])
        log.path.rename(log.path.with_suffix(f".{counter}"))
    logs = load(tmp_path)
    assert logs.run(".").scalars("loss").values.tolist() == [10]


def test_a_folder_name_that_is_not_utf8(tmp_path, client):
    try:
        Log(tmp_path / os.fsdecode(b"caf\xe9")).write(curve(1, 2))
    except OSError:
        pytest.skip("This file system allows only UTF-8 names.")
    (series,) = client(tmp_path).get("/api/v1/scalars?tag=loss").json["series"]
    assert (series["run"], series["count"]) == ("caf\\xe9", 2)


def test_a_record_larger_than_the_window(tmp_path, load, monkeypatch):
    monkeypatch.setattr(events, "WINDOW_BYTES", 1000)
    log, image = Log(tmp_path), field(1, b"big") + field(4, field(4, bytes(50_000)))
    log.write(curve(1, 99), log.summary(100, image), curve(100, 199))
    logs = load(tmp_path)
    assert status(logs).points == 199
    assert logs.payload(logs.run(".").items("big", "image")[0]) == image


def test_a_log_that_shrinks_while_it_is_read(tmp_path, load, monkeypatch):
    log, scan = Log(tmp_path).write(curve(1, 999)), events.scan
    with monkeypatch.context() as patch:
        patch.setattr(events, "WINDOW_BYTES", 10_000)
        patch.setattr(events, "scan", lambda *args: log.write(curve(1, 3)) and scan(*args))
        logs = load(tmp_path)
    logs.refresh()
    assert (status(logs).points, status(logs).warnings) == (3, [])


def test_endless_damage_gives_a_bounded_list_of_warnings(tmp_path, load):
    log = Log(tmp_path)
    log.write(*(b"junk" + log.scalars(curve(step, step)) for step in range(500)))
    now = status(load(tmp_path))
    assert (now.points, len(now.warnings)) == (500, log_file.MAX_FAULTS + 1)
    assert "480 more" in now.warnings[-1].message


def test_a_head_start_searches_and_indexes_the_oldest_runs_in_other_processes(tmp_path, monkeypatch):
    for age in range(8):
        os.utime(Log(tmp_path / f"logs/{age}").write(curve(1, 2)).path, (1000 - age, 1000 - age))
    monkeypatch.setattr(head_start, "MIN_SHARED_RUNS", 8)
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    sources, workspace = open_sources(tmp_path / "logs"), Workspace.at(tmp_path / "workspace")
    folder = index_folder(workspace.cache, location_of(sources))
    started = head_start.HeadStart(sources, folder)
    assert sorted(started.searches(pytest.fail)[0][""].runs) == list("01234567")
    assert list(started.saves())
    assert [path.split("/")[-2] for path in Index(folder).load()] == list("76543210")
    with Logs(sources, workspace, head_start=head_start.HeadStart(sources, folder)) as logs:
        monkeypatch.setattr(local.LocalSource, "entries", None)
        logs.pool.start(0)
        wait_for(lambda: not status(logs).loading)
        assert (status(logs).points, status(logs).warnings) == (16, [])


@pytest.mark.parametrize("prefix", ["", "named"])
@pytest.mark.parametrize("then", ["ends", "crashes"])
def test_runs_are_read_while_the_other_process_still_searches(tmp_path, monkeypatch, prefix, then):
    logs_of = {name: Log(tmp_path / "logs" / name).write(curve(1, 2)) for name in "abcz"}
    (tmp_path / "logs/a/.hydra").mkdir()
    (tmp_path / "logs/a/.hydra/config.yaml").write_text("lr: 0.1")
    monkeypatch.setattr(head_start, "MIN_SHARED_RUNS", 3)
    sources = open_sources({prefix: tmp_path / "logs"})
    workspace, look = Workspace.at(tmp_path / "workspace"), Search.look

    def look_in_two_steps(search, seconds):
        if seconds == head_start.AHEAD_SECONDS:
            search._list_due = lambda _: islice(Search._list_due(search, math.inf), 4)
            look(search)
            del search._list_due
        else:
            wait_for((tmp_path / "go").exists, 100)
            look(search) if then == "ends" else os._exit(1)

    with monkeypatch.context() as other:
        other.setattr(Search, "look", look_in_two_steps)
        started = head_start.HeadStart(sources, index_folder(workspace.cache, location_of(sources)))
    with Logs(sources, workspace, head_start=started) as logs:
        logs.pool.start(0.05)
        wait_for(lambda: status(logs).points == 6)
        assert (status(logs).loading, names(logs)) == (True, [below(prefix, name) for name in "abc"])
        logs_of["b"].append(curve(3, 5))
        logs_of["c"].path.unlink()
        (tmp_path / "go").touch()
        wait_for(lambda: status(logs).points == 9 and not status(logs).loading)
        assert (names(logs), status(logs).warnings) == ([below(prefix, name) for name in "abz"], [])
        assert logs.run(below(prefix, "a")).facts.settings == {"lr": 0.1}


@pytest.mark.parametrize(("size", "busy_seconds", "threads"), [(1, 60, 1), (1, 0, 2), (1 << 30, 60, 2)])
def test_a_new_run_gets_a_second_thread_only_beside_a_large_or_slow_one(
    tmp_path, monkeypatch, size, busy_seconds, threads
):
    monkeypatch.setattr(schedule, "BUSY_SECONDS", busy_seconds)
    source, begun, go = open_sources(tmp_path)[""], [], threading.Event()

    def work(batch, _):
        for run in batch:
            begun.append((run.name, threading.get_ident()))
            go.wait()

    queue = schedule.Schedule(work, 2)
    queue.add([FoundRun("a", source, (), size)], ())
    wait_for(lambda: begun)
    queue.add([FoundRun("b", source, ())], ())
    wait_for(lambda: len(begun) == threads)
    assert not queue.wait_until_idle(0.05)
    assert len(begun) == threads
    go.set()
    assert queue.wait_until_idle(30)
    assert ([name for name, _ in begun], len({thread for _, thread in begun})) == (["a", "b"], threads)
    queue.close()


def test_the_other_process_indexes_a_damaged_log_and_leaves_one_that_is_gone(tmp_path):
    _, damaged, gone = (Log(tmp_path / "logs" / name).write(curve(1, 9)) for name in "abc")
    damaged.path.write_bytes(flip(damaged.path.read_bytes(), 100))
    search = Search(open_sources(tmp_path / "logs")[""])
    search.look()
    gone.path.unlink()
    runs = [FoundRun(name, search.source, files) for name, files in search.runs.items()]
    list(head_start._index_oldest(runs, Index(tmp_path / "index")))
    saved = Index(tmp_path / "index").load()
    assert {path.split("/")[-2]: log.fault_count for path, log in saved.items()} == {"a": 0, "b": 1}


def test_two_processes_that_share_an_index_take_what_the_other_has_read(tmp_path, monkeypatch):
    for age in range(4):
        os.utime(Log(tmp_path / f"logs/{age}").write(curve(1, 2)).path, (1000 - age, 1000 - age))
    search, folder = Search(open_sources(tmp_path / "logs")[""]), tmp_path / "index"
    search.look()
    worker, load, read = Saver(Index(folder)), head_start._read, []
    runs = [FoundRun(name, search.source, files) for name, files in sorted(search.runs.items())]
    newest = runs[:2]

    def load_beside_the_worker(run, index):
        read.append(run.name)
        worker.save_logs(load(newest.pop(0), worker.index))
        return load(run, index)

    monkeypatch.setattr(head_start, "_read", load_beside_the_worker)
    monkeypatch.setattr(head_start, "BATCH_SECONDS", 0)
    list(head_start._index_oldest(runs, Index(folder)))
    worker.catch_up()
    assert (read, len(worker.saved)) == (["3", "2"], 4)
    assert worker.index.load(only_new=True) == {}


@pytest.mark.parametrize("name", ["b", os.fsdecode(b"caf\xe9")])
def test_a_search_from_another_process_goes_on_following_the_logs(tmp_path, name):
    grows, goes, _ = (Log(tmp_path / "logs" / each).write(curve(1, 2)) for each in ("a", "gone", name))
    (tmp_path / "logs/a/hparams.yaml").write_text("lr: 0.1")
    sources, workspace = open_sources(tmp_path / "logs"), Workspace.at(tmp_path / "workspace")
    started = head_start.HeadStart(sources, index_folder(workspace.cache, location_of(sources)))
    with Logs(sources, workspace, head_start=started) as logs:
        logs.pool.start(0.05)
        wait_for(lambda: status(logs).points == 6)
        grows.append(curve(3, 5))
        goes.path.unlink()
        Log(tmp_path / "logs/new").write(curve(1, 10))
        wait_for(lambda: status(logs).points == 17)
        assert (len(names(logs)), status(logs).warnings) == (3, [])
        assert logs.run("a").facts.settings == {"lr": 0.1}


@pytest.mark.parametrize("dialect", ["tensorboard", "mindspore"])
@pytest.mark.parametrize("points", [0, 1, 90, 110, 200, 3000])
def test_a_small_log_read_in_one_step_is_as_any_other(tmp_path, load, monkeypatch, dialect, points):
    Log(tmp_path / "logs", dialect).write(curve(1, points))

    def state(workspace):
        (log,) = load(tmp_path / "logs", tmp_path / workspace).run(".").logs
        return replace(log, chunks=[(c.table, c.restart, c.read(0, c.size)) for c in log.chunks])

    with monkeypatch.context() as patch:
        patch.setattr(log_file, "read_on", None)
        whole = state("whole")
    monkeypatch.setattr(log_file, "WHOLE_BYTES", 0)
    assert whole == state("in steps")


def test_runs_of_a_sweep_that_differ_in_length_keep_their_own_extents(tmp_path, load):
    lasts = dict(zip("abcde", (5, 5, 9, 5, 9), strict=True))
    for name, last in lasts.items():
        Log(tmp_path / "logs" / name).write(curve(1, last))
    found = {run.name: (run.points, run.extents()) for run in load(tmp_path / "logs").runs()}
    assert found == {name: (last, {"loss": (last, 1, last)}) for name, last in lasts.items()}


@pytest.mark.parametrize("gets", ["to the end", "a part", "stuck"])
def test_the_worker_reads_only_what_the_other_process_left_of_a_large_run(tmp_path, monkeypatch, gets):
    size = Log(tmp_path / "logs/large").write(curve(1, 9000)).path.stat().st_size
    Log(tmp_path / "logs/large", later=-5000).write(curve(0, 0))
    monkeypatch.setattr(head_start, "MAX_SHARED_RUN_BYTES", 1000)
    monkeypatch.setattr(log_file, "WHOLE_BYTES", 1000)
    monkeypatch.setattr(events, "WINDOW_BYTES", 50_000)
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    monkeypatch.setattr(pool, "CLAIM_SECONDS", 0.1 if gets == "stuck" else 60)
    sources, workspace = open_sources(tmp_path / "logs"), Workspace.at(tmp_path / "workspace")
    with monkeypatch.context() as other:
        other.setattr(run_loader, "PROGRESS_SECONDS", -1 if gets == "a part" else 60)
        if gets == "stuck":
            other.setattr(events, "scan", lambda *_: wait_for((tmp_path / "done").exists, 100))
        started = head_start.HeadStart(sources, index_folder(workspace.cache, location_of(sources)))
    scanned, scan = [], events.scan
    monkeypatch.setattr(events, "scan", lambda *args: scanned.append(args[1] + args[3]) or scan(*args))
    with Logs(sources, workspace, head_start=started) as logs:
        logs.pool.start(0)
        wait_for(lambda: not status(logs).loading)
        assert (everything(logs), status(logs).warnings) == ({("large", "loss"): curve(0, 9000)}, [])
    (tmp_path / "done").touch()
    begun_at = {"to the end": size, "a part": pytest.approx(50_000, abs=100), "stuck": 0}
    assert min(scanned, default=size) == begun_at[gets]
