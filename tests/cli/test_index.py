"""`mindview index`, here and on a Dask cluster."""

import json
import os
import signal

import pytest

from mindview.readers import events as event_files
from tests.support import FORMATS, Log, curve, everything


@pytest.fixture
def logdir(tmp_path):
    for number in range(24):
        Log(tmp_path / "logs" / str(number), FORMATS[number % 2]).write(
            curve(1, 300), curve(200, 250 + number, 5)
        )
    return tmp_path / "logs"


@pytest.fixture
def forbid_scans(monkeypatch):
    return lambda: monkeypatch.setattr(event_files, "scan", lambda *_: pytest.fail("The index lacks a log."))


def test_after_indexing_nothing_is_left_to_scan(logdir, tmp_path, run_cli, load, forbid_scans):
    expected = everything(load(logdir))
    code, output, _ = run_cli("index", logdir, "--workspace", tmp_path, "--json")
    assert (code, json.loads(output)["points"]) == (0, sum(map(len, expected.values())))
    forbid_scans()
    assert everything(load(logdir, tmp_path)) == expected


def test_an_index_that_cannot_be_written_is_an_error(logdir, tmp_path, run_cli):
    (tmp_path / "file").touch()
    code, _, errors = run_cli("index", logdir, "--workspace", tmp_path / "file")
    assert (code, "Cannot write the index" in errors) == (2, True)


def test_a_cluster_builds_the_same_index_though_a_worker_is_killed(
    logdir, tmp_path, run_cli, load, forbid_scans
):
    from distributed import Client, LocalCluster

    def die_between_data_and_catalog(marker):
        from mindview.store import catalog

        def frame(payload, frame=catalog.frame):
            try:
                marker.touch(exist_ok=False)
            except FileExistsError:
                return frame(payload)
            return os.kill(os.getpid(), signal.SIGKILL)

        catalog.frame = frame

    expected = everything(load(logdir))
    forbid_scans()  # In this process only.
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with LocalCluster(n_workers=2, processes=True, **options) as cluster, Client(cluster) as client:
        for workspace in tmp_path / "calm", tmp_path / "killed":
            code, _, errors = run_cli(
                "index", logdir, "--workspace", workspace, "--scheduler", cluster.scheduler_address
            )
            assert code == 0, errors
            assert everything(load(logdir, workspace)) == expected
            if workspace.name == "calm":
                client.run(die_between_data_and_catalog, tmp_path / "died")
    assert (tmp_path / "died").exists()
