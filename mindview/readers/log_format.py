"""What a log format is: a row that says which names may be its files, and a Reader that reads them."""

import functools
import pkgutil
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple, Protocol

from msgspec import Struct

from mindview.readers.records import Facts, Fault, Item, Key, RawKey, SourceFile

HEAD_BYTES = 16 << 10
PROBE_BYTES = 4096  # So much of a log's start, and of the end that was read, tells a rewrite from growth.

# Steps, wall times (None if the log has none) and values, as sequences or NumPy arrays. For kinds other than
# scalars a value is the offset that `Reader.payload` gets back.
Series = tuple[Any, Any, Any]


class Unfinished(Exception):
    """The file is being rewritten. What was read before is still shown, until it changes again."""


class Packed(Struct, frozen=True, gc=False):
    """Points that a scanner has already put in the layout of columns.py."""

    new_keys: Sequence[RawKey]
    table: bytes
    data: bytes
    restart: int | None = None


class Batch(Struct):
    """What a few megabytes of a log hold. The index keeps all of it, and reading goes on from `end`."""

    end: int  # After the last whole record. A database has no use for it.
    points: Mapping[Key, Series] | Packed = {}
    state: bytes | None = None  # The parser's own, such as a header or a cursor. None keeps the last.
    facts: Facts | None = None  # All that the file has said so far. None keeps the last.
    faults: Sequence[Fault] = ()
    tail_fault: Fault | None = None  # Damage after `end`, which more bytes may yet turn into a record.
    reset: bool = False  # Drop all that the file gave before this batch.


class Part(NamedTuple):
    """One of the runs in a database."""

    key: str  # Comes back as `file.listed.part`.
    version: int  # The run is read on when this changes. It must fit in 63 bits.
    updated: float


class LogFile(Protocol):
    """A file, local or remote, that is opened when it is first read. Reading can raise OSError."""

    listed: SourceFile  # Its `name` is its path below the run's folder.
    named: bool  # The user named this very file.
    local: bool  # Whether `listed.path` can be handed to a library.
    shared: dict[Any, Any]  # For what readers keep while the log folder is open, such as a database's copy.
    # As the last batch left them, perhaps before a restart:
    end: int
    state: bytes
    facts: Facts | None
    keys: tuple[RawKey, ...]

    def head(self, size: int = HEAD_BYTES) -> bytes: ...
    def read(self, offset: int, size: int) -> bytes: ...
    def window(self, offset: int, size: int) -> tuple[bytearray, int]:
        """As `read`, with no copy: a buffer that holds until the thread's next window, and its length."""

    def beside(self, name: str, max_bytes: int) -> bytes:
        """A file that this one names. Raises ValueError if it is too large, or outside this one's folder."""


Selection = Sequence[LogFile] | Mapping[str, Sequence[LogFile]]


class Reader:
    """Override what the format needs. One instance serves all files and threads, so it keeps nothing."""

    # When its file changes: an appended one is read on from `end`, if the bytes before that are still there;
    # a rewritten one is read from its start; a database keeps its state, and resets by itself.
    changes: Literal["appended", "rewritten", "database"] = "appended"

    def recognise(self, file: LogFile) -> bool | str | None:
        """Whether the file is of this format. A text says why it only comes close; None that it is too young.

        It is asked again whenever the file changes. Meanwhile None keeps the earlier answer.
        """
        return True

    def select(self, own: Sequence[LogFile], others: Sequence[SourceFile]) -> Selection:
        """Which of a run's files of this format count. A mapping makes runs below it; "" is itself."""
        return own

    def parts(self, file: LogFile) -> Mapping[str, Part]:
        """A database's runs, by their names below the file's own."""
        raise NotImplementedError

    def read(self, file: LogFile) -> Iterator[Batch]:
        """Read from `file.end` to `file.listed.size`. A ValueError becomes a warning that names the file."""
        return iter(())

    def read_whole(self, content: bytearray, size: int, format: str) -> Packed | None:
        """What `read` would give for a small file with these bytes, if that is only points, and else None.

        It is a short cut for formats whose parsing takes less time than the steps around it.
        """
        raise NotImplementedError

    def payload(self, file: LogFile, item: Item, max_bytes: int) -> bytes:
        """An image, a text or the like, as a serialised Value of TensorBoard's. Can raise ValueError."""
        raise NotImplementedError


class LogFormat(Struct, frozen=True, dict=True):
    name: str
    title: str
    names: str  # A pattern that is searched for in a file's name.
    reader_name: str = "mindview.readers.log_format:Reader"  # Imported when the first name matches.
    # A `log` makes a run. So does a `file`, such as a model, which has no points and is read by its own view.
    # A `side` file is read only where there is a run; an `inherited` one also for the runs below its folder.
    # A file that stands `apart` belongs to no run, and is only listed.
    role: Literal["log", "file", "side", "inherited", "apart"] = "log"
    below: str = ""  # A pattern for the end of the folder's whole path. Without that end, it is the run's.
    skip: str = ""  # A pattern for the end of the path of folders that are not searched, for any format.
    no_links: str = ""  # A pattern for the path of folders in which links are passed over, for any format.
    hidden: str = ""  # The name of a folder that is searched although it starts with a dot.
    companion: str = ""  # The suffix of a file whose changes count as this one's, such as `-wal`.
    any_name: bool = False  # It is also tried on a file that the user named, whatever the name.
    kind: str = ""  # What a `file` adds to its run's kinds.

    @functools.cached_property
    def reader(self) -> Reader:
        reader: Reader = pkgutil.resolve_name(self.reader_name)()
        return reader

    @functools.cached_property
    def fits(self) -> Callable[[str], object]:
        return re.compile(self.names).search

    @functools.cached_property
    def makes_a_run(self) -> bool:
        return self.role in ("log", "file")

    def run_folder(self, folder: str) -> str | None:
        """The folder of the run that a file in this one belongs to. None if the format has no files here."""
        if not self.below:
            return folder
        return folder[: end.start()] if (end := self._find_end(folder)) else None

    @functools.cached_property
    def _find_end(self) -> Callable[[str], re.Match[str] | None]:
        return re.compile(f"(?:{self.below})$").search
