"""Give each training a short label: the name that it was given, or else what tells it from the others."""

import functools
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from mindview.analysis.cells import as_text
from mindview.analysis.trainings.settings import differing, is_incidental
from mindview.analysis.trainings.sources import shared_folders
from mindview.readers.settings import Settings
from mindview.readers.trackers.formats import RUN_FOLDER

SHORT_CHARS = 40
TOP_CHARS = 24
MARK_CHARS = 32
MAX_SETTINGS = 3
MAX_TRIED = 200
MAX_VALUE_CHARS = 20

_TIME = r"(20\d\d[-_.]?\d\d[-_.]?\d\d([-_T ]?\d\d[-_:.]?\d\d([-_:.]?\d\d)?)?|1\d{9}(\.\d+)?)"
# Folders that a tool named.
_MACHINE_MADE = re.compile(
    r"\.|runs?|logs?|log_?dir|outputs?|results?|multirun|(lightning|tb|csv|tensorboard)_logs|tensorboards?|tb"
    r"|summar(y|ies)|wandb|mlruns|swanlog|ray_results|work_dirs|vis_data|version_\d+|[0-9a-f]{32}|\d{15,}"
    rf"|\d\d-\d\d-\d\d|{_TIME}|[A-Z][a-z]{{2}}\d\d_\d\d-\d\d-\d\d_[^_]*|(offline-)?{RUN_FOLDER}\w+"
)
_TRACKER_START = re.compile(rf"(.*/)?(offline-)?{RUN_FOLDER}")
_TRAILING_TIME = re.compile(rf"[-_]{{1,2}}{_TIME}$")
_WORD = re.compile(r"[^_ ,]+")


class Naming(NamedTuple):
    """What a training's label is made from."""

    name: str
    given: str | None  # By a tracker, or in the settings.
    overrides: str | None  # Hydra's.
    settings: Settings


def labels_of(namings: Sequence[Naming]) -> dict[str, str]:
    """By name. No two are the same."""
    labels = _from_paths(
        [each.name for each in namings if not each.given and not each.overrides], len(namings)
    )
    labels |= {each.name: given for each in namings if (given := each.given or each.overrides)}
    for tell_apart in _by_settings, _by_folders:
        for group in _alike(namings, labels):
            if len(group) > 1 or not labels[group[0].name]:
                for each, mark in zip(group, tell_apart(group), strict=True):
                    label, stem = labels[each.name], _TRAILING_TIME.sub("", mark)
                    if stem != mark and f"/{label}".endswith(f"/{stem}"):  # It gets its time back.
                        labels[each.name] = label.removesuffix(stem) + mark
                    else:
                        labels[each.name] = f"{label} {mark}".strip()
    for group in _alike(namings, labels):
        labels |= {each.name: each.name for each in group if len(group) > 1}
    return labels


def _alike(namings: Iterable[Naming], labels: dict[str, str]) -> Iterable[list[Naming]]:
    groups = defaultdict(list)
    for each in namings:
        groups[labels[each.name]].append(each)
    return groups.values()


def _from_paths(names: Sequence[str], total: int) -> dict[str, str]:
    """The folders that a person named, less those that all share, and if long less those in the middle."""
    chosen = functools.cache(
        lambda part: "" if _MACHINE_MADE.fullmatch(part) else _TRAILING_TIME.sub("", part)
    )
    paths = [[*filter(None, map(chosen, name.split("/")))] for name in names]
    shared = shared_folders(paths)
    if len(names) == total > 1 and all(len(path) == shared for path in paths):
        return dict.fromkeys(names, "")
    paths = _without_shared_words([path[min(shared, len(path) - 1) :] for path in paths])
    whole = ["/".join(path) for path in paths]
    if all(len(label) <= SHORT_CHARS for label in whole):
        return dict(zip(names, whole, strict=True))
    owners = defaultdict(set)
    for path, label in zip(paths, whole, strict=True):
        for start in range(len(path)):
            owners["/".join(path[start:])].add(label)

    def shortened(path: list[str], label: str) -> str:
        ends = ["/".join(path[start:]) for start in range(len(path))]
        own = [end for end in ends[2:-1] if len(owners[end]) == 1]
        if len(label) <= SHORT_CHARS or not own:
            return label
        top = path[0] if len(path[0]) <= TOP_CHARS else f"{path[0][: TOP_CHARS - 1]}…"
        return f"{top}/…/{own[-1]}"

    return dict(zip(names, map(shortened, paths, whole), strict=True))


def _without_shared_words(paths: list[list[str]]) -> list[list[str]]:
    """Long names in one folder look the same once cut short. Keep the first word, and those that differ."""
    siblings = defaultdict(list)
    for path in paths:
        if path and len(path[-1]) > SHORT_CHARS * 3 // 4:
            siblings[tuple(path[:-1])].append(path)
    for group in siblings.values():
        spellings = [_WORD.findall(path[-1]) or [path[-1]] for path in group]
        common = set(spellings[0]).intersection(*spellings)
        kept = [
            " ".join(
                word
                for number, (word, following) in enumerate(zip(words, [*words[1:], ""], strict=True))
                # In `seed_10`, the word before a number that differs says what it is.
                if not number or word not in common or (following[:1].isdigit() and following not in common)
            )
            for words in spellings
        ]
        if 1 < len(set(kept)) == len({path[-1] for path in group}):
            for path, leaf in zip(group, kept, strict=True):
                path[-1] = leaf
    return paths


def _by_settings(group: Sequence[Naming], room: int = MARK_CHARS, depth: int = MAX_SETTINGS) -> list[str]:
    """The setting that splits the group best, and then the same for each part, while there is room."""
    names = [name for name in differing([each.settings for each in group]) if not is_incidental(name)]
    leaves = Counter(_leaf(name) for name in names)

    def marks_of(name: str) -> list[str]:
        shown = _leaf(name) if leaves[_leaf(name)] == 1 else name
        return [f"{shown}={_short(each.settings[name])}" if name in each.settings else "" for each in group]

    fitting = [marks for marks in map(marks_of, names[:MAX_TRIED]) if max(map(len, marks)) <= room]
    marks = max(fitting, key=lambda each: (len(set(each)), all(each), -max(map(len, each))), default=[""])
    if len(set(marks)) == 1:
        return [""] * len(group)
    found = {each.name: mark for each, mark in zip(group, marks, strict=True)}
    for part in _alike(group, found) if depth > 1 else ():
        if len(part) > 1:
            more = _by_settings(part, room - len(found[part[0].name]), depth - 1)
            found |= {
                each.name: f"{found[each.name]} {mark}".strip() for each, mark in zip(part, more, strict=True)
            }
    return list(found.values())


def _leaf(name: str) -> str:
    return name.replace("/", ".").rpartition(".")[2]


def _short(value: float | str | bool) -> str:
    text = f"{value:.4g}" if isinstance(value, float) else as_text(value)
    return text if len(text) <= MAX_VALUE_CHARS else f"…{text[1 - MAX_VALUE_CHARS :]}"


def _by_folders(group: Sequence[Naming]) -> list[str]:
    paths = [each.name.split("/") for each in group]
    common = set(paths[0]).intersection(*paths)
    own = ("/".join(part for part in path if part not in common) or path[-1] for path in paths)
    return [_TRACKER_START.sub("", mark) for mark in own]
