"""The index stays below its cap, and what is being served stays."""

import json

import pytest

from mindview.queries.runs.status import status
from mindview.retention.indexes import limits_of
from tests.support import Log, curve, everything, wait_for

POINTS = curve(1, 36_000)  # 0.41 MB of index.


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    parent = tmp_path_factory.mktemp("logs")
    content = Log(parent).scalars(POINTS)
    return [Log(parent / str(number)).write(content).path.parent for number in range(6)]


def test_the_least_recently_used_go_until_the_ratio_is_left(folders, tmp_path, load, monkeypatch):
    monkeypatch.setenv("MINDVIEW_MAX_CACHE_SIZE", "2")
    indexes = {}
    for number in 0, 1, 2, 3, 0:
        with load(folders[number], tmp_path) as logs:
            indexes[number] = logs.pool.index.folder
    assert all(folder.exists() for folder in indexes.values())
    indexes[4] = load(folders[4], tmp_path).pool.index.folder
    assert [number for number, folder in indexes.items() if folder.exists()] == [0, 4]
    assert everything(load(folders[1], tmp_path)) == {(".", "loss"): POINTS}


def test_what_is_served_is_not_purged(folders, tmp_path, load, serve, run_cli):
    (tmp_path / "cache.ini").write_text("[cache]\nmax_cache_size = 1\nremain_cache_size_ratio = 1\n")
    with load(folders[0], tmp_path) as logs:
        closed = logs.pool.index.folder
    held = load(folders[1], tmp_path)
    server = serve(folders[2], "--workspace", tmp_path)
    wait_for(lambda: not closed.exists())
    outcome = json.loads(run_cli("cache", "prune", tmp_path, "--yes", "--json")[1])
    assert (outcome["removed"], len(list((tmp_path / "index").iterdir()))) == ([], 2)
    assert server.get("status")["points"] == status(held).points == len(POINTS)


def test_prune_lists_unless_told_to_remove(folders, tmp_path, load, run_cli, monkeypatch):
    for folder in folders[:3]:
        load(folder, tmp_path).close()
    (tmp_path / "saved.sqlite").write_text("notes")
    monkeypatch.setenv("MINDVIEW_MAX_CACHE_SIZE", "1")
    listed = json.loads(run_cli("cache", "prune", "--workspace", tmp_path, "--json")[1])
    assert len(listed["removed"]) == 2
    assert len(list((tmp_path / "index").iterdir())) == 3
    done = json.loads(run_cli("cache", "prune", tmp_path, "--yes", "--json")[1])
    assert done["removed"] == listed["removed"]
    assert done["used_bytes"] == sum(path.stat().st_size for path in tmp_path.glob("index/*/*"))
    assert (tmp_path / "saved.sqlite").read_text() == "notes"


def test_the_generated_file_masks_nothing_until_it_is_edited(folders, tmp_path, load, monkeypatch):
    load(folders[0], tmp_path)
    limits, warnings = limits_of(tmp_path)
    assert (limits.max_mb, limits.remain_ratio, warnings) == (10_240, 50, [])
    monkeypatch.setenv("MINDVIEW_MAX_CACHE_SIZE", "-1")
    monkeypatch.setenv("MINDVIEW_REMAIN_CACHE_SIZE_RATIO", "70")
    ini = tmp_path / "cache.ini"
    ini.write_text(ini.read_text().replace("# max_cache_size", "max_cache_size"))
    limits, _ = limits_of(tmp_path)
    assert (limits.max_mb, limits.remain_ratio) == (10_240, 70)
    assert limits.origins == {"max_mb": str(ini), "remain_ratio": "MINDVIEW_REMAIN_CACHE_SIZE_RATIO"}


def test_a_bad_setting_warns_the_server_and_stops_the_commands(folders, tmp_path, load, run_cli):
    (tmp_path / "cache.ini").write_text("[cache]\nremain_cache_size_ratio = 0\n")
    logs = load(folders[0], tmp_path)
    message = "cache.ini, line 2: remain_cache_size_ratio is '0', but must be a whole number from 1 to 100."
    assert message in status(logs).warnings[0].message
    for command in ["cache", "show"], ["index", folders[0]]:
        code, _, errors = run_cli(*command, "--workspace", tmp_path)
        assert (code, message in errors) == (2, True)
    (tmp_path / "cache.ini").write_text("[cache]\nmax_size = 5\n")
    logs.refresh()
    assert "'max_size' is ignored" in status(logs).warnings[0].message
