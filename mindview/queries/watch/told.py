"""Remember what a log folder's watches have told, in a file that they only append to."""

import contextlib
from collections import defaultdict
from collections.abc import Iterable, Sequence

import msgspec
from msgspec import Struct

from mindview.errors import BadInput
from mindview.logs.folder import Logs
from mindview.store.index import index_folder


class Record(Struct, frozen=True):
    run: str
    began: float  # The time, or else the values, of its first point. It tells a run from one in its place.
    kind: str
    job: int = 0
    first: int = 0  # Steps.
    last: int = 0


class Told:
    def __init__(self, logs: Logs) -> None:
        name = index_folder(logs.workspace.data, logs.location).name
        self.path = logs.workspace.data / "watch" / f"{name}.jsonl"
        self.is_new = not self.path.exists()
        self._records: dict[tuple[str, float], list[Record]] = defaultdict(list)
        try:
            self.add([])
            lines = self.path.read_bytes().splitlines()
        except OSError as error:
            raise BadInput(
                f"Cannot keep what was told in {self.path}: {error.strerror}. Pass another --workspace."
            ) from error
        for line in lines:
            with contextlib.suppress(ValueError, msgspec.DecodeError):  # A watch was killed as it wrote.
                record = msgspec.json.decode(line, type=Record)
                self._records[record.run, record.began].append(record)

    def about(self, runs: Iterable[tuple[str, float]]) -> list[Record]:
        return [record for run in runs for record in self._records.get(run, ())]

    def add(self, records: Sequence[Record]) -> None:
        """They count as told even if writing raises OSError."""
        for record in records:
            self._records[record.run, record.began].append(record)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.open("ab") as file:
            file.write(b"".join(b"\n" + msgspec.json.encode(record) for record in records))
