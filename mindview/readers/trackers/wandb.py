"""Weights & Biases: `run-ID.wandb`, which holds a whole run whether it was online or not."""

import re
from typing import Any

from google.protobuf.message import DecodeError
from msgspec.structs import replace

from mindview.proto import wandb_pb2
from mindview.readers.log_format import Batch, LogFile
from mindview.readers.records import Fault, Item
from mindview.readers.settings import bounded, text
from mindview.readers.trackers import wandb_media
from mindview.readers.trackers.facts import updated
from mindview.readers.trackers.fragments import BLOCK_BYTES, FramedReader, Interpreter, Records, seconds_of
from mindview.readers.trackers.points import MAX_TAGS, leaves, number, numbers, parse_json, whole
from mindview.readers.trackers.wandb_rows import OWN_KEYS, PlainRows

_FEW_ROWS, _ROWS_AT_ONCE = 16, 512
_COUNTER = rb"(?:\x08[\x80-\xff]*[\0-\x7f])?"  # The field before the one that says what a record is.
_is_history = re.compile(_COUNTER + rb"\x12").match
_OUTPUTS = "output", "old_output", "logged_line"


def _path(item: wandb_pb2.Item) -> list[str]:
    return [text(part) for part in item.path or [item.key]]


def _value(item: wandb_pb2.Item) -> Any:
    if typed := item.WhichOneof("typed"):
        if typed == "typed_json":
            return parse_json(item.typed_json)
        return None if typed == "null" else text(item.text) if typed == "text" else getattr(item, typed)
    return parse_json(item.json) if item.json else None


def _tree(items: Any) -> dict[str, Any]:
    """Newer versions log each leaf apart, even an image's width and height."""
    tree: dict[str, Any] = {}
    for item in items:
        *parents, key = _path(item)
        branch = tree
        for parent in parents:
            if type(branch.get(parent)) is not dict:
                branch[parent] = {}
            branch = branch[parent]
        branch[key] = _value(item)
    return tree


class _Run(Interpreter):
    """The state is the number of the last block that has console output."""

    def __init__(self, file: LogFile) -> None:
        super().__init__(file)
        self._plain = PlainRows()
        self._waiting: list[tuple[int, bytes]] = []

    def take(self, offset: int, record: bytes) -> None:
        if _is_history(record) and b"_type" not in record:
            self._waiting.append((offset, record))
            if len(self._waiting) == _ROWS_AT_ONCE:
                self._add_waiting()
            return
        parsed = wandb_pb2.Record.FromString(record)
        what = parsed.WhichOneof("what")
        if what == "history":
            self._add_waiting()
            self._history(offset, parsed.history)
        elif what in _OUTPUTS:
            # One item stands for all the output of a block, as a progress bar writes millions of records.
            if self.state != (block := b"%d" % (offset // BLOCK_BYTES)):
                self.points.add_item("console", "console", int(block), 0.0, offset)
                self.state = block
        elif what:
            getattr(self, f"_{what}")(getattr(parsed, what))

    def batch(self, records: Records, tail_fault: Fault | None = None) -> Batch:
        self._add_waiting()
        return super().batch(records, tail_fault)

    def _add_waiting(self) -> None:
        waiting, self._waiting = self._waiting, []
        if len(waiting) < _FEW_ROWS or not self._plain.add(self.points, [record for _, record in waiting]):
            for offset, record in waiting:
                try:
                    self._history(offset, wandb_pb2.Record.FromString(record).history)
                except (ValueError, DecodeError):
                    self.skip(offset)

    def _history(self, offset: int, history: wandb_pb2.History) -> None:
        tree = _tree(map(wandb_pb2.Item.FromString, history.items))
        step, wall_time = whole(tree.get("_step", history.step.number)), number(tree.get("_timestamp")) or 0.0
        if step is None:
            raise ValueError("its step is not a whole number")
        row = {}
        for tag, value in leaves({key: value for key, value in tree.items() if key not in OWN_KEYS}):
            if type(value) is dict:
                self.points.add_item(tag, wandb_media.kind_of(value), step, wall_time, offset)
            elif (found := number(value)) is not None:
                row[tag] = found
        self.points.add(step, wall_time, row)

    def _system(self, system: wandb_pb2.System) -> None:
        """These have no step, so the seconds since the start stand for one."""
        wall_time = seconds_of(system.time)
        step = whole(round(wall_time - (self.facts.started or 0))) or 0
        self.points.add(step, wall_time, {f"system/{k}": v for k, v in numbers(_tree(system.items)).items()})

    def _run(self, run: wandb_pb2.Run) -> None:
        details = {"Project": run.project, "Job type": run.job_type, "Sweep": run.sweep, "Host": run.host}
        details |= {"Tags": b", ".join(run.tags), "Notes": run.notes}
        started = self.facts.started or seconds_of(run.started)
        self.facts = updated(self.facts, details, id=run.id, name=run.name, group=run.group, started=started)
        self._config(run.config)

    def _config(self, config: wandb_pb2.Config) -> None:
        changed = [item for item in config.updated if _path(item)[0] != "_wandb"]
        if not changed and not config.removed:
            return
        gone = {".".join(_path(item)) for item in (*changed, *config.removed)}
        below = tuple(name + mark for name in gone for mark in ".[")
        kept = {k: v for k, v in self.facts.settings.items() if k not in gone and not k.startswith(below)}
        self.facts = replace(self.facts, settings=kept | bounded(_tree(changed)))

    def _metric(self, metric: wandb_pb2.Metric) -> None:
        if metric.axis and len(self.facts.axes) < MAX_TAGS:
            declared = {text(metric.name or metric.glob): text(metric.axis)}
            self.facts = replace(self.facts, axes=self.facts.axes | declared)

    def _tensorboard(self, synced: wandb_pb2.TensorBoardFolder) -> None:
        """The scalars of event files are copied with their true step in a key of its own."""
        axes = {"*": "global_step"} | self.facts.axes
        self.facts = updated(self.facts, {"TensorBoard folder": synced.folder}, axes=axes)

    def _environment(self, environment: wandb_pb2.Environment) -> None:
        command = b" ".join([environment.program, *environment.arguments]).strip()
        self.facts = updated(self.facts, {"Command": command, "Commit": environment.git.commit})

    def _exit(self, exit: wandb_pb2.Exit) -> None:
        state = "failed" if exit.code else "stopped" if exit.incomplete else "finished"
        self.facts = updated(self.facts, {"Exit code": str(exit.code)}, state=state)


class Wandb(FramedReader):
    magic = b":W&B\xe1\xbe"
    versions = range(2)
    interpreter = _Run
    is_idle = re.compile(_COUNTER + rb"\x1a").match  # Summaries, which repeat the history.

    def payload(self, file: LogFile, item: Item, max_bytes: int) -> bytes:
        output: list[bytes] = []
        try:
            for offset, record in Records(file, item.offset, BLOCK_BYTES):
                if offset // BLOCK_BYTES > item.offset // BLOCK_BYTES:
                    break
                parsed = wandb_pb2.Record.FromString(record)
                what = parsed.WhichOneof("what")
                if what == "history" and offset == item.offset:
                    row = dict(leaves(_tree(map(wandb_pb2.Item.FromString, parsed.history.items))))
                    return wandb_media.payload(file, item, row.get(item.tag), max_bytes)
                if what in _OUTPUTS:
                    output.append(getattr(parsed, what).text + b"\n" * (what == "logged_line"))
        except DecodeError:
            if not output:
                raise ValueError("its record is not valid") from None
        return wandb_media.string_value([b"".join(output)], [])
