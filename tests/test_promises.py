"""What was written against a release keeps working, and what users saved with it opens whole.

Each folder in `releases` was made by that commit, and is never edited.
"""

import json
import re
import shutil
from pathlib import Path

import pytest

from tests.support import Log, curve
from tests.support.interface import facts

FOLDERS = sorted(Path(__file__).with_name("releases").iterdir())
RELEASES = pytest.mark.parametrize("release", FOLDERS, ids=lambda folder: folder.name)


@RELEASES
def test_the_commands_routes_and_names_of_a_release_still_exist(release):
    released, now = set((release / "interface.txt").read_text().splitlines()), set(facts())
    needs = {fact for fact in released | now if fact.endswith(" is required")}
    assert not released - now - needs
    old_subjects = {fact.removesuffix(" is required") for fact in released}
    subject = re.compile(r"(.*?)(?: takes |\(| -| \w+ is required$)")
    assert not {fact for fact in needs - released if subject.match(fact)[1] in old_subjects}


@RELEASES
def test_what_was_saved_with_a_release_opens_whole(release, client, tmp_path):
    Log(tmp_path / "logs/new").write(curve(1, 2))
    shutil.copy(release / "saved.sqlite3", tmp_path)
    api = client(tmp_path / "logs", tmp_path)
    api.logs.location = "/logs"  # Where it was saved.
    then = json.loads((release / "saved.json").read_text())

    def check():
        notes, views = api.get("/api/v1/notes").json["notes"], api.get("/api/v1/views").json["views"]
        for run, saved in then["notes"]["notes"].items():
            assert saved.items() <= notes[run].items()
        for saved, view in zip(then["views"]["views"], views, strict=True):
            assert saved.items() <= view.items()

    check()
    assert api.put("/api/v1/notes", json={"run": ["new"], "text": "A write migrates."}).status_code == 200
    check()
