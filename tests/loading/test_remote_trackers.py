"""What trackers leave reads the same from S3 as from a disk, but for their databases."""

import pytest

from mindview.queries.sources.console import console
from mindview.queries.summaries.media import image_data
from tests.loading.test_remote import s3, server  # noqa: F401
from tests.support.trackers import curves, framed, history, unpack, warnings

pytestmark = pytest.mark.usefixtures("loopback_only")
CASES = "wandb_old_basic", "hf_checkpoints_only", "dvclive", "swanlab", "ultralytics", "mlflow_old_sqlite"


def summary(logs):
    return {run.name: (curves(logs, run.name), run.facts) for run in logs.runs() if ".db" not in run.name}


def test_trackers_in_a_bucket(s3, load, tmp_path):  # noqa: F811
    for case in CASES:
        unpack(case, tmp_path)
    unpack("mlflow_files", tmp_path / "all").joinpath("mlruns/988965181735586092").rename(tmp_path / "mlruns")
    for path in tmp_path.rglob("*"):
        if path.is_file() and not path.is_relative_to(tmp_path / "all"):
            s3.put(f"logs/{path.relative_to(tmp_path)}", path.read_bytes())
    (tmp_path / "all").rename(tmp_path / ".all")
    remote, local = load(s3.url), load(tmp_path)
    assert (summary(remote), len(summary(remote))) == (summary(local), 9)
    run = "wandb_old_basic/wandb/offline-run-20261225_121029-2erpmvyn"
    assert image_data(remote, run, "sample").body == image_data(local, run, "sample").body
    assert console(remote, run) == console(local, run)
    assert warnings(remote) == [
        "Cannot read mlflow.db: a database must be on a local or mounted disk, so copy it to one."
    ]


def test_a_media_path_cannot_leave_its_run(s3, client):  # noqa: F811
    s3.put("logs/secret.png", b"\x89PNG\r\n\x1a\n")
    s3.put(
        "logs/a/run-a.wandb", framed([history(1, seen={"_type": "image-file", "path": "../../secret.png"})])
    )
    answer = client(s3.url).get("/api/v1/images/data?run=a&tag=seen")
    assert (answer.status_code, "outside" in answer.text) == (400, True)
