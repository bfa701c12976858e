"""W&B's logs: framing, damage, media, tables, console output and declared axes."""

import json
import os
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mindview.analysis.terminal import screen_lines
from mindview.proto import wandb_pb2
from mindview.readers.trackers import wandb
from tests.support import flip, wait_for
from tests.support.trackers import BLOCK, curves, framed, history, output, spelt, unpack, warnings, write

PNG = b"\x89PNG\r\n\x1a\n"


def get(client, route, **parameters):
    return client.get(f"/api/v1/{route}", query_string=parameters)


def steps(logs):
    return logs.run(".").scalars("loss", all_writes=True).steps.tolist()


@pytest.mark.parametrize("case", ["wandb_basic", "wandb_old_basic"])
def test_what_a_run_logs_besides_numbers(case, tmp_path, client):
    folder = unpack(case, tmp_path)
    client = client(folder)
    [run] = [run.name for run in client.logs.runs() if run.facts.name == "baseline"]
    images = get(client, "images", run=run, tag="val/grid").json["items"]
    assert [(each["step"], each["index"], each["width"]) for each in images] == [
        (step, index, 8) for step in (10, 70) for index in (0, 1)
    ]
    assert [each["caption"] for each in images] == ["a", "b"] * 2
    on_disk = {path.read_bytes() for path in (folder / run).glob("files/media/images/val/*")}
    assert {client.get(each["url"]).data for each in images} == on_disk
    [clip, _] = get(client, "audio", run=run, tag="sound").json["items"]
    assert (
        client.get(clip["url"]).data == next((folder / run).glob("files/media/audio/sound_10*")).read_bytes()
    )
    histograms = get(client, "histograms", run=run, tag="weights").json["items"]
    assert [each["step"] for each in histograms] == [10, 70]
    assert all(each["count"] > 0 for each in histograms)
    table = get(client, "sources/table", run=run, tag="preds", step=10).json
    logged = json.loads(next((folder / run).glob("files/media/table/preds_10*")).read_text())
    assert (table["steps"], table["columns"], table["rows"]) == ([10, 70], logged["columns"], logged["data"])
    assert get(client, "sources/axes", run=run).json == {"axes": {"val/acc": "epoch", "val/late": "epoch"}}
    assert any(line.startswith("epoch") for line in get(client, "sources/console", run=run).json["lines"])
    [writer] = get(client, "sources", run=run).json["writers"]
    facts = {"Group": "lr-sweep", "Project": "cifar", "Exit code": "0", "Axes": "val/* against epoch"}
    assert (writer["title"], facts.items() <= dict(writer["facts"]).items()) == ("Weights & Biases", True)
    memory = get(client, "scalars", run=run, tag="system/proc.memory.rssMB").json["series"][0]
    assert (0 <= memory["steps"][0] < 60, min(memory["values"]) > 10) == (True, True)
    assert warnings(client.logs) == []


@pytest.mark.parametrize(
    "path", ["../../secret.png", "/SECRET", "link.png", "..\\..\\secret.png", "gone.png"]
)
def test_a_media_path_cannot_leave_its_run(path, tmp_path, client):
    secret = write(tmp_path / "logs/secret.png", PNG + b"secret")
    write(tmp_path / "logs/a/files/good.png", PNG)
    (tmp_path / "logs/a/files/link.png").symlink_to(secret)
    paths = "good.png", path.replace("/SECRET", str(secret))
    rows = [history(step, seen={"_type": "image-file", "path": each}) for step, each in enumerate(paths)]
    write(tmp_path / "logs/a/run-a.wandb", framed(rows))
    client = client(tmp_path / "logs")
    good, bad = (get(client, "images/data", run="a", tag="seen", step=step) for step in (0, 1))
    assert (good.data, bad.status_code, b'secret"' in bad.data or PNG in bad.data) == (PNG, 400, False)
    assert warnings(client.logs)[0].startswith("Cannot show the image 'seen' at step 1: ")


def test_a_log_read_in_pieces_ends_as_a_fresh_start(tmp_path, load):
    records = [
        history(step, loss=step, note="x" * (70_000 if step == 5 else step * 997)) for step in range(12)
    ]
    log, logs = framed(records), load(tmp_path)
    ends = [len(framed(records[: count + 1])) for count in range(len(records))]
    cuts = {3, 7, len(log)} | {edge + by for edge in [*ends[:-1], BLOCK, 2 * BLOCK] for by in (-1, 0, 3, 7)}
    for cut in sorted(cuts):
        write(
            tmp_path / "run-a.wandb",
            log[(tmp_path / "run-a.wandb").stat().st_size if cut > 3 else 0 : cut],
            "a",
        )
        logs.refresh()
        whole = sum(end <= cut for end in ends)
        assert (sum(run.points for run in logs.runs()), warnings(logs)) == (whole, []), cut
    assert steps(logs) == list(range(12))


@pytest.mark.parametrize("byte", [0, 4, 5, 6, 30])
@pytest.mark.parametrize("lost", [0, 400, 998])
def test_damage_loses_one_record_and_names_its_place(lost, byte, tmp_path, load):
    records = [history(step, loss=step) for step in range(1000)]
    start, end = len(framed(records[:lost])), len(framed(records[: lost + 1]))
    write(tmp_path / "run-a.wandb", flip(framed(records), start + byte))
    logs = load(tmp_path)
    assert steps(logs) == [step for step in range(1000) if step != lost]
    assert warnings(logs) == [f"Skipped {end - start} damaged bytes of run-a.wandb at byte {start:,}."]


@pytest.mark.parametrize("lost", range(1, 6))
def test_damage_among_summaries_is_placed_exactly(lost, tmp_path, load):
    summary = b"\x08\x01\x1a\x00"
    records = [history(0, loss=0), *[summary] * 5, history(1, loss=1)]
    start = len(framed(records[:lost]))
    write(tmp_path / "run-a.wandb", flip(framed(records), start + 8))
    logs = load(tmp_path)
    assert (steps(logs), warnings(logs)) == (
        [0, 1],
        [f"Skipped 11 damaged bytes of run-a.wandb at byte {start}."],
    )


def test_a_crash_s_zeros_and_an_unknown_version_are_named(tmp_path, load):
    log = framed([history(1, loss=1)])
    write(tmp_path / "run-a.wandb", log + bytes(100_000))
    write(tmp_path / "new/run-b.wandb", framed([history(1, loss=1)], b":W&B\xe1\xbe\x09"))
    logs = load(tmp_path)
    assert steps(logs) == [1]
    assert sorted(warnings(logs)) == [
        "Cannot read run-b.wandb: it has version 9 of its format, which MindView does not read.",
        f"Skipped the last 100,000 bytes of run-a.wandb, from byte {len(log)}: they are damaged.",
    ]


VALUES = st.one_of(st.floats(), st.floats(), st.integers())
ODD = st.sampled_from([True, None, "1", "NaN", [1, 2], {"b": 1}, 10**400, "x" * 130])


@settings(max_examples=settings().max_examples // 3)
@given(
    rows=st.lists(
        st.dictionaries(st.sampled_from(["a", "a.b", "é\x81", "k" * 130]), VALUES), min_size=1, max_size=8
    ),
    odd=st.dictionaries(st.sampled_from(["a", "_step", "_wandb", "_timestamp"]), ODD, max_size=1),
)
def test_reading_many_rows_at_once_gives_what_reading_each_does(rows, odd, tmp_path_factory, load):
    folder, answers = tmp_path_factory.mktemp("rows"), []
    write(
        folder / "run-a.wandb",
        framed(history(step, **row | (odd if step == 1 else {})) for step, row in enumerate(rows)),
    )
    for few in 1, 100:
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(wandb, "_FEW_ROWS", few)
            with load(folder) as logs:
                answers.append((curves(logs), warnings(logs)))
    assert answers[0] == answers[1]


def test_plain_rows_are_read_at_once(tmp_path, load, monkeypatch):
    monkeypatch.delattr(wandb._Run, "_history")
    write(tmp_path / "run-a.wandb", framed(history(step, loss=step / 4) for step in range(600)))
    assert curves(load(tmp_path)) == {"loss": spelt((step, step / 4) for step in range(600))}


def test_a_later_setting_replaces_its_whole_branch(tmp_path, load):
    def config(**changes):
        return wandb_pb2.Record(config=changes).SerializeToString()

    first = [
        {"key": b"net", "json": b'{"a": 1, "b": [2]}'},
        {"key": b"lr", "json": b"1"},
        {"key": b"n", "json": b"2"},
    ]
    later = config(updated=[{"key": b"net", "json": b'{"c": 3}'}], removed=[{"key": b"lr"}])
    write(tmp_path / "run-a.wandb", framed([config(updated=first), later]))
    assert load(tmp_path).run(".").facts.settings == {"n": 2, "net.c": 3}


@pytest.mark.parametrize(
    ("printed", "shown"),
    [
        ("a\r\n\nb", ["a", "", "b"]),
        ("\r 10%|#  |\r100%|###|\ndone\n", ["100%|###|", "done"]),
        ("\x1b[1m1/2\x1b[0m\b\b\b\r\x1b[1m2/2\x1b[0m\n", ["2/2"]),
        ("\repoch 1\n\rbatch 1\x1b[A\n\rbatch 2\x1b[A\repoch 2", ["epoch 2", "batch 2"]),
    ],
)
def test_output_is_shown_as_a_terminal_leaves_it(printed, shown):
    assert screen_lines(printed) == shown


def test_the_console_is_live_and_gives_its_last_lines(tmp_path, client):
    records = [each for n in range(3000) for each in (output(f"line {n}"), history(n, loss=n), output("\n"))]
    write(tmp_path / "run-a.wandb", framed(records))
    client = client(tmp_path)
    assert get(client, "sources/console", run=".", lines=2).json == {
        "lines": ["line 2998", "line 2999"],
        "has_earlier": True,
    }
    write(tmp_path / "run-a.wandb", framed([*records, output("<b>end")])[len(framed(records)) :], "a")
    client.logs.refresh()
    expected = [*(f"line {n}" for n in range(3000)), "<b>end"]
    assert get(client, "sources/console", run=".", lines=5000).json == {
        "lines": expected,
        "has_earlier": False,
    }
    assert get(client, "sources/console/file", run=".").text == "\n".join(expected)


def test_a_table_is_searched_sorted_and_paged(tmp_path, client):
    rows = '[[2, "Cat"], [null, "cat"], [NaN, {"_type": "image-file"}], [10, "cats"], [1, "dog"]]'
    write(tmp_path / "files/t.json", f'{{"columns": ["n", 7], "data": {rows}}}')
    write(tmp_path / "files/bad.json", '{"columns": ["n"], "data": [[1, 2]]}')
    tables = [
        history(step, t={"_type": "table-file", "path": f"{name}.json"})
        for step, name in enumerate(["bad", "t"])
    ]
    write(tmp_path / "run-a.wandb", framed(tables))
    client = client(tmp_path)
    page = get(client, "sources/table", run=".", tag="t", search="CAT", sort=0, descending="true").json
    assert (page["columns"], page["rows"]) == (["n", "7"], [[10, "cats"], [2, "Cat"], [None, "cat"]])
    page = get(client, "sources/table", run=".", tag="t", offset=2, limit=1).json
    assert (page["total"], page["rows"]) == (5, [["NaN", "[image-file]"]])
    assert (
        "does not hold columns"
        in get(client, "sources/table", run=".", tag="t", step=0).json["error"]["message"]
    )


TRAINING = """
import sys, wandb
quiet = wandb.Settings(x_disable_meta=True)
run = wandb.init(project="live", name="live", config={"lr": 0.5}, settings=quiet)
for step in range(600):  # More than a block, which is when the log is flushed.
    run.log({"loss": step / 4})
print("waiting")
sys.stdin.readline()
run.log({"loss": float("nan")})
run.finish(exit_code=3)
"""


def test_a_live_training_with_the_real_package(tmp_path, load):
    home = {f"WANDB_{name}_DIR": str(tmp_path / "home") for name in ("CACHE", "CONFIG", "DATA")}
    environment = os.environ | home | {"WANDB_MODE": "offline", "WANDB_ERROR_REPORTING": "false"}
    (project := tmp_path / "project").mkdir()
    logs = load(project)

    def points():
        logs.refresh()
        return sum(run.has("loss", "scalar") for run in logs.runs())

    with subprocess.Popen(
        [sys.executable, "-c", TRAINING], cwd=project, env=environment, stdin=subprocess.PIPE
    ) as job:
        wait_for(points)
        [run] = logs.runs()
        assert (run.facts.name, run.facts.state, run.facts.settings) == ("live", None, {"lr": 0.5})
    assert (job.returncode, points()) == (0, 1)
    assert curves(logs, run.name)["loss"] == spelt([*((step, step / 4) for step in range(600)), (600, "nan")])
    assert (logs.run(run.name).facts.state, warnings(logs)) == ("failed", [])


def test_an_axis_holds_only_for_its_own_writer_s_copy_of_a_curve(tmp_path, client):
    client = client(unpack("wandb_sync_tensorboard", tmp_path))
    run = "wandb/offline-run-20261225_121928-6biqhg5m"
    assert get(client, "sources/axes", run=run).json["axes"] == dict.fromkeys(
        ["train/loss", "lr"], "global_step"
    )
    # The training shows the event file's curves, which have the true steps already.
    assert get(client, "sources/axes", run=run, by="training").json["axes"] == {}
