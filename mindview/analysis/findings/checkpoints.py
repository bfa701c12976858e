"""Tell from names and times alone which files are checkpoints, and which is the last from before a step."""

import re
from collections.abc import Sequence
from typing import NamedTuple

HOLDER = re.compile(r"(checkpoints?|ckpts?|chkpts?|weights|snapshots?|(saved?_?)?models?|saves?)", re.I)
_FILE = re.compile(
    r".+\.(ckpt|pt|pth|pth\.tar|safetensors|h5|hdf5|keras|pdparams|msgpack|index)"
    r"|(checkpoint|ckpt|.*model|.*_steps).*\.(bin|pkl|tar|zip)",
    re.I,
)
_FOLDER = re.compile(r"(checkpoint|ckpt|(global_?)?step|iter(ation)?|epoch)[-_=]?\d+.*|.+\.ckpt", re.I)
_NOT_WEIGHTS = re.compile(r"optim|schedul|scaler|rng_state|training_args", re.I)
_STEP = re.compile(
    r"(?:steps?|iter(?:ation)?s?|updates?)[-_=]?(\d+)|(\d+)[-_]?(?:steps|iters)|^checkpoint-(\d+)$|\.ckpt-(\d+)",
    re.I,
)
_EPOCH = re.compile(r"(?<![a-z])(?:epoch|ep|e)[-_=]?(\d+)", re.I)
_NUMBER = re.compile(r"(?:^|[-_.])(\d{1,9})(?=$|-\d*\.\d|\.[a-z])", re.I)


class Checkpoint(NamedTuple):
    path: str
    modified: float


class Fault(NamedTuple):
    """What must be later than a checkpoint."""

    step: int
    wall_time: float
    epoch: float | None  # Where the run logs one.
    run_began: float


def is_checkpoint(name: str, *, folder: bool, in_holder: bool) -> bool:
    if folder:
        return bool(_FOLDER.fullmatch(name)) or (in_holder and name.isdecimal())
    return bool(_FILE.fullmatch(name)) and not _NOT_WEIGHTS.search(name)


def last_before(checkpoints: Sequence[Checkpoint], fault: Fault) -> str | None:
    """A step in a name is the surest sign, then the time, which copying loses, then any other number."""
    stepped = [(step, each) for each in checkpoints if (step := _number(_STEP, each)) is not None]
    others = [each for each in checkpoints if _number(_STEP, each) is None]
    named = _highest_below(stepped, fault.step)
    timed = [each for each in others if fault.run_began <= each.modified < fault.wall_time]
    if timed:
        latest = max(timed, key=lambda each: (each.modified, _number(_NUMBER, each) or 0))
        return (named if named and named.modified >= latest.modified else latest).path
    if named:
        return named.path
    for pattern in _EPOCH, _NUMBER:
        numbered = [(number, each) for each in others if (number := _number(pattern, each)) is not None]
        # They may count steps, epochs or saves. Only steps come near the step of the fault.
        counts_steps = 4 * max(numbered, default=(-1,))[0] >= fault.step
        limit = fault.epoch if pattern is _EPOCH and fault.epoch is not None else None
        if found := _highest_below(numbered, limit if limit is not None else fault.step * counts_steps):
            return found.path
    return None


def _number(pattern: re.Pattern[str], checkpoint: Checkpoint) -> int | None:
    match = pattern.search(checkpoint.path.rpartition("/")[2])
    return int(match[match.lastindex or 0]) if match else None


def _highest_below(numbered: list[tuple[int, Checkpoint]], limit: float) -> Checkpoint | None:
    earlier = [each for each in numbered if each[0] < limit]
    return max(earlier)[1] if earlier else None
