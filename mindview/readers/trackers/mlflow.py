"""What MLflow's two stores have in common."""

import contextlib
from collections.abc import Mapping

from mindview.readers.records import Facts
from mindview.readers.settings import Setting
from mindview.readers.trackers.facts import updated

# A run that dies stays RUNNING, so that status says nothing.
_STATES = {"FINISHED": "finished", "FAILED": "failed", "KILLED": "failed"}
_DETAILS = {
    "mlflow.note.content": "Notes",
    "mlflow.source.name": "Command",
    "mlflow.source.git.commit": "Commit",
}


def seconds(milliseconds: object) -> float:
    return milliseconds / 1000 if type(milliseconds) is int and abs(milliseconds) < 1 << 63 else 0.0


def run_facts(id: str, name: object, status: object, start_milliseconds: object) -> Facts:
    details, started = {"Status": str(status or "")}, seconds(start_milliseconds)
    return updated(
        Facts(), details, id=id, name=str(name or ""), state=_STATES.get(str(status)), started=started
    )


def with_tags(facts: Facts, tags: Mapping[str, str]) -> Facts:
    details = {_DETAILS.get(key, key): tags[key] for key in tags if key in _DETAILS or key[:7] != "mlflow."}
    return updated(facts, details, name=tags.get("mlflow.runName"), parent=tags.get("mlflow.parentRunId"))


def parameter(logged: str) -> Setting:
    """MLflow keeps only the text. It is taken for a number where Python prints that number so: not `007`."""
    for kind in (int, float):
        with contextlib.suppress(ValueError):
            if repr(value := kind(logged)) == logged and abs(value) < 1 << 63:
                return value
    return {"True": True, "False": False}.get(logged, logged)
