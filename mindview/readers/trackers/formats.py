"""The trackers' rows of the table of log formats. Known writers come before the user's own logs."""

from typing import Any

from mindview.readers.log_format import LogFormat

RUN_FOLDER = r"run-\d{8}_\d{6}-"  # How W&B and SwanLab begin the name of a run's folder. Its id follows.
_DATABASE = r"\.(db|sqlite3?)$"

# A table may have any name but that of a data set's member, such as `sample_0042.csv`, which is never opened.
_OF_A_LOG = "log|metric|hist|progress|loss|stats|scalar|results"
_OF_A_RUN = f"{_OF_A_LOG}|train|run|exp|seed|fold|trial|net|model|curve|reward|lr"
_MEMBER = r"(?:(?:sample|example|item|data|part|shard|file)[_-]?)?\d+\.\w+$"
_NUMBERED = r"(?:(?:.*[_-])?[\da-f]{8,}|.*\d{3})\.\w+$"  # A member, unless a word says otherwise.
_TABLE = (
    rf"^(?i:(?!{_MEMBER})(?=.*\.(?:[ct]sv|jsonl?|ndjson|log|txt)$)"
    rf"(?:(?=.*(?:{_OF_A_LOG}).*\.)|(?!.*\.(?:json|txt)$)(?:(?=.*(?:{_OF_A_RUN}).*\.)|(?!{_NUMBERED}))))"
)


def _row(name: str, title: str, names: str, reader: str, **more: Any) -> LogFormat:
    return LogFormat(name, title, names, f"mindview.readers.trackers.{reader}", **more)


ROWS = (
    _row(
        "wandb",
        "Weights & Biases",
        r"\.wandb$",
        "wandb:Wandb",
        hidden=".wandb",
        no_links=rf"{RUN_FOLDER}[^/]+/(?:files|logs|tmp)",  # To copies, by absolute paths.
        skip=rf"wandb/latest-run|{RUN_FOLDER}[^/]+/files/(?:media|code)",
    ),
    _row("swanlab", "SwanLab", r"\.swanlab$", "swanlab:SwanLab"),
    _row("swanlab_settings", "SwanLab", r"^config\.yaml$", "swanlab:Settings", role="side", below="/files"),
    _row(
        "mlflow",
        "MLflow",
        "",
        "mlflow_files:MlflowFiles",
        below=r"(?<=/[0-9a-f]{32})(?:/(?:metrics|params|tags)(?:/.+)?)?",
    ),
    _row("mlflow_experiment", "MLflow", r"^meta\.yaml$", "mlflow_files:Experiment", role="inherited"),
    _row(
        "mlflow_database",
        "MLflow",
        _DATABASE,
        "mlflow_database:MlflowDatabase",
        companion="-wal",
        any_name=True,
    ),
    _row("trackio", "Trackio", _DATABASE, "trackio:Trackio", companion="-wal", any_name=True),
    _row(
        "trainer",
        "Hugging Face Trainer",
        r"^trainer_state\.json$",
        "trainer:Trainer",
        below=r"(?:/(?:tmp-)?checkpoint-(?:\d+|best|last|final)|/last-checkpoint)?",
    ),
    _row("lightning", "Lightning", r"^metrics\.csv$", "lightning:Lightning"),
    _row("ultralytics", "Ultralytics", r"^results\.csv$", "ultralytics:Ultralytics"),
    _row("ray", "Ray Tune", r"^(?:result\.json|progress\.csv)$", "ray:RayTune"),
    _row("sb3", "Stable-Baselines3", r"^progress\.(?:csv|json)$", "stable_baselines:StableBaselines"),
    _row("detectron2", "Detectron2", r"^metrics\.json$", "detectron:Detectron"),
    _row("mmengine", "MMEngine", r"^scalars\.json$", "mmengine:MMEngine", below="/vis_data"),
    _row("mmengine_settings", "MMEngine", r"^config\.py$", "mmengine:Config", role="side", below="/vis_data"),
    _row("dvclive", "DVCLive", r"\.tsv$", "dvclive:DVCLive", below=r"/plots/metrics(?:/.+)?"),
    _row("keras", "Keras", _TABLE, "keras:Keras"),
    _row("handwritten", "CSV or JSON Lines", _TABLE, "handwritten:Handwritten", any_name=True),
)
