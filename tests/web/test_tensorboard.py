"""TensorBoard's data routes, compared with a real TensorBoard on the same logs."""

import json
import operator
import os
import re
import signal
import subprocess
import urllib.error
import urllib.request
from pathlib import Path
from urllib.parse import urlencode

import numpy as np
import pytest

from mindview.web.tensorboard.markup import to_html
from mindview.web.tensorboard.routes import KINDS, ROUTES
from tests.conftest import COMMAND, DIRECT
from tests.support import SAMPLES, Log, curve, wait_for

LOGS = SAMPLES / "tensorboard"
# TensorBoard ignores the restart in this run, so it keeps the stale end of tags that were not logged again.
STALE = {("torch/resumed", "debug/first_attempt_only"), ("torch/resumed", "log/text_summary")}


@pytest.fixture(scope="module")
def tensorboard(tmp_path_factory):
    """`tensorboard(route, **query)` gives a status and a body. It is told to keep all that MindView keeps."""
    flags = "--port 0 --host 127.0.0.1 --samples_per_plugin scalars=99999,images=999,text=999"
    with subprocess.Popen(
        [Path(COMMAND).with_name("tensorboard"), "--logdir", LOGS, *flags.split()],
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        env=os.environ | {"TMPDIR": str(tmp_path_factory.mktemp("tensorboard"))},
    ) as process:
        try:
            url = next(found[1] for line in process.stderr if (found := re.search(r" at (http://\S+)", line)))

            def ask(route, form=None, **query):
                address = f"{url}data/{route}{f'?{urlencode(query)}' if query else ''}"
                try:
                    reply = DIRECT.open(address, form and urlencode(form, doseq=True).encode())
                except urllib.error.HTTPError as error:
                    reply = error
                with reply:
                    return reply.status, reply.read()

            yield ask
        finally:
            os.killpg(process.pid, signal.SIGKILL)


@pytest.fixture
def mindview(client):
    http = client(LOGS)

    def ask(route, form=None, **query):
        address = f"/data/{route}{f'?{urlencode(query)}' if query else ''}"
        reply = http.open(address, method="POST" if form else "GET", data=form)
        return reply.status_code, reply.data

    return ask


@pytest.fixture
def both(tensorboard, mindview):
    """`both(route, **query)` gives TensorBoard's JSON and MindView's."""

    def both(*route, **query):
        return [json.loads(ask(*route, **query)[1]) for ask in (tensorboard, mindview)]

    # TensorBoard loads in the background, and publishes a small run whole.
    wait_for(lambda: all(operator.eq(*map(set, both(f"plugin/{plugin}/tags"))) for plugin in KINDS))
    return both


def series_of(both, plugin):
    theirs, ours = both(f"plugin/{plugin}/tags")
    if plugin == "text":
        assert {run: sorted(tags) for run, tags in ours.items()} == {r: sorted(t) for r, t in theirs.items()}
    elif plugin == "scalars":  # TensorBoard leaves out the scalars that are not float32.
        assert {run: {tag: ours[run][tag] for tag in tags} for run, tags in theirs.items()} == theirs
    else:
        assert ours == theirs
    found = [
        {"run": run, "tag": tag} for run, tags in theirs.items() for tag in tags if (run, tag) not in STALE
    ]
    assert len(found) > 3
    return found


def test_runs_and_environment(both):
    theirs, ours = both("runs")
    assert sorted(ours) == sorted(theirs)
    theirs, ours = both("environment")
    assert ours == {key: value for key, value in theirs.items() if key != "debug"} | {
        "version": ours["version"]
    }
    theirs, ours = both("logdir")
    assert ours == theirs
    theirs, ours = both("plugins_listing")
    assert all(ours[plugin]["enabled"] == theirs[plugin]["enabled"] for plugin in KINDS)


def test_scalars_as_json_and_csv(both, tensorboard, mindview):
    for series in series_of(both, "scalars"):
        theirs, ours = both("plugin/scalars/scalars", **series)
        assert ours == theirs, series
        as_csv = series | {"format": "csv"}
        assert mindview("plugin/scalars/scalars", **as_csv) == tensorboard("plugin/scalars/scalars", **as_csv)
    form = {"tag": "train/loss", "runs": [*both("runs")[0], "missing"]}
    theirs, ours = both("plugin/scalars/scalars_multirun", form)
    assert ours == theirs != {}


def test_images(both, tensorboard, mindview):
    for series in series_of(both, "images"):
        for sample in (0, 1):
            for pair in zip(*both("plugin/images/images", **series, sample=sample), strict=True):
                theirs, ours = (f"plugin/images/individualImage?{image.pop('query')}" for image in pair)
                assert pair[0] == pair[1]
                assert mindview(ours) == tensorboard(theirs)


def test_histograms(both):
    def filled(buckets):
        """TensorBoard's two readers disagree on the empty buckets at either end, and on the outer edges."""
        rows = np.array([bucket for bucket in buckets if bucket[2]]).reshape(-1, 3)
        return np.r_[rows[:, 2], rows[1:, 0], rows[:-1, 1]]

    for series in series_of(both, "histograms"):
        for theirs, ours in zip(*both("plugin/histograms/histograms", **series), strict=True):
            assert ours[:2] == theirs[:2]
            np.testing.assert_allclose(filled(ours[2]), filled(theirs[2]), rtol=1e-6)


@pytest.mark.parametrize("markdown", ["true", "false"])
def test_text(both, markdown):
    for series in series_of(both, "text"):
        for theirs, ours in zip(*both("plugin/text/text", **series, markdown=markdown), strict=True):
            # TensorBoard lets some logged HTML through, where MindView shows all of it as text.
            theirs["text"] = theirs["text"].replace('<img src="x">', "IMAGE")
            ours["text"] = re.sub("&lt;img src=x .*?&gt;", "IMAGE", ours["text"])
            assert ours == theirs, series


def test_bad_requests_get_the_same_statuses(both, tensorboard, mindview):
    for route in ROUTES:
        for query in ({}, {"run": "missing", "tag": "x"}, {"run": "torch/cnn", "tag": "missing"}):
            if query or route.endswith("/scalars"):
                assert mindview(route, **query)[0] == tensorboard(route, **query)[0], (route, query)


def test_odd_parameters_get_no_server_error(client):
    http = client(SAMPLES / "mindspore")
    series = {"run": "operators", "tag": "input"}
    assert http.get("/data/plugin/images/images", query_string=series).json
    for route in ROUTES:
        for odd in ("", "-1", "1", "9" * 30, "x\0"):
            query = series | dict.fromkeys(("sample", "step", "index", "format"), odd)
            for method in ("GET", "POST", "PUT"):
                assert http.open(f"/data/{route}", method=method, query_string=query).status_code < 500


def test_a_route_that_mindview_lacks_points_to_the_docs(mindview):
    status, body = mindview("plugin/pr_curves/tags")
    assert (status, b"docs/switching.md" in body) == (404, True)


def test_every_point_of_a_growing_run_is_served(tmp_path, client):
    log = Log(tmp_path).write(curve(1, 1200))
    http = client(tmp_path)
    log.append(curve(1201, 1300))
    http.logs.refresh()
    points = http.get("/data/plugin/scalars/scalars?run=.&tag=loss").json
    assert [(step, value) for _, step, value in points] == curve(1, 1300)


def test_markdown_cannot_bring_a_script():
    html = to_html('[a](javascript:alert(1)) <b onclick="x"> [b](http://h/ "t&quot; onclick=&quot;x")')
    assert re.findall("<[^>]*>", html) == [
        "<p>",
        '<a href="http://h/" title="t&quot; onclick=&quot;x">',
        "</a>",
        "</p>",
    ]
