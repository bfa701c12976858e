"""Have a trace imported when it is first asked for, and hand out what the index keeps of it."""

import contextlib
import hashlib
import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Literal, TypeVar

from msgspec import Struct

from mindview.errors import BadInput, MindViewError, NotReady, TooLarge
from mindview.logs.folder import Logs
from mindview.profiles import importer, saved
from mindview.profiles.ascend import side_files
from mindview.profiles.events import MAX_TRACE_BYTES
from mindview.profiles.model import COLUMNS, Trace
from mindview.profiles.summary import Summary
from mindview.queries.profiles.files import ProfileName, trace_file, trace_files, traces_of
from mindview.readers.records import SourceFile
from mindview.retention.indexes import examine
from mindview.waiting import turn_at

T = TypeVar("T")

QUIET_SECONDS = 5  # A trace with no end that has not grown for this long was cut short.
PAUSE_SECONDS = 1  # One that has grown is read again when it pauses for this long.
WRITER_SECONDS = 120  # The longest that one question waits for a trace to be written.
SMALL_BYTES = 400_000  # Importing a file of this size, even a gzipped one, is quicker than starting Python.
MAX_IMPORTS = 4  # At once, for one profile.
PATIENCE_SECONDS = 0.25


class Progress(Struct, frozen=True):
    """Until the state is `ready`, other questions about the profile wait for their answers."""

    state: Literal["reading", "writing", "ready"]
    done_bytes: int
    total_bytes: int


class _Import:
    """What is going on with one trace file."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.done_bytes = 0
        self.growing = False
        self.thread: threading.Thread | None = None  # It reads the profile whose first trace this is.
        self.scratch: tempfile.TemporaryDirectory[str] | None = None  # If the index cannot be written.


def progress(logs: Logs, profile: ProfileName) -> Progress:
    """Begin to read a profile if that is needed, and say how far it is."""
    names = traces_of(logs, [profile])[profile]
    leader = _import_of(logs, trace_file(logs, names[0]))
    if progress_of(logs, names).state != "ready" and not (leader.thread and leader.thread.is_alive()):
        leader.thread = threading.Thread(target=summaries, args=(logs, names), daemon=True)
        leader.thread.start()
        leader.thread.join(PATIENCE_SECONDS)
    return progress_of(logs, names)


def progress_of(logs: Logs, names: Sequence[str]) -> Progress:
    files = [trace_file(logs, name) for name in names]
    pending = [file for file in files if not logs.models.has(("trace summary", file.path), file)]
    imports, total = [_import_of(logs, file) for file in pending], sum(file.size for file in files)
    done = total - sum(file.size for file in pending) + sum(each.done_bytes for each in imports)
    growing = any(each.growing for each in imports)
    return Progress("writing" if growing else "reading" if pending else "ready", min(done, total), total)


def summaries(logs: Logs, names: Sequence[str]) -> dict[str, Summary | MindViewError]:
    """A trace that cannot be read costs no other."""

    def attempt(name: str) -> Summary | MindViewError:
        try:
            return summary_of(logs, name)
        except MindViewError as error:
            return error

    if len(names) == 1:
        return {names[0]: attempt(names[0])}
    with ThreadPoolExecutor(min(MAX_IMPORTS, os.cpu_count() or 1)) as pool:
        return dict(zip(names, pool.map(attempt, names), strict=True))


def summary_of(logs: Logs, name: str) -> Summary:
    def read() -> Summary | MindViewError:
        try:
            return from_index(logs, name, saved.load_summary)
        except (BadInput, TooLarge) as error:
            return error.fresh()  # Kept too, or each poll would parse the file again.

    file = trace_file(logs, name)
    summary = logs.models.get(("trace summary", file.path), read, version=file)
    if isinstance(summary, MindViewError):
        raise summary.fresh()
    return summary


def trace_of(logs: Logs, name: str) -> Trace:
    def weigh(trace: Trace) -> int:
        return sum(getattr(trace, column).nbytes for column in COLUMNS) + 300 * len(trace.legend.labels)

    summary_of(logs, name)
    file = trace_file(logs, name)
    return logs.models.get(
        ("trace", file.path), lambda: from_index(logs, name, saved.load_trace), version=file, weigh=weigh
    )


def from_index(logs: Logs, name: str, load: Callable[[Path], T]) -> T:
    file = trace_file(logs, name)
    state = _import_of(logs, file)
    with turn_at(state.lock, f"Reading {name}"):
        try:
            with contextlib.suppress(saved.Damaged):
                return load(_imported(logs, name, file, state))
            _target(logs, file, state).unlink(missing_ok=True)
            return load(_imported(logs, name, file, state))
        except (OSError, saved.Damaged) as error:
            reason = getattr(error, "strerror", None) or "its copy in the index is damaged"
            raise BadInput(f"Cannot read {name}: {reason}.", "unreadable") from error
        finally:
            state.done_bytes, state.growing = 0, False


def _import_of(logs: Logs, file: SourceFile) -> _Import:
    return logs.models.get(("trace import", file.path), _Import, weigh=lambda _: 0)


def _imported(logs: Logs, name: str, file: SourceFile, state: _Import) -> Path:
    """Where the trace is saved, once its writer has finished or has given up."""
    deadline = time.monotonic() + WRITER_SECONDS
    while True:
        if not (target := _target(logs, file, state)).exists():
            if file.size > MAX_TRACE_BYTES:
                raise TooLarge(f"{name} is larger than the limit of {MAX_TRACE_BYTES >> 30} GiB.")
            try:
                _import(logs.local_path(file), name, target, state)
                _tidy(logs, target)
            except BadInput as error:
                if error.code != "not_a_trace" or _age(logs, file) >= QUIET_SECONDS:
                    raise  # Else its writer has not got to the events yet.
        over = target.exists() and (_age(logs, file) >= QUIET_SECONDS or saved.load_summary(target).complete)
        if over and target == _target(logs, file, state):
            return target
        state.growing = True
        while _age(logs, file) < (QUIET_SECONDS if target == _target(logs, file, state) else PAUSE_SECONDS):
            if time.monotonic() > deadline:
                raise NotReady(f"{name} is still being written. Try again when the profiler has finished.")
            time.sleep(0.1)
        state.growing = False


def _stamp(logs: Logs, file: SourceFile) -> tuple[int, int, int]:
    """Size and times as they are now. Of a remote file, only the last listing is known."""
    if logs.source_of(file).remote:
        return file.size, file.mtime_ns, file.ctime_ns
    status = os.stat(file.path)
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _age(logs: Logs, file: SourceFile) -> float:
    return abs(time.time() - _stamp(logs, file)[1] / 1e9)  # A file from the future is not waited for.


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:20]


def _target(logs: Logs, file: SourceFile, state: _Import) -> Path:
    folder = logs.pool.index.folder / "traces"
    if logs.pool.index.failure:
        state.scratch = state.scratch or tempfile.TemporaryDirectory(prefix="mindview-")
        folder = Path(state.scratch.name)
    folder.mkdir(exist_ok=True)
    beside = [path.stat().st_ctime_ns for path in side_files(Path(file.path))]
    return folder / f"{_digest(file.path)}.{_digest((saved.VERSION, _stamp(logs, file), beside))}.zip"


def _import(source: Path, name: str, target: Path, state: _Import) -> None:
    def on_read(done_bytes: int) -> None:
        state.done_bytes = done_bytes

    # Parsing holds the GIL. Other threads than the main one serve requests, or import side by side.
    if threading.current_thread() is threading.main_thread() or source.stat().st_size < SMALL_BYTES:
        return importer.import_trace(source, name, target, on_read)
    command = sys.executable, "-m", importer.__name__, source, name, target
    package_parent = Path(importer.__file__).parents[2]  # The working folder may hold anything.
    with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=package_parent) as child:
        for line in child.stdout or ():
            if isinstance(said := json.loads(line), int):
                on_read(said)
            else:
                code, message = said
                raise (TooLarge if code == TooLarge.code else BadInput)(message, code)
    if child.returncode:
        raise BadInput(f"Reading {name} ended with status {child.returncode}. Memory may have run out.")
    return None


def _tidy(logs: Logs, target: Path) -> None:
    """Drop what was saved of earlier versions and of deleted traces, and hold the cache to its cap."""
    others = {_digest(file.path) for file in trace_files(logs).values()} - {target.name.partition(".")[0]}
    for path in target.parent.iterdir():
        if path.stem != target.stem and path.name.partition(".")[0] not in others:
            path.unlink(missing_ok=True)
    with contextlib.suppress(BadInput):  # The loader warns of bad settings.
        examine(logs.workspace.cache, prune=True, dry_run=False)
