"""The size and limits of MindView's index, or of an Ascend operator cache."""

from pathlib import Path

from mindview.errors import BadInput
from mindview.retention import indexes, kernels
from mindview.retention.policy import MB, NO_CAP, Outcome
from mindview.store.workspace import Workspace

__all__ = ["MB", "NO_CAP", "Outcome", "examine_cache"]


def examine_cache(folder: str | None, workspace: str | None, *, prune: bool, dry_run: bool) -> Outcome:
    path = Path(folder).expanduser().resolve() if folder else Workspace.at(workspace).cache
    examine = indexes.examine
    try:
        if folder and not path.is_dir():
            raise BadInput(f"Cannot open {folder}: there is no such folder.")
        if folder and (found := kernels.find_cache(path)):
            path, examine = found, kernels.examine
        elif folder and not indexes.is_cache(path):
            raise BadInput(
                f"{folder} is not a cache. Name a MindView workspace, or {kernels.FOLDER} or its parent."
            )
        return examine(path, prune=prune, dry_run=dry_run)
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.") from error
