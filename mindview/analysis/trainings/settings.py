"""Compare the settings of trainings, and tell which of them can shape a result."""

import functools
import re
from collections.abc import Iterable, Mapping, Sequence

from mindview.analysis.cells import Cell, as_text
from mindview.readers.settings import Settings

# Where a job ran and wrote. Two jobs differ in these however alike their trainings are.
_INCIDENTAL = re.compile(
    r"(^|[._/-])((log(ging)?|out(put)?|save|work|run|results?|root|exp|cache|tb|tensorboard)_?(dir|path|folder)"
    r"|(run|exp|experiment|job|wandb)_(name|id)|hub_model_id|timestamp|date|host(name)?|port|pid|local_rank"
    r"|resume(_\w+)?|(ckpt|checkpoint)(_path|_dir|_file)?|transformers_version)$|^name$",
    re.IGNORECASE,
)
_STEPS = (
    *("max_steps", "max_train_steps", "num_train_steps", "num_training_steps", "total_steps", "train_steps"),
    *("max_iter", "max_iters", "total_timesteps"),
)
_EPOCHS = "max_epochs", "num_train_epochs", "num_epochs", "epochs"
# These change when a model is loaded from its own checkpoint.
_OF_A_CHECKPOINT = (
    "name_or_path",
    "model.architectures[0]",
    "model.dtype",
    "model.torch_dtype",
    "ignore_data_skip",
)
_CHANGED_BY_A_RESUME = _STEPS + _EPOCHS + _OF_A_CHECKPOINT
# Settings of the whole training stand at the top, or in one of these groups. An environment's are elsewhere.
_TRAINER_GROUPS = "", "trainer.", "train.", "training.", "args.", "solver.", "trainer/", "training/"
PLANNED_STEPS = [group + name for name in _STEPS for group in _TRAINER_GROUPS]
PLANNED_EPOCHS = [group + name for name in _EPOCHS for group in _TRAINER_GROUPS]
PLANNED = frozenset(PLANNED_STEPS + PLANNED_EPOCHS)


@functools.lru_cache(maxsize=1 << 12)
def is_incidental(name: str) -> bool:
    return bool(_INCIDENTAL.search(name))


def differ(cells: Iterable[Cell]) -> bool:
    # As text, so that NaN equals NaN.
    return len({cell if cell is None else as_text(cell) for cell in set(cells)}) > 1


def differing(settings: Sequence[Mapping[str, Cell]]) -> list[str]:
    """The names whose values are not all the same. One that some lack differs too."""
    names = dict.fromkeys(name for each in settings for name in each)
    return [name for name in names if differ(each.get(name) for each in settings)]


def telling(settings: Sequence[Settings]) -> list[str]:
    """Those that a table opens on. That one framework lacks the names of another says little."""
    names = [name for name in differing(settings) if not is_incidental(name)]
    return [name for name in names if differ(each[name] for each in settings if name in each)] or names


def lasting(settings: Settings) -> frozenset[tuple[str, str]]:
    """What a resume leaves as it was. It may write elsewhere, and train for longer."""
    return frozenset([(name, as_text(settings[name])) for name in _lasting_names(tuple(settings))])


@functools.lru_cache(maxsize=16)
def _lasting_names(names: tuple[str, ...]) -> list[str]:
    return [name for name in names if not is_incidental(name) and not name.endswith(_CHANGED_BY_A_RESUME)]


def planned(settings: Settings, names: Sequence[str]) -> tuple[str, float] | None:
    """The first of these settings that holds a length, and that length."""
    for name in filter(settings.__contains__, names):
        value = settings[name]
        length = int(value) if isinstance(value, str) and re.fullmatch("[0-9]{1,18}", value) else value
        if isinstance(length, int | float) and not isinstance(length, bool) and 0 < length < 2**63:
            return name, length
    return None


def merged(logged: Settings, saved: Settings, *, dotted: bool) -> Settings:
    """Add a settings file to what the log holds. Lightning writes both, and in the log nests with slashes.

    `dotted` takes the file's spelling of a setting that both hold, and otherwise the log's stays.
    """
    if not logged or not saved:
        return logged or saved
    twins = {name.replace("/", "."): name for name in logged}
    extra = {name: value for name, value in saved.items() if name.partition("[")[0] not in twins}
    if not dotted:
        return logged | {name: value for name, value in extra.items() if name not in logged}
    own = {twin if twin in saved else name: saved.get(twin, logged[name]) for twin, name in twins.items()}
    return own | extra
