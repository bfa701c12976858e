"""Which writes stand, which are set aside, and what the user is told."""

import struct

from hypothesis import given
from hypothesis import strategies as st

from mindview.queries.runs.status import status
from tests.support import SESSION_START, Log, curve, field


def shown(logs, tag="loss", **options):
    points = logs.scalars(logs.run("."), tag, **options)
    return list(zip(points.steps.tolist(), points.values.tolist(), strict=True))


def plugin(name):
    return field(9, field(1, field(1, name)))


def session_end(log):
    return log.summary(0, field(1, b"_hparams_/session_end_info") + plugin(b"hparams"))


WRITES = st.lists(st.tuples(st.sampled_from(["a", "b", "a", "b", "restart", "new file"]), st.integers(-2, 6)))


@given(WRITES)
def test_replacement_follows_the_rule_write_by_write(tmp_path_factory, load, writes):
    folder = tmp_path_factory.mktemp("run")
    log, standing, written = Log(folder).write(), {}, {}
    with load(folder) as logs:
        for value, (what, step) in enumerate(writes):
            if what == "new file":
                log = Log(folder, later=value + 1).write()
                continue
            for tag in standing if what == "restart" else [what]:
                standing[tag] = [point for point in standing.get(tag, []) if point[0] < step]
            if what == "restart":
                log.append(log.event(step, SESSION_START))
            else:
                log.append(log.scalars([(step, value)], what))
                standing[what].append((step, value))
                written.setdefault(what, []).append((step, value))
            logs.refresh()
        for tag in written:
            assert shown(logs, tag) == standing[tag]
            assert shown(logs, tag, all_writes=True) == written[tag]
            assert logs.run(".").replaced(tag) == len(written[tag]) - len(standing[tag])
        assert status(logs).points == sum(map(len, standing.values()))


def test_mindspore_writing_a_step_twice_needs_no_notice(tmp_path, load):
    log = Log(tmp_path, "mindspore")
    log.write(curve(1, 3), curve(3, 5), log.scalars([(0, 1.0)] * 4, "stuck"))
    logs = load(tmp_path)
    assert shown(logs) == curve(1, 5)
    assert (logs.run(".").replaced("loss"), logs.run(".").replaced("stuck")) == (0, 3)


def test_add_hparams_becomes_a_metric_and_leaves_the_curve(tmp_path, load):
    Log(tmp_path).write(curve(0, 9))
    extra = Log(tmp_path, later=60)
    extra.write(session_end(extra), [(0, 0.5)], extra.scalars([(0, 7.0)], "hparam/best"))
    logs = load(tmp_path)
    assert shown(logs) == curve(0, 9)
    assert shown(logs, "hparam/best") == [(0, 7.0)]
    assert logs.hparams_metrics(logs.run(".")) == {"loss": 0.5, "hparam/best": 7.0}
    assert (logs.run(".").replaced("loss"), status(logs).warnings) == (0, [])


def test_a_curve_that_starts_after_the_hparams_keeps_its_first_point(tmp_path, load):
    log = Log(tmp_path)
    log.write(session_end(log), curve(0, 3))
    assert shown(load(tmp_path)) == curve(0, 3)


def test_a_later_file_that_hides_new_points_is_reported_also_after_a_restart(tmp_path, load):
    first = Log(tmp_path / "run").write(curve(1, 9))
    second = Log(tmp_path / "run", later=60).write(curve(5, 7, base=10))
    logs = load(tmp_path, tmp_path / ".workspace")
    assert status(logs).warnings == []  # An ordinary resumed run.
    first.append(curve(10, 12))
    logs.refresh()
    (warning,) = status(logs).warnings
    assert warning.file == first.path.name
    assert second.path.name in warning.message
    assert status(load(tmp_path, tmp_path / ".workspace")).warnings == [warning]


def test_a_plugin_named_only_once_is_remembered_across_reads_and_files(tmp_path, load):
    text = field(1, b"notes") + field(8, b"\x08\x07" + field(8, b"hello"))
    log = Log(tmp_path)
    log.write(log.summary(1, text + plugin(b"text")))
    logs = load(tmp_path)
    log.append(log.summary(2, text))
    Log(tmp_path, later=60).write(log.summary(3, text))
    logs.refresh()
    items = logs.items(logs.run("."), "notes", "text")
    assert [item.step for item in items] == [1, 2, 3]
    assert logs.payload(items[2]) == text
    assert logs.run(".").keys == [("notes", "text")]


def test_a_scalar_that_is_no_number_is_a_warning_with_its_tag_and_step(tmp_path, load):
    pair = field(1, b"loss") + field(8, b"\x08\x01" + field(5, struct.pack("<2f", 1, 2))) + plugin(b"scalars")
    log = Log(tmp_path)
    log.write(curve(1, 2), log.summary(3, pair), curve(4, 4))
    logs = load(tmp_path)
    assert shown(logs) == curve(1, 2) + curve(4, 4)
    (warning,) = status(logs).warnings
    assert "'loss' at step 3" in warning.message
