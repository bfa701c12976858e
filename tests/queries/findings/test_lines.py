"""Findings in all that a run logged: each line, replaced points, very long series and the files beside it."""

import json
import math
import os

import numpy as np
import pytest

from mindview.analysis.findings.examine import examine
from mindview.analysis.findings.subject import Subject
from mindview.analysis.roles import roles_of
from mindview.queries.findings.digest import digest
from mindview.queries.findings.findings import findings
from mindview.store.lines import Line
from tests.support import START_TIME, Log
from tests.support.findings import decay, series
from tests.support.trainings import write

LOSS = list(enumerate(decay(200).tolist()))


def changed(points, step, value):
    return [(at, value if at == step else own) for at, own in points]


def summary(logs):
    return [(each.kind, each.step, each.line, each.replaced) for each in findings(logs).findings]


def test_a_fault_in_any_rank_is_found_and_one_in_all_is_told_once(tmp_path, load):
    Log(tmp_path).write(changed(changed(LOSS, 50, 40), 150, math.nan))
    Log(tmp_path, later=1).write(changed(changed(LOSS, 90, 40), 150, math.nan))
    assert summary(load(tmp_path)) == [
        ("spike", 50, "rank 0", False),
        ("spike", 90, "rank 1", False),
        ("non_finite", 150, "rank 0", False),
    ]


def test_faults_among_writes_of_one_step(tmp_path, load):
    Log(tmp_path).write([(at // 10, value) for at, value in changed(changed(LOSS, 55, math.nan), 133, 50)])
    logs = load(tmp_path)
    assert summary(logs) == [("non_finite", 5, "", False), ("spike", 13, "", False)]
    assert not any(each.by_step for each in findings(logs).findings)


def test_replaced_points_are_counted_and_checked(tmp_path, load, run_cli):
    Log(tmp_path / "run").write(changed(changed(LOSS[:120], 50, 40), 110, math.nan))
    Log(tmp_path / "run", later=1000).write(LOSS[100:])
    assert summary(load(tmp_path)) == [("spike", 50, "", False), ("non_finite", 110, "", True)]
    output = run_cli("check", tmp_path)[1]
    assert "A resume from step 100 has since replaced these points." in output
    assert "run: 20 points replaced by a resume: `mindview export --all-writes`" in output


@pytest.mark.parametrize("in_next_file", [False, True])
def test_a_nan_at_a_step_that_is_written_again_is_found(tmp_path, load, in_next_file):
    log = Log(tmp_path).write(changed(LOSS[:120], 119, math.nan))
    (Log(tmp_path, later=1000).write if in_next_file else log.append)(LOSS[119:])
    [finding] = findings(load(tmp_path)).findings
    assert (finding.kind, finding.step, finding.replaced) == ("non_finite", 119, True)
    assert finding.message.endswith("A later write of that step has replaced it.")


def test_a_trend_across_resumes_is_found_where_it_was_logged(tmp_path, load):
    for part in range(4):
        steps = range(3 * part, 3 * part + 3)
        curves = {
            "loss": [(step, 1 / (1 + step)) for step in steps],
            "val_loss": [(step, 0.5 + abs(step - 4) / 10) for step in steps],
        }
        write(tmp_path / f"version_{part}", curves, later=1000 * part, lr=0.1)
    found = findings(load(tmp_path))
    assert [(each.run, each.kind, each.step) for each in found.findings] == [("version_1", "overfitting", 4)]
    assert found.checked == 4


def test_a_nan_that_a_new_folder_replaced_is_told_of_the_old_one(tmp_path, load):
    write(tmp_path / "version_0", changed(LOSS[:120], 110, math.nan), lr=0.1)
    write(tmp_path / "version_1", LOSS[100:], later=1000, lr=0.1)
    assert [(each.run, each.step) for each in findings(load(tmp_path)).findings] == [("version_0", 110)]


def test_a_fault_that_two_writers_logged_is_told_once(tmp_path, load):
    points = changed(LOSS, 90, 40)
    write(tmp_path / "runs" / "events", {"train/loss": points})
    history = [{"step": step, "loss": loss} for step, loss in points]
    (tmp_path / "trainer_state.json").write_text(json.dumps({"log_history": history}))
    logs = load(tmp_path)
    assert [(each.run, each.tag) for each in findings(logs).findings] == [("runs/events", "train/loss")]
    assert [(each.run, each.tag) for each in findings(logs, ["."]).findings] == [(".", "loss")]


def test_folds_in_one_file_are_judged_one_by_one(tmp_path, load):
    folds = [LOSS, LOSS, changed(LOSS, 90, 40), LOSS[:12]]
    Log(tmp_path).write([point for fold in folds for point in fold])
    assert summary(load(tmp_path)) == [("spike", 90, "", False)]


def test_a_step_that_counts_batches_leaves_the_loss_one_curve(tmp_path, load):
    Log(tmp_path).write([(at % 5, value) for at, value in changed(LOSS, 92, 40)])
    assert summary(load(tmp_path)) == [("spike", 2, "", False)]


def test_a_nan_is_found_in_either_of_two_writers_in_a_folder(tmp_path, load):
    Log(tmp_path).write(changed(LOSS, 90, math.nan))
    (tmp_path / "log.csv").write_text("step,loss\n" + "".join(f"{at},{9 / (9 + at)}\n" for at in range(300)))
    assert [(kind, step) for kind, step, *_ in summary(load(tmp_path))] == [("non_finite", 90)]


def test_a_final_evaluation_over_the_last_one_hides_no_overfitting(tmp_path, load):
    log = Log(tmp_path)
    validation = list(enumerate([0.6, 0.4, 0.5, 0.7, 0.9]))
    log.write(
        [(step, 1 / (1 + step)) for step in range(5)], log.scalars([*validation, (4, 0.4)], "eval/loss")
    )
    [finding] = findings(load(tmp_path)).findings
    assert "from its best of 0.4 at step 1 to 0.9 at step 4" in finding.message


def test_a_nan_in_many_tags_is_one_event(tmp_path, run_cli):
    log = Log(tmp_path)
    broken = [(at, math.nan if at >= 150 else value) for at, value in LOSS]
    log.write(log.scalars(broken, "a", "b", "c", "loss"))
    listed = json.loads(run_cli("check", tmp_path, "--json")[1])["findings"]
    assert [(each["tag"], each["event"]) for each in listed] == [("loss", 0), ("a", 0), ("b", 0), ("c", 0)]
    _, sentence, _, total = run_cli("check", tmp_path)[1].splitlines()
    assert "loss became NaN" in sentence
    assert sentence.endswith("together with a. It also shows in b and c.")
    assert total == "1 finding in 1 of 1 run."


@pytest.mark.parametrize(
    ("value", "kind", "lasts"), [(3, "spike", 1), (math.nan, "non_finite", 1), (0, "collapse", 10**7)]
)
def test_a_long_line_is_read_in_part_and_gives_the_exact_step(value, kind, lasts):
    values = decay(1_200_000)
    values[777_777 : 777_777 + lasts] = value
    points = digest(Line.of(series(values)))
    assert len(points.steps) < 200_000
    np.testing.assert_array_equal(points.values, values[points.steps])
    [[finding]] = examine([Subject("run", roles_of(("loss",)), {"loss": points})])
    assert (finding.kind, finding.step) == (kind, 777_777)


@pytest.mark.parametrize(
    ("logs", "names", "last"),
    [
        ("out/runs/Jan01", "out/checkpoint-80/ out/checkpoint-120/ out/checkpoint-160/", 1),
        ("v0", "v0/checkpoints/epoch=9-step=90.ckpt v0/checkpoints/epoch=14-step=150.ckpt", 0),
        (
            "a/tb",
            "a/weights/model_100.pt a/weights/model_20.pt a/weights/optimizer_140.pt a/weights/model_200.pt",
            0,
        ),
        ("a", "a/model.ckpt-140.index a/model.ckpt-190.index", 0),
        ("a", "a/epoch_1.pt a/epoch_2.pt a/last.pt", None),
        ("sweep/a", "sweep/checkpoint-80/", None),
    ],
)
def test_the_last_checkpoint_before_a_fault_by_name(tmp_path, load, logs, names, last):
    Log(tmp_path / logs).write(changed(LOSS, 150, math.nan))
    for name in names.split():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        # Opening a pipe would block.
        (os.mkdir if name.endswith("/") else os.mkfifo)(tmp_path / name)
    [finding] = findings(load(tmp_path)).findings
    expected = "" if last is None else names.split()[last].rstrip("/")
    assert finding.checkpoint == expected
    assert finding.message.endswith(f"before it is {expected}.") == bool(expected)


def test_the_last_checkpoint_before_a_fault_by_time(tmp_path, load):
    Log(tmp_path).write(changed(LOSS, 150, math.nan))
    for name, step in {"early.pt": 40, "best.pt": 140, "last.pt": 190}.items():
        (tmp_path / name).touch()
        os.utime(tmp_path / name, (START_TIME + step / 4,) * 2)
    assert findings(load(tmp_path)).findings[0].checkpoint == "best.pt"


def test_a_first_checkpoint_that_is_saved_while_the_run_is_followed(tmp_path, load):
    log = Log(tmp_path / "run").write(LOSS[:100])
    logs = load(tmp_path)
    assert findings(logs).findings == []
    (tmp_path / "run/step_120.pt").touch()
    log.append(changed(LOSS, 150, math.nan)[100:])
    logs.refresh()
    assert findings(logs).findings[0].checkpoint == "run/step_120.pt"


def test_nothing_to_check_is_bad_input(tmp_path, run_cli):
    (tmp_path / "notes.txt").write_text("hello")
    (tmp_path / "model.dot").write_text("digraph { a -> b }")
    (tmp_path / "graph.pbtxt").write_text('node { name: "a" op: "Const" }')
    for path in tmp_path / "notes.txt", tmp_path:
        assert run_cli("check", path)[:2] == (2, "")


def test_time_per_step(tmp_path, client):
    Log(tmp_path).write(LOSS[::10])
    [line] = client(tmp_path).get("/api/v1/findings/pace?run=.&tag=loss").json["lines"]
    assert (line["x"], line["seconds"]) == (list(range(10, 200, 10)), [0.25] * 19)
