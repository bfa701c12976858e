"""Keras's CSVLogger: a file of any name, with the epoch first and then the other columns in order."""

import re

from mindview.readers.log_format import LogFile
from mindview.readers.trackers.layout import Sample
from mindview.readers.trackers.own_names import FreelyNamed

_HEADER = re.compile(rb"epoch\W.*\bloss\b")


class Keras(FreelyNamed):
    step_name = "epoch"

    def recognise(self, file: LogFile) -> bool | str | None:
        return bool(_HEADER.match(file.head())) and super().recognise(file)

    def fits(self, file: LogFile, found: Sample) -> bool | str:
        epoch, *others = found.names
        logged = [name for name in others if not name.startswith("val_")]
        all_numbers = all(type(value) is float for row in found.rows for value in row.values())
        starts_at_zero = not found.rows or found.rows[0].get(epoch) == 0
        counts = len({row.get(epoch) for row in found.rows}) * 2 > len(found.rows) or not found.rows
        return "loss" in logged and logged == sorted(logged) and all_numbers and starts_at_zero and counts
