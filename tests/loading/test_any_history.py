"""Whatever happens to the files and the server, the result equals a fresh read."""

import shutil
import tempfile
from pathlib import Path
from unittest import mock

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule

from mindview.logs.folder import Logs
from mindview.queries.runs.status import status
from mindview.readers import events as event_files
from tests.support import SESSION_START, Log, curve, flip, length_header

LOGS = st.sampled_from([("a", "tensorboard", 0), ("a", "tensorboard", 60), ("b/c", "mindspore", 0)])
CURVES = st.builds(
    lambda first, count: curve(first, first + count, first), st.integers(0, 30), st.integers(0, 9)
)
PLACES = st.floats(0, 1, exclude_max=True)


def contents(logs):
    series = {
        (run.name, tag, all_writes): repr(
            [column.tolist() for column in run.scalars(tag, all_writes=all_writes)]
        )
        for run in logs.runs()
        for tag in run.tags("scalar")
        for all_writes in (False, True)
    }
    now = status(logs)
    # That one file grew behind another is known only to a server that saw it happen.
    return series, now.runs, now.points, [warning for warning in now.warnings if warning.offset is not None]


class History(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.root = Path(tempfile.mkdtemp())
        self.logdir = self.root / "logs"
        self.logdir.mkdir()
        self.window = 100
        self.logs = Logs.read(self.logdir, self.root / "workspace")

    def teardown(self):
        try:
            self.compare()
        finally:
            self.logs.close()
            shutil.rmtree(self.root)

    def log(self, which):
        log = Log(self.logdir / which[0], *which[1:])
        return log if log.path.exists() else log.write()

    @rule(which=LOGS, points=CURVES, tag=st.sampled_from(["loss", "accuracy"]))
    def append(self, which, points, tag):
        log = self.log(which)
        log.append(log.scalars(points, tag))

    @rule(which=LOGS, points=CURVES, place=PLACES, finish=st.booleans())
    def tear(self, which, points, place, finish):
        log = self.log(which)
        data = log.scalars(points)
        log.append(data[: int(place * len(data))])
        self.compare()
        if finish:
            log.append(data[int(place * len(data)) :])

    @rule(
        which=LOGS,
        junk=st.sampled_from([bytes(300), b"junk" * 70, b"x", length_header(2**50), length_header(200)]),
    )
    def append_junk(self, which, junk):
        self.log(which).append(junk)

    @rule(which=LOGS, step=st.integers(0, 30))
    def resume(self, which, step):
        log = self.log(which)
        log.append(log.event(step, SESSION_START))

    @rule(which=LOGS, place=PLACES, truncate=st.booleans())
    def damage(self, which, place, truncate):
        path = self.log(which).path
        self.compare()
        data = path.read_bytes() or b"x"
        at = int(place * len(data))
        path.write_bytes(data[:at] if truncate else flip(data, at))
        self.compare()  # Damage deep inside a log that also grows between two looks is beyond the probes.

    @rule(which=LOGS, points=CURVES, in_place=st.booleans())
    def replace(self, which, points, in_place):
        log = self.log(which)
        (log.write if in_place else log.replace)(points)

    @rule(which=LOGS)
    def delete(self, which):
        self.log(which).path.unlink()

    @rule(clean=st.booleans(), window=st.sampled_from([100, 1 << 20]))
    def restart(self, clean, window):
        if not clean:
            self.logs.pool.index.close()  # As after kill -9, nothing more is saved.
        self.logs.close()
        self.window = window
        self.logs = Logs.read(self.logdir, self.root / "workspace")

    @rule()
    def compare(self):
        with mock.patch.object(event_files, "WINDOW_BYTES", self.window):
            self.logs.refresh()
        with Logs.read(self.logdir, tempfile.mkdtemp(dir=self.root)) as fresh:
            assert contents(self.logs) == contents(fresh)


TestHistory = History.TestCase
TestHistory.settings = settings(stateful_step_count=30)
