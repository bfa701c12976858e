"""Measure the precision and recall of findings on public logs, which FOLDER holds as OWNER+REPOSITORY/."""

import json
import tempfile
from pathlib import Path

import click

from mindview.queries.findings.events import events_of
from mindview.queries.findings.findings import findings_now
from mindview.queries.folder import Logs
from mindview.queries.runs.trainings import by_training

LABELS = Path(__file__).with_name("public_labels.json")  # Model-labelled, from plots of the curves.


@click.command(help=__doc__)
@click.argument("folder", type=Path)
@click.option("--labels", "path", type=Path, default=LABELS, help="Each run's faults, by its name.")
def main(folder: Path, path: Path) -> None:
    labels = json.loads(path.read_text())
    with tempfile.TemporaryDirectory(prefix="mindview-") as index, Logs.read(folder, index) as logs:
        view = by_training(logs)
        faults = {
            (view.training(run).name, fault["kind"])
            for run, label in labels.items()
            for fault in label.get("findings", ())
        }
        trainings = len(view.trainings(labels))
        events = [event.first for event in events_of(findings_now(view, list(labels)).findings)]
    false = [each for each in events if (each.run, each.kind) not in faults]
    missed = faults - {(each.run, each.kind) for each in events}
    for each in false:
        print(f"False alarm in {each.run}: {each.message}")
    for run, kind in sorted(missed):
        print(f"Missed in {run}: {kind}")
    print(f"{trainings} trainings. Precision: {len(events) - len(false)} of {len(events)}.", end=" ")
    print(f"Recall: {len(faults) - len(missed)} of {len(faults)}.")


if __name__ == "__main__":
    main()
