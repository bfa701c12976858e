"""Keep copies of remote model files beside the index, where its cap covers them."""

import hashlib
import os
import threading
from pathlib import Path

from mindview.errors import BadInput
from mindview.loading.sources import Source, read_at
from mindview.readers.records import SourceFile
from mindview.waiting import turn_at

BLOCK_BYTES = 16 << 20

_copying = threading.Lock()


def local_copy(source: Source, file: SourceFile, index: Path) -> Path:
    """Download the file unless this version of it is there. The copy keeps its name, which messages quote."""
    folder = index / "copies" / hashlib.sha256(file.path.encode(errors="replace")).hexdigest()[:20]
    copy, version = folder / file.name, file.ctime_ns
    partial = folder / f".{os.getpid()}"
    try:
        with turn_at(_copying, "Downloading a file"):
            if (folder / f".is-{version}").exists() and copy.exists():
                return copy
            folder.mkdir(parents=True, exist_ok=True)
            with source.open(file.path) as read_into, partial.open("wb") as output:
                for offset in range(0, file.size, BLOCK_BYTES):
                    output.write(read_at(read_into, offset, min(BLOCK_BYTES, file.size - offset)))
            for mark in folder.glob(".is-*"):
                mark.unlink(missing_ok=True)
            partial.replace(copy)
            (folder / f".is-{version}").touch()
            return copy
    except OSError as error:
        raise BadInput(
            f"Cannot copy {file.name} to {folder}: {error.strerror or error}.", "unreadable"
        ) from error
