"""Whatever logs and notes hold stays text, in every view that shows it."""

import math
from urllib.parse import urlencode

from playwright.sync_api import expect

from tests.support import Log, field, values
from tests.support.models import graphdef
from tests.support.writing import LineageLog, landscape, projector, session


def hostile(word):
    """Markup that leaves an attribute and makes an element. It has no slash, so it can name a folder."""
    return f"""{word}"'><img src=x class=injected onerror=alert(1)>"""


def write_logs(folder):
    def tagged(plugin, **fields):
        return values.value(plugin, hostile(plugin or next(iter(fields))), **fields)

    text = f"{hostile('text')} <script>alert(1)</script> [link](javascript:alert(1)) ![i](missing.png)"
    for name, op in (hostile("run"), "Relu"), (hostile("other"), hostile("op")):
        log = Log(folder / name)
        summaries = (
            tagged("", image={"width": 1, "height": 1, "encoded_image_string": values.PNG}),
            tagged("", histo={"min": 0, "max": 1, "num": 1, "bucket_limit": [1], "bucket": [1]}),
            tagged("", audio={"encoded_audio_string": b"RIFF\0\0\0\0WAVE"}),
            tagged("text", tensor=values.tensor(7, [], string_val=[text.encode()])),
            tagged("pr_curves", tensor=values.tensor(2, [6, 2], double_val=[1] * 12)),
            session(**{hostile("hparam"): name}),
        )
        log.write(
            log.scalars([(1, 2), (2, 1), (3, math.nan)], hostile("loss")),
            log.summary(1, *summaries),
            log.event(0, field(4, graphdef((hostile("node"), op), ("end", "Relu")))),
        )
    folder /= hostile("run")
    projector(folder, labels=f"{hostile('label')}\nb\nc\n".encode())
    log, lineage = (
        Log(folder.with_name(hostile("ms")), "mindspore"),
        LineageLog(folder.with_name(hostile("ms"))),
    )
    tensor = values.ms.Value(
        tag=hostile("tensor").encode(), tensor={"dims": [1], "data_type": 11, "float_data": [1]}
    )
    log.write(
        log.summary(1, tensor.SerializeToString(), landscape("landscape_[1]", [0, 1], [0, 1], [1, 2, 3, 4]))
    )
    lineage.write(lineage.training(hostile("optimizer")))


def test_hostile_names_stay_text(serve, page, tmp_path):
    write_logs(tmp_path)
    server = serve(tmp_path, "--window-title", hostile("title"))
    note = {"run": [hostile("run")], "text": hostile("note"), "labels": ["<img class=injected>"]}
    assert page.request.put(f"{server.url}api/v1/notes", data=note).ok
    for name in map(hostile, ("run", "ms")):  # A label would leave out the words that all names share.
        assert page.request.put(f"{server.url}api/v1/trainings/label", data={"run": name, "label": name}).ok
    page.on("dialog", lambda dialog: page.errors.append("A script ran."))
    graphs = {graph["run"]: graph["id"] for graph in server.get("graphs")["graphs"]}
    ours, theirs = graphs[hostile("run")], graphs[hostile("other")]
    page.goto(server.url)
    for state, words in (
        ({"view": "scalars"}, "loss run"),
        ({"view": "runs"}, "run hparam"),
        ({"view": "run", "name": hostile("run")}, "run hparam note"),
        ({"view": "run", "name": hostile("ms")}, "optimizer"),
        ({"view": "findings"}, "run loss"),
        ({"view": "images"}, "image run"),
        ({"view": "audio"}, "audio run"),
        ({"view": "histograms"}, "histo run"),
        ({"view": "tensors"}, "tensor ms"),
        ({"view": "text"}, "text run"),
        ({"view": "pr-curves"}, "pr_curves"),
        ({"view": "landscapes"}, "ms"),
        ({"view": "embeddings", "point": 0}, "label"),
        ({"view": "graphs", "graph": theirs, "node": hostile("node")}, "node op"),
        ({"view": "graph-diff", "before": ours, "after": theirs}, "node"),
    ):
        move = "url => { history.pushState(null, '', url); dispatchEvent(new PopStateEvent('popstate')) }"
        page.evaluate(move, f"?{urlencode(state)}")
        for word in words.split():
            expect(page.locator("body"), state["view"]).to_contain_text(hostile(word))
        expect(page.locator(".injected, #root script, [href^='javascript:']")).to_have_count(0)
    assert hostile("title") in page.title()
