"""The demo, as a new user meets it."""

import os
import signal

import numpy as np
import pytest

from mindview.demo import shapes
from mindview.demo.network import Network
from tests.conftest import Server
from tests.support import wait_for


def test_the_demo_has_every_kind_at_once_grows_and_leaves_nothing(tmp_path):
    demo = Server("demo", "--port", 0, env={**os.environ, "TMPDIR": str(tmp_path)})
    try:
        runs = {run["name"]: run for run in demo.loaded().get("runs")["runs"]}
        assert {run["format"] for run in runs.values()} == {"tensorboard", "mindspore"}
        assert all(run["hparams"]["optimizer"] and run["metrics"]["val/accuracy"] for run in runs.values())
        assert [run["hparams"]["seed"] for name, run in runs.items() if name.startswith("adam/")] == [1, 2, 3]
        assert {kind for run in runs.values() for kind in run["kinds"]} >= {"scalar", "graph"}
        for route, run, tag in [
            ("images", "adam/seed_1", "predictions"),
            ("images", "adam_wide", "first_layer"),
            ("histograms", "adam/seed_1", "weights/output"),
            ("histograms", "endless_warmup", "weights/output"),
            ("tensors", "adam_wide", "confusion_matrix"),
            ("text", "sgd_shallow", "report"),
            ("pr-curves", "sgd_shallow", "ring"),
        ]:
            assert len(demo.get(route, run=run, tag=tag)["items"]) > 5

        assert demo.get("tensors/first-nonfinite", run="endless_warmup", tag="first_layer")["step"]
        findings = demo.get("findings")["findings"]
        assert {finding["run"] for finding in findings} == {"endless_warmup"}
        assert "non_finite" in {finding["kind"] for finding in findings}
        for series in demo.get("scalars", tag="val/loss")["series"]:
            assert series["run"] == "endless_warmup" or series["values"][-1] < series["values"][0] / 2

        profiles = demo.get("profile/list")["profiles"]
        assert [profile["training"] for profile in profiles] == ["adam/seed_1", "adam_wide"]
        traced = demo.get("profile", profile="adam_wide")["profiles"][0]
        counts = {row["name"]: row["count"] for row in traced["operators"]}
        assert (len(traced["steps"]), counts["linear"], counts["adam_update"]) == (20, 60, 20)
        assert traced["whole"]["loading_us"] > 0

        status = demo.get("status")
        assert status["warnings"] == []
        wait_for(lambda: demo.get("status")["points"] > status["points"])
    finally:
        exit_status = demo.stop(signal.SIGINT)
    assert exit_status == 0
    assert list(tmp_path.iterdir()) == []


def test_the_gradient_is_that_of_the_loss():
    random = np.random.default_rng(0)
    network, examples = Network((8, 8), random), shapes.draw(32, random)
    before, step = network.backward(examples).loss, 1e-3
    network.parameters -= step * network.gradient
    fall = before - network.forward(examples).loss
    assert fall == pytest.approx(step * network.gradient @ network.gradient, rel=0.05)
