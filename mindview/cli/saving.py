"""Write a command's output file."""

import os
from collections.abc import Iterable
from pathlib import Path

from mindview.errors import BadInput


def save(chunks: Iterable[bytes], path: Path) -> None:
    """Replace the file only once it is whole. Pipes and devices are written directly."""
    try:
        if path.exists() and not path.is_file():
            with path.open("wb") as file:
                file.writelines(chunks)
            return
        target = path.resolve()
        partial = target.with_name(f".mindview-partial-{os.getpid()}")
        try:
            with partial.open("wb") as file:
                file.writelines(chunks)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise BadInput(f"Cannot write {path}: {error.strerror or error}.") from error
