"""Each protocol that the docs name, against a server on loopback. S3 is in test_remote.py."""

import os

import pytest

from mindview.errors import BadInput
from mindview.loading import connection
from tests.loading.servers import serving
from tests.support import Log, curve, everything

pytestmark = pytest.mark.usefixtures("loopback_only")


@pytest.fixture(params=["http", "http-with-ranges", "sftp", "ftp"])
def served(request, tmp_path, monkeypatch):
    monkeypatch.setattr(connection, "RETRY_SECONDS", (0,))
    (tmp_path / "logs").mkdir()
    with serving(request.param, tmp_path / "logs") as (url, down):
        yield tmp_path / "logs", url, down


def test_names_growth_an_outage_and_a_deletion(served, load):
    folder, url, down = served
    logs = [Log(folder / name).write(curve(1, 50)) for name in ("lr=0.1, seed 1", "deep/é+100%25#a?", "b")]
    remote = load(url)
    assert (everything(remote), remote.snapshot().warnings) == (everything(load(folder)), [])
    for last in 60, 500:
        logs[0].write(curve(1, last))
        remote.refresh()
        assert everything(remote) == (before := everything(load(folder)))
    down.set()
    remote.refresh()
    assert (everything(remote), len(remote.snapshot().warnings)) == (before, 1)
    down.clear()
    logs[2].path.unlink()
    remote.refresh()
    assert (everything(remote), remote.snapshot().warnings) == (everything(load(folder)), [])
    assert "secret" not in remote.location
    assert remote.runs()[0].updated == pytest.approx(os.path.getmtime(logs[1].path), abs=2)


def test_one_file_and_a_missing_folder(served, load):
    folder, url, _ = served
    log = Log(folder).write(curve(1, 5))
    assert everything(load(f"{url}/{log.path.name}")) == {(".", "loss"): curve(1, 5)}
    with pytest.raises(BadInput, match="missing: there is no such"):
        load(f"{url}/missing")


def test_links_over_sftp_are_followed_but_not_in_circles(tmp_path, load):
    Log(tmp_path / "elsewhere").write(curve(1, 5))
    (tmp_path / "logs").mkdir()
    (tmp_path / "logs/run").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "elsewhere/loop").symlink_to(".")
    with serving("sftp", tmp_path / "logs") as (url, _):
        assert everything(load(url)) == {("run", "loss"): curve(1, 5)}
