"""Logs whose writes have wall times of their own, as the rules for steps need."""

import struct

from tests.support import SESSION_START, START_TIME, Log, field, record, varint

SESSION_END = field(1, b"_hparams_/session_end_info") + field(9, field(1, field(1, b"hparams")))


class Timeline:
    """Each write comes a second after the last, in whichever file. Its value counts the writes from 0."""

    def __init__(self, folder):
        self.folder, self.clock, self.files = folder, -1, {}

    def write(self, file, steps, *tags):
        for step in steps:
            for tag in tags or ["loss"]:
                value = field(1, tag.encode()) + b"\x15" + struct.pack("<f", self.clock + 1)
                self._event(file, step, field(5, field(1, value)))
        return self

    def image(self, file, steps):
        for step in steps:
            self._event(file, step, field(5, field(1, field(1, b"picture") + field(4, b""))))
        return self

    def start(self, file, step):
        return self._event(file, step, SESSION_START)

    def hparams(self, file):
        return self._event(file, 0, field(5, field(1, SESSION_END)))

    def _event(self, file, step, body):
        if file not in self.files:
            self.files[file] = Log(self.folder, later=file).write()
        self.clock += 1
        time = struct.pack("<d", START_TIME + self.clock)
        self.files[file].append(record(b"\x09" + time + b"\x10" + varint(step) + body))
        return self
