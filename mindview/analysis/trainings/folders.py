"""Recognise the folders that one writer makes for one training."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from mindview.analysis.trainings.sources import Link, Member
from mindview.readers.settings import Settings
from mindview.readers.trackers.formats import RUN_FOLDER
from mindview.store.run import Run

_TRAINING = frozenset({"train", "training"})
_EVALUATION = frozenset({"validation", "val", "valid", "eval", "evaluation", "test"})
_SYNCED = re.compile(rf"((?:.*/)?(?:offline-)?{RUN_FOLDER}[^/]+)/files(/|$)")
_KERAS_TAG = re.compile("(epoch|batch|evaluation)_")


class Placed(NamedTuple):
    """A run that is part of what was logged in a folder above it."""

    folder: str
    reason: str
    prefix: str = ""  # For its tags.
    suffix: str = ""


def parent_of(name: str) -> str:
    return posixpath.dirname(name) or "."


def placements(members: Mapping[str, Member], settings_of: Callable[[Run], Settings]) -> dict[str, Placed]:
    found: dict[str, Placed] = {}
    sessions = defaultdict(list)
    for name, member in members.items():
        folder, _, leaf = name.rpartition("/")
        folder = folder or "."
        if name == ".":
            continue
        if "/files" in name and (synced := _SYNCED.match(name)) and synced[1] in members:
            found[name] = Placed(synced[1], f"W&B put it among the files of {synced[1]}.")
        elif leaf.lower() in _TRAINING or leaf.lower() in _EVALUATION:
            if _is_half(member, folder, leaf, members):
                reason = f"It is the `{leaf}` part of {folder}, so its tags begin with `{leaf}/`."
                found[name] = Placed(folder, reason, prefix=f"{leaf}/")
        elif member.is_session and not member.has_curves:
            if folder in members:
                sessions[folder].append(member)
        elif placed := _scalars_line(member, members):
            found[name] = placed
    for folder, children in sessions.items():
        # A script that tries many settings with one writer leaves a folder for each.
        first = len(children) > 1 and settings_of(children[0].run)
        if first is False or all(settings_of(each.run) == first for each in children[1:]):
            reason = f"`add_hparams` wrote it, with the settings of {folder}."
            found |= {each.name: Placed(folder, reason) for each in children}
    return found


def folder_links(placed: Mapping[str, Placed], members: Mapping[str, Member]) -> Iterator[Link]:
    first_in: dict[str, str] = {}
    for name, (folder, reason, _, _) in placed.items():
        yield Link(name, folder if folder in members else first_in.setdefault(folder, name), reason)


def mirror_links(placed: Mapping[str, Placed], members: Mapping[str, Member]) -> Iterator[Link]:
    """W&B links to the event files that it syncs, whose names hold a time, a host and a process."""
    mirrors = {
        file.name: name for name in placed if _SYNCED.match(name) for file in members[name].run.own_files
    }
    for name, member in members.items() if mirrors else ():
        for mirror in {mirrors.get(file.name, name) for file in member.run.files} - {name}:
            yield Link(mirror, name, f"It links to the event files of {name}.")


def is_mirror(member: Member, others: Iterable[Member]) -> bool:
    """Whether it has only W&B's links to the files of one of the others."""
    own = {file.name for file in member.run.own_files} if _SYNCED.match(member.name) else None
    originals = (each for each in others if not _SYNCED.match(each.name))
    return bool(own and any(own <= {file.name for file in each.run.files} for each in originals))


def _is_half(member: Member, folder: str, leaf: str, members: Mapping[str, Member]) -> bool:
    """`train` and `test` may also be two experiments' names. Halves share a tag, or are Keras's."""
    tags = member.run.tags("scalar")
    if member.run.format != "tensorboard":
        return False
    if leaf in ("train", "validation") and any(map(_KERAS_TAG.match, tags)):
        return True
    is_training = leaf.lower() in _TRAINING
    words = _EVALUATION if is_training else _TRAINING
    others = [posixpath.normpath(f"{folder}/{each}") for word in words for each in (word, word.title())]
    if not is_training and folder in members:  # TensorFlow's Estimator trains in the folder above.
        others.append(folder)
    return any(
        {leaf, posixpath.basename(name)} == {"train", "validation"}
        or any(members[name].run.has(tag, "scalar") for tag in tags)
        for name in others
        if name in members
    )


def _scalars_line(member: Member, members: Mapping[str, Member]) -> Placed | None:
    """`add_scalars("Loss", {"train": x})` logs `Loss` in `Loss_train`; tensorboardX in `Loss/train`."""
    keys = member.run.keys
    if len(keys) != 1 or keys[0][1] != "scalar":
        return None
    tag, path = keys[0][0], f"./{member.name}"
    for spelling in f"/{tag.replace('/', '_')}_", f"/{tag}/":
        folder, found, line = path.rpartition(spelling)
        folder = folder.removeprefix("./")
        # With several event files, the folder is shared by jobs, and the lines are theirs.
        if found and folder in members and len(members[folder].run.files) == 1:
            reason = f"`add_scalars` wrote it, for the line `{line}` of `{tag}` in {folder}."
            return Placed(folder, reason, suffix=f"/{line}")
    return None
