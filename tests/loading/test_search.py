"""The search, at moments that a slow disk makes likely."""

import threading
import time

from mindview.loading import grouping, local, search
from tests.support import Log, curve


def test_a_listing_that_comes_back_while_runs_are_grouped_is_not_lost(tmp_path, monkeypatch):
    for name in "quick", "slow":
        Log(tmp_path / name).write(curve(1, 2))
    grouping_began, entries, by_folder = (
        threading.Event(),
        local.LocalSource.entries,
        grouping.files_by_folder,
    )

    def list_slowly(source, folder):
        if folder.endswith("slow"):
            grouping_began.wait()
        return entries(source, folder)

    def group_slowly(found):
        files = by_folder(found)
        grouping_began.set()
        time.sleep(0.1)
        return files

    monkeypatch.setattr(search, "PATIENCE_SECONDS", 0.05)
    monkeypatch.setattr(local.LocalSource, "entries", list_slowly)
    monkeypatch.setattr(grouping, "files_by_folder", group_slowly)
    found = search.Search(local.LocalSource(str(tmp_path)))
    while not found.is_complete():
        found.look()
    assert sorted(found.runs) == ["quick", "slow"]
