"""`mindview profile`."""

import json
import shutil

from tests.support.traces import PROFILES, save, span


def test_a_folder_as_json(run_cli):
    status, output, _ = run_cli("profile", PROFILES / "three_ranks", "--json")
    report = json.loads(output)
    assert (status, [trace["rank"] for trace in report["profiles"]]) == (0, [0, 1, 2])
    assert [(finding["kind"], finding["rank"]) for finding in report["findings"]] == [("straggler", 1)]


def test_a_file_of_any_name_against_another(run_cli, tmp_path):
    shutil.copy(next((PROFILES / "regressed").iterdir()), tmp_path / "new.bin")
    status, output, _ = run_cli("profile", tmp_path / "new.bin", "--against", PROFILES / "baseline")
    changes = output.partition("Self time per step")[2].splitlines()
    assert (status, changes[1].split()) == (0, ["aten::sort", "0", "µs", "38.8", "ms", "+38.8", "ms"])
    assert output.startswith("new.bin: 1,951 spans")
    assert output.endswith("No findings.\n")


def test_what_is_no_trace_is_refused_by_name(run_cli, tmp_path):
    save(tmp_path / "config.json", b'{"lr": 0.1}')
    for path in tmp_path, tmp_path / "config.json", tmp_path / "missing.json":
        status, _, errors = run_cli("profile", path)
        assert (status, str(path) in errors) == (2, True)


def test_names_cannot_steer_the_terminal(run_cli, tmp_path):
    _, output, _ = run_cli("profile", save(tmp_path / "t.json", [span("\x1b]0;x\x07", 0, 1)]))
    assert "\\x1b]0;x\\x07" in output
