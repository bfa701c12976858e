"""What a run makes of metrics, plugins and values that are no numbers."""

import struct

from mindview.queries.runs.status import status
from tests.support import SESSION_START, Log, curve, field


def shown(logs, tag="loss", **options):
    points = logs.run(".").scalars(tag, **options)
    return list(zip(points.steps.tolist(), points.values.tolist(), strict=True))


def plugin(name):
    return field(9, field(1, field(1, name)))


def session_end(log):
    return log.summary(0, field(1, b"_hparams_/session_end_info") + plugin(b"hparams"))


def test_mindspore_writing_a_step_twice_needs_no_notice(tmp_path, load):
    log = Log(tmp_path, "mindspore")
    log.write(curve(1, 3), curve(3, 5), log.scalars([(0, 1.0)] * 4, "stuck"))
    logs = load(tmp_path)
    assert shown(logs) == curve(1, 5)
    assert (logs.run(".").replaced("loss"), logs.run(".").replaced("stuck")) == (0, 0)


def test_a_resume_replaces_points_before_its_file_has_any(tmp_path, load):
    Log(tmp_path).write(curve(1, 9))
    resumed = Log(tmp_path, later=60)
    resumed.write(resumed.event(6, SESSION_START))
    logs = load(tmp_path)
    assert (shown(logs), logs.run(".").replaced("loss"), status(logs).points) == (curve(1, 5), 4, 5)


def test_add_hparams_becomes_a_metric_and_leaves_the_curve(tmp_path, load):
    Log(tmp_path).write(curve(0, 9))
    extra = Log(tmp_path, later=60)
    extra.write(session_end(extra), [(0, 0.5)], extra.scalars([(0, 7.0)], "hparam/best"))
    logs = load(tmp_path)
    assert shown(logs) == curve(0, 9)
    assert shown(logs, "hparam/best") == [(0, 7.0)]
    assert logs.run(".").hparams_metrics() == {"loss": 0.5, "hparam/best": 7.0}
    assert (logs.run(".").replaced("loss"), status(logs).warnings) == (0, [])


def test_a_curve_that_starts_after_the_hparams_keeps_its_first_point(tmp_path, load):
    log = Log(tmp_path)
    log.write(session_end(log), curve(0, 3))
    assert shown(load(tmp_path)) == curve(0, 3)


def test_a_plugin_named_only_once_is_remembered_across_reads_and_files(tmp_path, load):
    text = field(1, b"notes") + field(8, b"\x08\x07" + field(8, b"hello"))
    log = Log(tmp_path)
    log.write(log.summary(1, text + plugin(b"text")))
    logs = load(tmp_path)
    log.append(log.summary(2, text))
    Log(tmp_path, later=60).write(log.summary(3, text))
    logs.refresh()
    items = logs.run(".").items("notes", "text")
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
