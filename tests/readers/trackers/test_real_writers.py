"""Every folder that a real writer left gives the points, settings, names and states that were logged."""

import math

import pytest

from mindview.readers.settings import flatten
from tests.support.trackers import TRUTH, unpack, warnings

# Logged, but no part of the truth: clocks, and the machine's own metrics.
UNLISTED = "time", "time_this_iter_s", "time_total_s"


def find(logs, expected):
    if not expected["where"].endswith(".db"):
        return logs.run(expected["where"])
    field = "id" if "id" in expected else "name"
    [run] = [run for run in logs.runs() if getattr(run.facts, field) == expected[field]]
    assert run.name.startswith(expected["where"] + "/")
    return run


def tree(folder):
    return {path: (path.lstat().st_size, path.lstat().st_mtime_ns) for path in [folder, *folder.rglob("*")]}


@pytest.mark.parametrize("case", TRUTH)
def test_a_writer_s_folder(case, tmp_path, load):
    folder, truth = unpack(case, tmp_path), TRUTH[case]
    for events in folder.rglob("events.out.*"):  # Joining those is tested with trainings.
        events.unlink()
    before = tree(folder)
    logs = load(folder)
    runs = [find(logs, expected) for expected in truth["runs"]]
    assert sorted(run.name for run in runs) == sorted(run.name for run in logs.runs())
    for run, expected in zip(runs, truth["runs"], strict=True):
        tags = {tag for tag in run.tags("scalar") if not tag.startswith("system/")}
        assert tags - set(UNLISTED) == set(expected["scalars"]) - set(UNLISTED)
        for tag, logged in expected["scalars"].items():
            points = run.scalars(tag, all_writes=True)
            assert points.steps.tolist() == [step for step, _ in logged], tag
            values = [math.nan if value is None else float(value) for _, value in logged]
            assert points.values.tolist() == pytest.approx(
                values, rel=expected.get("rtol", 1e-7 * (case == "sb3")), abs=0, nan_ok=True
            )
        facts = run.facts
        assert (facts.name, facts.state or "unknown") == (expected["name"], expected["state"])
        assert facts.parent == expected.get("parent")
        assert facts.details.get("Experiment") == expected.get("experiment")
        exact = {k: v for k, v in expected["hparams"].items() if k not in expected.get("loose_hparams", ())}
        settings = {k: str(v) for k, v in facts.settings.items()} if "mlflow" in case else facts.settings
        assert flatten(exact).items() <= settings.items()
    assert warnings(logs) == []
    assert tree(folder) == before


@pytest.mark.parametrize("links", ["as text", "working", "broken"])
def test_the_links_that_wandb_makes_are_no_runs(links, tmp_path, load):
    folder = unpack("wandb_sync_tensorboard", tmp_path)
    for link in [folder / "wandb/latest-run", *folder.glob("wandb/*/files/runs/exp1/events.*")] * (
        links != "as text"
    ):
        target = link.read_text()
        link.unlink()
        link.symlink_to(target if links == "working" else f"/moved/{link.name}")
    logs = load(folder)
    assert [run.name for run in logs.runs()] == ["runs/exp1", "wandb/offline-run-20261225_121928-6biqhg5m"]
    assert warnings(logs) == []
