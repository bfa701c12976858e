"""The table of log formats, and what the field numbers of event files mean."""

import re
from typing import NamedTuple

from mindview.readers.graph_formats import GRAPH_FILES
from mindview.readers.log_format import LogFormat
from mindview.readers.trackers import formats as trackers

# A file is of the first format whose pattern fits its name, and whose reader recognises its content.
_ROWS = (
    LogFormat("tensorboard", "TensorBoard", r"tfevents", "mindview.readers.events:Events"),
    LogFormat("lineage", "MindSpore lineage", r"summary\.\d+.*_lineage$", "mindview.readers.events:Events"),
    LogFormat("mindspore", "MindSpore", r"summary\.\d+", "mindview.readers.events:Events"),
    LogFormat(
        "projector", "Embedding projector", r"^projector_config\.pbtxt$", role="file", kind="embedding"
    ),
    LogFormat(
        "trace",
        "Profiler trace",
        r"\.json(\.gz)?$",
        "mindview.readers.traces:Traces",
        role="apart",
        any_name=True,
    ),
    *trackers.ROWS,
    *(
        LogFormat(
            name,
            "Hydra",
            rf"^{file}\.yaml$",
            f"mindview.readers.settings_files:{reader}",
            role="inherited",
            below=r"/\.hydra",
            hidden=".hydra",
        )
        for name, file, reader in (
            ("hydra", "config", "SettingsFile"),
            ("hydra_overrides", "overrides", "HydraOverrides"),
        )
    ),
    LogFormat(
        "settings",
        "Settings",
        r"^(hparams|args|opt|hyp|params|config)\.(ya?ml|json)$",
        "mindview.readers.settings_files:SettingsFile",
        role="side",
    ),
    LogFormat(
        "graph",
        "Model graph",
        GRAPH_FILES,
        "mindview.readers.graph_files:GraphFiles",
        role="file",
        kind="graph",
        any_name=True,
    ),
)
FORMATS = {row.name: row for row in _ROWS}
PASSED_OVER = re.compile(
    r"\.|(fingerprint|keras_metadata)\.pb$|.*\.(profile-empty|(xplane|\w+_stats|overview_page)\.pb)$",
    re.DOTALL,
).match


class Dialect(NamedTuple):
    """All that the scanners need to know of a log format. Kinds are indexed by field number."""

    tensorboard: bool  # Has plugins and SessionLog.
    value_kinds: tuple[bytes, ...]
    event_kinds: tuple[bytes, ...]
    plugins: tuple[tuple[bytes, bytes], ...] = ()  # Plugin name to kind; any other plugin keeps its name.


def _by_number(kinds: dict[int, bytes]) -> tuple[bytes, ...]:
    return tuple(kinds.get(number, b"") for number in range(16))


DIALECTS = {
    "tensorboard": Dialect(
        tensorboard=True,
        value_kinds=_by_number({2: b"scalar", 4: b"image", 5: b"histogram", 6: b"audio"}),
        event_kinds=_by_number({4: b"graph", 6: b"log_message", 8: b"step_statistics", 9: b"meta_graph"}),
        plugins=(
            (b"scalars", b"scalar"),
            (b"images", b"image"),
            (b"histograms", b"histogram"),
            (b"pr_curves", b"pr_curve"),
            (b"custom_scalars", b"layout"),
            (b"graph_keras_model", b"keras_model"),
            (b"graph_run_metadata_graph", b"run_metadata"),
            (b"graph_run_metadata", b"run_metadata"),
        ),
    ),
    "mindspore": Dialect(
        tensorboard=False,
        value_kinds=_by_number({3: b"scalar", 4: b"image", 8: b"tensor", 9: b"histogram", 10: b"landscape"}),
        event_kinds=_by_number({4: b"graph", 6: b"explanation"}),
    ),
    "lineage": Dialect(
        tensorboard=False,
        value_kinds=_by_number({}),
        event_kinds=_by_number(
            {6: b"train_lineage", 7: b"evaluation_lineage", 9: b"dataset_graph", 10: b"custom_lineage"}
        ),
    ),
}

GRAPH_KINDS = frozenset({"graph", "meta_graph", "keras_model", "run_metadata"})
LINEAGE_KINDS = frozenset({"train_lineage", "evaluation_lineage", "dataset_graph", "custom_lineage"})
UNREAD_EVENT_KINDS = frozenset({"log_message", "step_statistics", "explanation"})
# These describe the run and not a step of it, so a step that goes back replaces none of them.
STEPLESS_KINDS = (
    GRAPH_KINDS | LINEAGE_KINDS | UNREAD_EVENT_KINDS | {"hparams", "layout", "landscape", "console"}
)
# Any other kind is listed by name, and has no view.
KNOWN_KINDS = (STEPLESS_KINDS - UNREAD_EVENT_KINDS).union(
    ("scalar", "image", "audio", "histogram", "tensor", "text", "pr_curve", "embedding", "table")
)

HPARAMS_END = (b"_hparams_/session_end_info", b"hparams")

_TIMESTAMP = re.compile(r"(?:tfevents|summary)\.([0-9]+)")
_DIGITS = re.compile(r"([0-9]{1,30})")


def format_of(name: str) -> str | None:
    """The format that a file's name alone suggests."""
    fitting = (row.name for row in FORMATS.values() if row.fits(name) and not row.below)
    return None if PASSED_OVER(name) else next(fitting, None)


def natural_key(name: str) -> list[str | int]:
    """Sort `run2` before `run10`."""
    parts: list[str | int] = _DIGITS.split(name)
    parts[1::2] = map(int, parts[1::2])
    return parts


def time_in(name: str) -> int:
    """When a log file was begun, or 0 if its name does not say."""
    return int(timestamp[1]) if (timestamp := _TIMESTAMP.search(name)) else 0


def file_order(name: str) -> tuple[int, list[str | int], str]:
    """The order in which a run's files were written."""
    return time_in(name), natural_key(name), name
