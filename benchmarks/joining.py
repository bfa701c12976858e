"""Time the joining of 5,000 runs, and the first lists of them, against the first open of their folder."""

import math
import statistics
import tempfile
from functools import partial
from pathlib import Path

import click

from benchmarks.corpus import EPOCH, corpus
from benchmarks.harness import mindview, report, require, seconds
from mindview.demo.writers import TensorBoardWriter
from mindview.logs.folder import Logs
from mindview.queries.runs.trainings import by_training

RUNS = 5_000
TAGS = "loss", "accuracy", "val_loss", "val_accuracy", "lr"


def write(folder: Path, first_step: int, **hparams: float) -> TensorBoardWriter:
    writer = TensorBoardWriter(folder, EPOCH + first_step)
    if hparams:
        writer.hparams(hparams)
    for step in range(first_step, first_step + 100):
        log(writer, step)
    writer.flush()
    return writer


def log(writer: TensorBoardWriter, step: int) -> None:
    for tag in TAGS:
        writer.scalar(tag, math.exp(-step / 100))
    writer.end_step(step, EPOCH + step)


def write_sweep(folder: Path) -> TensorBoardWriter:
    """In each ten runs: six trainings alone, one in `train` and `validation`, and one that resumes."""
    for number in range(0, RUNS, 10):
        for half in "train", "validation":
            write(folder / f"fit_{number}" / half, 0)
        for trial in range(7):
            write(folder / f"version_{number + trial}", 0, lr=1 / (1 + number + trial), seed=trial)
        growing = write(folder / f"version_{number + 7}", 90, lr=1 / (1 + number), seed=0)
    return growing


def first_requests(logdir: Path, run: str, trainings: int) -> dict[str, float]:
    """Each list is the first request to a server of its own, so neither gains from the other."""
    times = {}
    with tempfile.TemporaryDirectory() as workspace, mindview(logdir, Path(workspace)) as server:
        times["open"] = server.loaded()
        times["runs"] = seconds(partial(server.fetch, "/api/v1/runs"))
        # Any list reads the settings, with or without joining. `/trainings` counts both together.
        times["join"] = seconds(partial(server.fetch, "/api/v1/tags", run=run, by="training"))
    with tempfile.TemporaryDirectory() as workspace, mindview(logdir, Path(workspace)) as server:
        server.loaded()
        times["trainings"] = seconds(partial(server.fetch, "/api/v1/trainings"))
        require(len(server.api("trainings")["trainings"]) == trainings, "The runs were joined wrongly.")
    return times


@click.command(help=__doc__)
@click.option("--logs", "kept", type=Path, help="Keep the generated logs here, for the next run.")
@click.option("--repeats", default=3, show_default=True)
def main(kept: Path | None, repeats: int) -> None:
    with tempfile.TemporaryDirectory(prefix="mindview-") as scratch, report() as table:
        sweep = Path(scratch, "sweep")
        growing = write_sweep(sweep)
        for name, logdir, run, trainings in (
            ("`many`", corpus(kept or Path(scratch), "many").folder, "run_0000", RUNS),
            ("a sweep with resumes", sweep, "version_0", RUNS * 8 // 10),
        ):
            turns = [first_requests(logdir, run, trainings) for _ in range(repeats)]
            times = {key: statistics.median(turn[key] for turn in turns) for key in turns[0]}
            table.within(
                f"Joining {name}, its settings read, against first open", times["join"], times["open"], 0.25
            )
            table.within(f"First `/runs` of {name}, likewise", times["runs"], times["open"], 1)
            table.within(f"First `/trainings` of {name}, likewise", times["trainings"], times["open"], 1)
        with Logs.read(sweep, Path(scratch, "workspace")) as logs:
            first, again = seconds(partial(by_training, logs)), []
            for step in range(190, 195):
                log(growing, step)
                growing.flush()
                logs.refresh()
                again.append(seconds(partial(by_training, logs)))
            require(by_training(logs).training(f"version_{RUNS - 3}").last_step == 194, "An append was lost.")
        table.within("Joining after an append, against the first time", statistics.median(again), first, 0.1)


if __name__ == "__main__":
    main()
