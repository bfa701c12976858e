"""Each row of the table in docs/steps.md, and that a log read live ends as a fresh start would."""

import operator
import os
from collections import Counter
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mindview.store import chunks
from tests.support import Log, curve
from tests.support.timelines import Timeline

WRAP = 2**31


@pytest.fixture
def log(tmp_path):
    return Timeline(tmp_path / "logs")


@pytest.fixture
def shown(log, load):
    """Each line as its label, order, steps and number of replaced points."""

    def shown(tag="loss", read_as="auto"):
        lines = load(log.folder).run(".").lines(tag, read_as)
        return [(line.label, line.order, line.read().steps.tolist(), line.replaced) for line in lines]

    return shown


def test_a_declared_metric_stays_out_of_its_curve(log, shown):
    log.write(0, [0]).hparams(0).write(0, [9, 19])
    assert shown() == [("", "step", [9, 19], 0)]


def test_values_with_no_step_are_no_metrics(log, shown):
    log.hparams(0).write(0, [0] * 4)
    assert shown() == [("", "write", [0] * 4, 0)]


def test_a_session_start_replaces_every_tag_from_its_step(log, shown):
    log.write(0, range(1, 7), "loss", "other").start(1, 1).write(1, [1, 2])
    assert shown() == [("", "step", [1, 2], 6)]
    assert shown("other") == [("", "step", [], 6)]


def test_a_session_start_at_0_hides_nothing(log, shown):
    log.write(0, [1, 2, 3], "loss", "other").start(1, 0).write(1, [4, 5]).start(1, 0)
    assert shown() == [("", "step", [1, 2, 3, 4, 5], 0)]
    assert shown("other") == [("", "step", [1, 2, 3], 0)]


def test_ranks_keep_their_lines_through_a_resume_and_into_the_next_job(log, shown):
    for files, steps in ((0, 1), [1, 2, 3, 4, 5]), ((2, 3), [4, 5, 6]), ((4, 5), [1, 2]):
        for step in steps:
            for file in files:
                log.write(file, [step])
    assert shown() == [
        ("job 1, rank 0", "step", [1, 2, 3, 4, 5, 6], 2),
        ("job 1, rank 1", "step", [1, 2, 3, 4, 5, 6], 2),
        ("job 2, rank 0", "step", [1, 2], 0),
        ("job 2, rank 1", "step", [1, 2], 0),
    ]


def test_workers_make_one_curve_even_if_they_start_at_one_step(log, shown):
    log.write(0, [0]).write(1, [0, 3, 4]).write(0, [1, 2, 5]).write(1, [6])
    assert shown() == [("", "step", [0, 0, 1, 2, 3, 4, 5, 6], 0)]


def test_an_evaluator_beside_a_resumed_training_makes_no_ranks(log, shown):
    log.write(0, [1]).write(1, [1], "score").write(0, [2, 3, 4]).write(2, [3, 4, 5]).write(1, [5], "score")
    assert shown() == [("", "step", [1, 2, 3, 4, 5], 2)]


@pytest.mark.parametrize("again", [[0, 7], [1, 2], [50, 100], [49, 99], [10], [23, 40, 71, 99, 140]])
def test_a_later_file_from_the_beginning_is_another_job(log, shown, again):
    log.write(0, [10, 20, 300]).write(1, again)
    assert shown() == [("job 1", "step", [10, 20, 300], 0), ("job 2", "step", again, 0)]


def test_a_file_is_judged_by_all_of_its_tags(log, shown):
    log.write(0, range(10, 100, 10)).write(0, [50, 100], "rare").write(0, [0], "config")
    log.write(1, [0], "config").write(1, range(30, 100, 10)).write(1, [50, 100], "rare")
    assert shown("rare") == [("", "step", [50, 100], 2)]


def test_testing_an_earlier_checkpoint_is_no_resume(log, shown):
    log.write(0, [10, 20, 30], "epoch", "loss").write(1, [15], "epoch", "test_loss")
    assert shown("epoch") == [("", "step", [10, 15, 20, 30], 0)]


@pytest.mark.parametrize(
    "steps",
    [
        pytest.param([0] * 5, id="no step"),
        pytest.param([0, 0, 0, 1, 1, 1, 2], id="the epoch for each batch"),
        pytest.param([1, 2, 3, 4, 2, 3, 4, 2, 3, 4], id="thrice, but apart"),
        pytest.param([1, 2, 3, 1, 2], id="a counter that starts again"),
        pytest.param([0, 1, 2, 3, 1, 4, 5, 6, 2], id="batches, then an epoch number"),
        pytest.param([WRAP - 2, WRAP - 1, -WRAP, 1 - WRAP], id="32 bits wrap"),
    ],
)
def test_steps_that_cannot_order_a_curve_leave_every_write(log, shown, steps):
    log.write(0, steps)
    assert shown() == [("", "write", steps, 0)]


def test_the_last_step_again_is_a_repeat(log, shown, load):
    log.write(0, [1, 2, 2, 3]).write(1, [3, 4])
    assert shown() == [("", "step", [1, 2, 3, 4], 0)]
    assert load(log.folder).run(".").scalars("loss").values.tolist() == [0, 2, 4, 5]


def test_any_other_step_back_resumes_that_tag_alone(log, shown):
    log.write(0, range(1, 7), "loss", "other").write(0, [4, 5])
    assert shown() == [("", "step", [1, 2, 3, 4, 5], 3)]
    assert shown("other") == [("", "step", [1, 2, 3, 4, 5, 6], 0)]


def test_the_guess_can_be_overruled(log, shown):
    log.write(0, [1, 2, 3]).write(1, [1, 2])
    first, second = (file.path.name for file in log.files.values())
    assert shown(read_as="resumes") == [("", "step", [1, 2], 3)]
    assert shown(read_as="writes") == [("", "write", [1, 2, 3, 1, 2], 0)]
    assert shown(read_as="files") == [(first, "step", [1, 2, 3], 0), (second, "step", [1, 2], 0)]


def test_images_follow_the_same_rules(log, load):
    log.image(0, [0, 0, 0])
    assert [item.step for item in load(log.folder).run(".").items("picture", "image")] == [0, 0, 0]
    log.image(1, [1, 3]).image(2, [2]).image(1, [5]).image(2, [4])
    log.files[0].path.unlink()
    items = load(log.folder).run(".").items("picture", "image")
    names = {file.path.name: number for number, file in log.files.items()}
    assert [(item.step, names[item.file.name]) for item in items] == [(1, 1), (2, 2), (3, 1), (4, 2), (5, 1)]


def test_the_images_of_an_earlier_job_are_counted(log, client):
    log.image(0, [1, 2, 3]).image(1, [1, 2])
    (series,) = client(log.folder).get("/api/v1/steps?tag=picture&kind=image").json["series"]
    assert (series["steps"], series["replaced"], series["in_other_lines"]) == ([1, 2], 0, 3)


def by_the_table(steps):
    """Rows 5 to 8 for one file: the positions of the writes that stand, and how many were replaced."""
    counts, backs = Counter(steps), [at for at in range(1, len(steps)) if steps[at] < steps[at - 1]]
    if 2 * sum(count for count in counts.values() if count >= 3) > len(steps) or any(
        steps[at] <= steps[0] or any(step > max(steps[:at]) for step in steps[at + 1 : at + 2])
        for at in backs
    ):
        return list(range(len(steps))), 0
    standing = [at for at, step in enumerate(steps) if all(later > step for later in steps[at + 1 :])]
    repeats = sum(steps[at] == steps[at - 1] for at in range(1, len(steps)))
    return standing, len(steps) - len(standing) - repeats


MOVES = st.lists(st.sampled_from([1, 1, 1, 1, 2, 0, -1, -2, -3, 4]), max_size=14)


@given(MOVES, st.sets(st.integers(0, 15)))
def test_one_file_follows_the_table_wherever_its_chunks_end(tmp_path_factory, load, moves, pauses):
    log, steps = Timeline(tmp_path_factory.mktemp("run")), [0, 5]
    for move in moves:
        steps.append(steps[-1] + move)
    with mock.patch.object(chunks.Chunk, "is_full", True), load(log.folder) as logs:
        for position, step in enumerate(steps):
            log.write(0, [step])
            if position in pauses:
                logs.refresh()
        logs.refresh()
        (line,) = logs.run(".").lines("loss")
        assert (line.read().values.tolist(), line.replaced) == by_the_table(steps)
        assert logs.run(".").points == line.count


def described(logs):
    run = logs.run(".")
    lines = {key: run.lines(key[0], kind=key[1]) for key in run.keys}
    fields = operator.attrgetter("label", "order", "resumes", "is_metric", "files", "first_step", "last_step")
    facts = {key: [(fields(line), *map(list, line.read())) for line in own] for key, own in lines.items()}
    return facts, run.points, run.set_aside, run.extents(), run.hparams_metrics(), run.problems


STEPS = st.lists(st.integers(-1, 9), min_size=1, max_size=3) | st.builds(
    lambda first, count, stride: [first + stride * number for number in range(count)],
    st.integers(0, 12),
    st.integers(1, 6),
    st.sampled_from([0, 1, 1, 2]),
)
FILE = st.integers(0, 3)
ACTIONS = st.one_of(
    *[st.tuples(st.just("write"), FILE, STEPS, st.sampled_from("aab"))] * 5,
    st.tuples(st.just("image"), FILE, STEPS),
    st.tuples(st.just("start"), FILE, st.integers(0, 6)),
    st.tuples(st.just("hparams"), FILE),
)


@given(
    st.lists(st.tuples(ACTIONS, st.sampled_from(["", "read", "store", "reopen"])), min_size=1, max_size=10)
)
def test_a_log_read_live_ends_as_a_fresh_start_would(tmp_path_factory, load, history):
    log, workspace = Timeline(tmp_path_factory.mktemp("run")), tmp_path_factory.mktemp("workspace")
    live = load(log.folder, workspace)
    for (action, *arguments), then in history:
        getattr(log, action)(*arguments)
        if then == "reopen":
            live.close()
            live = load(log.folder, workspace)
        elif then:
            with mock.patch.object(chunks.Chunk, "is_full", then == "store"):
                live.refresh()
    live.refresh()
    with live, load(log.folder) as fresh:
        assert described(live) == described(fresh)
        for tag in fresh.run(".").tags("scalar"):
            lines, written = fresh.run(".").lines(tag), fresh.run(".").scalars(tag, all_writes=True)
            values = [value for line in lines for value in line.read().values.tolist()]
            assert Counter(values) <= Counter(written.values.tolist())
            for line in lines:
                steps = line.read().steps.tolist()
                assert line.order == "write" or steps == sorted(steps)


@pytest.mark.parametrize("in_new_file", [False, True])
def test_an_append_after_a_resume_reads_nothing_of_the_index(tmp_path, load, monkeypatch, in_new_file):
    monkeypatch.setattr(chunks, "FULL_POINTS", 100)
    uneven = [(step, value) for step, value in curve(1, 900) if step % 7]
    log = Log(tmp_path).write(uneven)
    logs = load(tmp_path)
    log = Log(tmp_path, later=3600).write() if in_new_file else log
    log.append(uneven[600:], curve(901, 1100))
    logs.refresh()
    read, pread = [], os.pread
    columns = logs.run(".").logs[0].chunks[0].data.number
    monkeypatch.setattr(os, "pread", lambda file, *where: read.append(file) or pread(file, *where))
    log.append(curve(1101, 1105))
    logs.refresh()
    assert (logs.run(".").points, logs.run(".").replaced("loss")) == (len(uneven) + 205, len(uneven) - 600)
    assert columns not in read
