"""Where MindView keeps its own files."""

import os
from pathlib import Path

import platformdirs
from msgspec import Struct


class Workspace(Struct, frozen=True):
    cache: Path  # The index, which can always be rebuilt.
    data: Path  # What users saved.

    @classmethod
    def at(cls, folder: str | os.PathLike[str] | None) -> "Workspace":
        """One folder for both, else $MINDVIEW_WORKSPACE, else the user's cache and data folders."""
        if folder := folder or os.environ.get("MINDVIEW_WORKSPACE"):
            path = Path(folder).expanduser().absolute()
            return cls(path, path)
        return cls(platformdirs.user_cache_path("mindview"), platformdirs.user_data_path("mindview"))
