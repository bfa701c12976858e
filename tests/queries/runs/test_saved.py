"""Notes and saved views outlive restarts, caches and releases, and a bad database costs nothing else."""

import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from urllib.request import Request

import pytest

from mindview.errors import BadInput
from mindview.store import saved, saved_database
from mindview.store.saved import Choice, Notes, SavedData, SavedView
from mindview.store.saved_database import FILE_NAME, MIGRATIONS
from tests.conftest import DIRECT
from tests.support import Log, curve

DUMPS = Path(__file__).parent / "databases"
NOTES, VIEWS = "/api/v1/notes", "/api/v1/views"


@pytest.fixture
def logdir(tmp_path):
    for run in "ab":
        Log(tmp_path / "logs" / run).write(curve(0, 3))
    return tmp_path / "logs"


@pytest.fixture
def workspace(tmp_path):
    (tmp_path / "work space?#%").mkdir()
    return tmp_path / "work space?#%"


def run_sql(folder, script):
    with closing(sqlite3.connect(folder / FILE_NAME)) as database:
        database.executescript(script)


def restore(folder, version=1):
    run_sql(folder, (DUMPS / f"version_{version}.sql").read_text("utf-8"))


def every_use(api):
    return [
        api.get(NOTES),
        api.put(NOTES, json={"run": ["a"], "text": "x"}),
        api.delete(NOTES, query_string={"run": "a"}),
        api.get(VIEWS),
        api.put(VIEWS, json={"name": "x", "query": ""}),
        api.delete(VIEWS, query_string={"name": "x"}),
    ]


def test_a_change_keeps_the_other_fields_and_tells_other_tabs(client, logdir):
    api = client(logdir)
    revision = api.get("/api/v1/status").json["revision"]
    api.put(
        NOTES, json={"run": ["a"], "text": "'); DROP TABLE notes; --\0<b>", "labels": [" x ", "x", "", "y"]}
    )
    api.put(NOTES, json={"run": ["a", "b"], "hidden": True, "mark": 10})
    assert api.get(NOTES).json["notes"] == {
        "a": {"text": "'); DROP TABLE notes; --\0<b>", "labels": ["x", "y"], "hidden": True, "mark": 10},
        "b": {"text": "", "labels": [], "hidden": True, "mark": 10},
    }
    assert api.get("/api/v1/status").json["revision"] > revision
    api.put(NOTES, json={"run": ["b"], "hidden": False, "mark": 0})
    assert list(api.get(NOTES).json["notes"]) == ["a"]


def test_notes_outlive_their_run_until_deleted(client, logdir):
    api = client(logdir)
    api.put(NOTES, json={"run": ["a"], "text": "kept"})
    shutil.rmtree(logdir / "a")
    api.logs.refresh()
    assert api.get(NOTES).json["notes"]["a"]["text"] == "kept"
    assert api.delete(NOTES, query_string={"run": "a"}).json == {"notes": {}}


def test_views_are_saved_replaced_and_deleted(client, logdir):
    api = client(logdir)
    for name, query in ("v10", "a=1"), (" v9 ", "?b=2"), ("v10", "a=3"):
        assert api.put(VIEWS, json={"name": name, "query": query}).status_code == 200
    assert [(view["name"], view["query"]) for view in api.get(VIEWS).json["views"]] == [
        ("v9", "b=2"),
        ("v10", "a=3"),
    ]
    assert len(api.delete(VIEWS, query_string={"name": "v9"}).json["views"]) == 1
    assert api.delete(VIEWS, query_string={"name": "v9"}).status_code == 404


def test_saved_data_belongs_to_the_resolved_folder_and_outlives_the_index(
    client, logdir, workspace, tmp_path
):
    first = client(logdir, workspace)
    first.put(NOTES, json={"run": ["a"], "text": "mine"})
    first.put(VIEWS, json={"name": "mine", "query": ""})
    first.logs.close()
    for folder in filter(Path.is_dir, list(workspace.iterdir())):
        shutil.rmtree(folder)
    (tmp_path / "link").symlink_to(logdir)
    again = client(tmp_path / "link", workspace)
    assert again.get(NOTES).json["notes"]["a"]["text"] == again.get(VIEWS).json["views"][0]["name"] == "mine"
    other = client(shutil.copytree(logdir, tmp_path / "other"), workspace)
    assert (other.get(NOTES).json, other.get(VIEWS).json) == ({"notes": {}}, {"views": []})


@pytest.mark.parametrize(
    ("route", "body", "status"),
    [
        (NOTES, {"run": ["nope"], "text": "x"}, 404),
        (NOTES, {"run": [], "text": "x"}, 400),
        (NOTES, {"run": ["a"], "mark": 11}, 400),
        (NOTES, {"run": ["a"], "text": "x" * 10_001}, 400),
        (NOTES, {"run": ["a"], "labels": ["x" * 65]}, 400),
        (NOTES, {"run": ["a"], "labels": list(map(str, range(33)))}, 400),
        (NOTES, {"run": ["a"], "text": "\ud800"}, 400),
        (VIEWS, {"name": " ", "query": ""}, 400),
        (VIEWS, {"name": "x", "query": "x" * 100_001}, 400),
    ],
)
def test_reads_and_refused_writes_create_no_file(client, logdir, workspace, route, body, status):
    api = client(logdir, workspace)
    assert api.put(route, json=body).status_code == status
    assert api.post(route, json=body).status_code == 405
    assert api.get(route).status_code == api.delete(NOTES, query_string={"run": "a"}).status_code == 200
    assert not (workspace / FILE_NAME).exists()


def test_the_number_of_views_is_limited(client, logdir, monkeypatch):
    monkeypatch.setattr(saved, "MAX_VIEWS", 1)
    api = client(logdir)
    assert [api.put(VIEWS, json={"name": name, "query": ""}).status_code for name in "aba"] == [200, 413, 200]
    assert len(api.get(VIEWS).json["views"]) == 1


def assert_all_of_version_1(folder):
    a, b = SavedData(folder, "/logs/a"), SavedData(folder, "/logs/b")
    assert a.notes() == {
        "run_0": Notes("It's the baseline.\n学习率 was too high.", ("best", "paper, table 2"), False, 3),
        ".": Notes("", (), True, 0),
    }
    assert b.notes() == {"run_0": Notes("Another run_0", (), False, 10)}
    assert a.views() == [SavedView("Small rates", "view=compare&filter=lr+%3C+1e-3", 1700000000.5)]
    assert b.views() == [SavedView("Start", "", 1700000001.0)]


@pytest.mark.parametrize("version", range(1, len(MIGRATIONS) + 1))
@pytest.mark.parametrize("future", [[], [("ALTER TABLE notes ADD COLUMN colour TEXT",)]])
def test_every_released_schema_opens_whole(workspace, monkeypatch, version, future):
    monkeypatch.setattr(saved_database, "MIGRATIONS", MIGRATIONS + future)
    restore(workspace, version)
    before = (workspace / FILE_NAME).read_bytes()
    assert_all_of_version_1(workspace)
    assert (workspace / FILE_NAME).read_bytes() == before
    SavedData(workspace, "/logs/\udcff").save_view("new", "")
    assert_all_of_version_1(workspace)
    saved = SavedData(workspace, "/logs/a")
    saved.change_choices({"run_0": {"label": "Best"}})
    assert saved.choices() == {"run_0": Choice("Best", "5f1c" if version > 1 else "")}
    with closing(sqlite3.connect(workspace / FILE_NAME)) as database:
        assert database.execute("PRAGMA user_version").fetchone() == (len(MIGRATIONS + future),)


def test_a_failed_migration_is_undone(workspace, monkeypatch):
    restore(workspace)
    with monkeypatch.context() as patch:
        patch.setattr(saved_database, "MIGRATIONS", [*MIGRATIONS, ("DROP TABLE views", "nonsense")])
        with pytest.raises(BadInput):
            SavedData(workspace, "/logs/a").save_view("new", "")
    assert_all_of_version_1(workspace)


def newer(folder):
    restore(folder)
    run_sql(folder, "PRAGMA user_version = 99")


def newer_in_a_write_ahead_log(folder):
    (source := folder / "source").mkdir()
    restore(source)
    with closing(sqlite3.connect(source / FILE_NAME)) as database:
        database.executescript("PRAGMA journal_mode = WAL; PRAGMA user_version = 99")
        for name in FILE_NAME, f"{FILE_NAME}-wal":
            shutil.copy(source / name, folder)


def truncated(folder):
    restore(folder)
    (folder / FILE_NAME).write_bytes((folder / FILE_NAME).read_bytes()[:5000])


@pytest.mark.parametrize(
    ("spoil", "code"),
    [
        (newer, "saved_data_too_new"),
        (newer_in_a_write_ahead_log, "saved_data_too_new"),
        (truncated, "saved_data_damaged"),
        (lambda folder: (folder / FILE_NAME).write_text("not a database" * 99), "saved_data_damaged"),
        (lambda folder: run_sql(folder, "CREATE TABLE other (x)"), "saved_data_damaged"),
    ],
)
def test_an_unusable_database_is_refused_and_left_untouched(client, logdir, workspace, spoil, code):
    spoil(workspace)
    before = (workspace / FILE_NAME).read_bytes()
    api = client(logdir, workspace)
    for answer in every_use(api):
        assert (answer.status_code, answer.json["error"]["code"]) == (400, code)
        assert FILE_NAME in answer.json["error"]["message"]
    assert (workspace / FILE_NAME).read_bytes() == before
    assert api.get("/api/v1/table?column=last:loss&filter=loss>0").json["runs"] == ["a", "b"]


@pytest.mark.parametrize("change", ["labels = '{'", "labels = '[1]'", "mark = 'x'", "text = x'ff'"])
def test_a_damaged_row_is_named_as_damage(workspace, change):
    restore(workspace)
    run_sql(workspace, f"UPDATE notes SET {change}")
    with pytest.raises(BadInput, match="is damaged"):
        SavedData(workspace, "/logs/a").notes()


def test_an_unwritable_place_is_explained(client, logdir, workspace):
    (workspace / FILE_NAME).mkdir()  # Permissions would not stop root.
    assert {answer.json["error"]["code"] for answer in every_use(client(logdir, workspace))} == {
        "saved_data_unavailable"
    }
    (workspace / "file").touch()
    with pytest.raises(BadInput, match="Cannot write"):
        SavedData(workspace / "file" / "below", "/logs").save_view("x", "")


def test_a_write_cut_short_by_a_crash_is_rolled_back(workspace, tmp_path):
    restore(tmp_path)
    with closing(sqlite3.connect(tmp_path / FILE_NAME, isolation_level=None)) as database:
        database.executescript("PRAGMA cache_size = 1; BEGIN; UPDATE notes SET text = hex(zeroblob(99999))")
        for name in FILE_NAME, f"{FILE_NAME}-journal":
            shutil.copy(tmp_path / name, workspace)
    assert_all_of_version_1(workspace)


def test_two_servers_share_a_database_from_its_first_write(serve, client, logdir, workspace):
    server, api = serve(logdir, "--workspace", workspace), client(logdir, workspace)

    def save(number):
        if number % 2:
            return (
                api.application.test_client().put(VIEWS, json={"name": f"v{number}", "query": ""}).status_code
            )
        request = Request(f"{server.url}api/v1/views?name=v{number}&query=", method="PUT")
        with DIRECT.open(request) as answer:
            return answer.status

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(save, range(24))) == {200}
    assert len(server.get("views")["views"]) == len(api.get(VIEWS).json["views"]) == 24
