"""SwanLab: `run-ID.swanlab`, and the settings in `files/config.yaml`."""

from collections.abc import Sequence

from mindview.proto import swanlab_pb2
from mindview.readers.log_format import LogFile
from mindview.readers.records import Facts, SourceFile
from mindview.readers.settings import text
from mindview.readers.settings_files import SettingsFile
from mindview.readers.trackers.copies import is_copy
from mindview.readers.trackers.facts import updated
from mindview.readers.trackers.fragments import FramedReader, Interpreter, seconds_of

_STATES = {1: "finished", 2: "failed", 3: "stopped"}


class _Run(Interpreter):
    def take(self, offset: int, record: bytes) -> None:
        parsed = swanlab_pb2.Record.FromString(record)
        if parsed.HasField("scalar"):
            scalar = parsed.scalar
            self.points.add(scalar.step, seconds_of(scalar.time), {text(scalar.key): scalar.value.number})
        elif parsed.HasField("start"):
            start = parsed.start
            details = {"Project": start.project, "Notes": start.description, "Tags": b", ".join(start.tags)}
            self.facts = updated(
                self.facts,
                details,
                id=start.id,
                name=start.name,
                group=start.group,
                started=seconds_of(start.time),
            )
        elif parsed.HasField("finish"):
            finish = parsed.finish
            self.facts = updated(self.facts, {"Error": finish.error}, state=_STATES.get(finish.state))


class SwanLab(FramedReader):
    magic = b":SWL\xd6\xe1"
    versions = range(2, 3)
    interpreter = _Run


class Settings(SettingsFile):
    """Each setting is wrapped in an object that also has its description."""

    def recognise(self, file: LogFile) -> bool | str | None:
        return is_copy(file)

    def select(self, own: Sequence[LogFile], others: Sequence[SourceFile]) -> Sequence[LogFile]:
        """W&B has such a file too, which adds nothing to its log."""
        return own if any(other.format == "swanlab" for other in others) else []

    def facts(self, document: object) -> Facts:
        if isinstance(document, dict):
            document = {
                key: each.get("value") if isinstance(each, dict) else each for key, each in document.items()
            }
        return super().facts(document)
