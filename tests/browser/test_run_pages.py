"""The run page, the landscapes and the embeddings in a browser, on the samples and on logs that grow."""

import re
import shutil

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.conftest import Server
from tests.support import SAMPLES, Log, field
from tests.support.writing import LineageLog, landscape, plugin_value, projector

DRAWN = "figure[aria-busy=false] canvas"
# The share of the canvas that is neither grey, white nor black.
COLOURED = """canvas => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    let count = 0;
    for (let at = 0; at < data.length; at += 4) {
        const channels = data.subarray(at, at + 3);
        count += Math.max(...channels) - Math.min(...channels) > 40;
    }
    return count / (data.length / 4);
}"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    logdir, workspace = tmp_path_factory.mktemp("logs"), tmp_path_factory.mktemp("workspace")
    for run in "mindspore/landscape", "tensorboard/torch/cnn", "tensorboard/tf2/custom_loop":
        shutil.copytree(SAMPLES / run, logdir / run.rpartition("/")[2])
    server = Server(logdir, "--port", 0, "--reload-interval", 0.1, "--workspace", workspace).loaded()
    server.logdir = logdir
    yield server
    server.stop()


def card(page, name):
    return page.get_by_role("region", name=name, exact=True)


def test_a_runs_page_leads_to_its_data(page, site):
    page.goto(f"{site.url}?view=run&name=landscape")
    expect(card(page, "Hyperparameters")).to_contain_text("learning_rate0.05")
    expect(card(page, "Metrics")).to_contain_text("Accuracy0.776042")
    expect(card(page, "Lineage")).to_contain_text("NetworkLeNet")
    expect(card(page, "Files").locator("tbody tr")).to_have_count(4)
    expect(card(page, "Data pipeline")).to_contain_text("MnistDataset")
    card(page, "Landscapes").get_by_role("link", name="landscape_[5, 8]").click()
    expect(page.locator(DRAWN)).to_have_count(1)
    expect(page.get_by_role("heading", name="Epochs 5–8")).to_be_visible()


def test_a_runs_page_follows_the_job_and_names_what_it_cannot_show(page, site):
    lineage, log = LineageLog(site.logdir / "live"), Log(site.logdir / "live")
    lineage.write(lineage.custom("note", "<b>text</b>"))
    page.goto(f"{site.url}?view=run&name=live")
    expect(card(page, "Hyperparameters")).to_contain_text("<b>text</b>")
    expect(card(page, "Lineage")).to_contain_text("No training record yet")
    lineage.append(lineage.training("SGD"), lineage.evaluation("{oops"))
    log.write(log.summary(1, plugin_value("cloud", "mesh") + field(8, b"\x08\x01")))
    expect(card(page, "Hyperparameters")).to_contain_text("optimizerSGD")
    expect(card(page, "Warnings")).to_contain_text("evaluation lineage")
    expect(card(page, "mesh")).to_contain_text("cloud")
    page.get_by_role("button", name="Data with no view").click()
    expect(page.get_by_role("banner").get_by_role("heading", name="mesh")).to_be_visible()
    page.errors[:] = [error for error in page.errors if "404" not in error]  # Before the run was found.


def test_landscapes_in_every_picture(page, site):
    scripts = []
    page.on("request", lambda request: scripts.append(request.url))
    page.goto(f"{site.url}?view=landscapes&run=landscape")
    expect(page.locator(DRAWN)).to_have_count(3)
    page.get_by_label("Interval").select_option("Epochs 1–4")
    canvas = page.locator(DRAWN)
    expect(canvas).to_have_count(1)
    expect(page.get_by_text("Convergence point: loss 0.8007")).to_be_visible()
    contours = canvas.evaluate("canvas => canvas.toDataURL()")
    assert canvas.evaluate(COLOURED) > 0.5
    page.get_by_role("button", name="Heat map").click()
    assert canvas.evaluate("canvas => canvas.toDataURL()") != contours
    canvas.hover(position={"x": 50, "y": 12})
    losses = site.get("landscapes/surface", run="landscape", tag="landscape_[1, 4]")["z"]
    expect(page.get_by_role("tooltip")).to_contain_text(f"Loss{losses[-1][0]:.5g}")

    assert not any("Surface3D" in url for url in scripts)
    page.get_by_role("button", name="3D").click()
    surface = page.locator(f"{DRAWN}[tabindex]")
    assert 0.08 < surface.evaluate(COLOURED) < 0.5
    assert any("Surface3D" in url for url in scripts)
    surface.press("ArrowLeft")
    expect(page).to_have_url(re.compile("camera=20.4,"))


def test_without_webgl_3d_says_so_and_shows_contours(page, site):
    page.add_init_script("""
        const get = HTMLCanvasElement.prototype.getContext;
        HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
            return kind.includes("webgl") ? null : get.call(this, kind, ...rest);
        };""")
    log = Log(site.logdir / "holes", "mindspore")
    log.write(log.summary(0, landscape("landscape_[1]", [0, 1, 2], [0, 1], [1, 2, 3, 4, 5, np.nan])))
    page.goto(f"{site.url}?view=landscapes&mode=3d&run=holes")
    expect(page.get_by_text("3D needs WebGL")).to_be_visible()
    expect(page.get_by_text("1 loss not finite")).to_be_visible()
    assert page.locator(DRAWN).evaluate(COLOURED) > 0.2
    page.goto(f"{site.url}?view=embeddings&mode=3d&of=cnn")
    assert page.locator(DRAWN).evaluate(COLOURED) > 0.001


def test_embeddings_by_colour_search_and_neighbours(page, site):
    page.goto(f"{site.url}?view=embeddings&of=cnn")
    expect(page.get_by_text("60 vectors of 6 dimensions")).to_be_visible()
    expect(page.get_by_role("list", name="Colours")).to_contain_text("column21row22")
    page.get_by_label("Search labels").fill("^col")
    expect(page.get_by_text("21 matches")).to_be_visible()
    page.get_by_role("list", name="Matches").get_by_role("button", name=re.compile(r"#7$")).click()
    page.get_by_role("button", name="Euclidean").click()
    expect(page).to_have_url(re.compile("metric=euclidean"))
    page.reload()
    near = site.get("embeddings/neighbours", run="cnn", name="features:00300", index=7, metric="euclidean")
    listed = page.get_by_role("list", name="Nearest neighbours").locator("small")
    expect(listed).to_have_text([f"#{index}" for index in near["indices"]])
    page.get_by_label("Run", exact=True).select_option("custom_loop")
    expect(page.get_by_text("TensorFlow checkpoint, which MindView cannot read")).to_be_visible()


def test_a_new_embedding_appears_and_its_points_can_be_picked(page, site):
    run = site.logdir / "words"
    projector(run, np.random.default_rng(0).normal(size=(12_000, 3)), name="many")
    page.goto(f"{site.url}?view=embeddings&run=words")
    assert page.locator(DRAWN).evaluate(COLOURED) > 0.02
    projector(run, b"-1\t0\n0\t0\n1\t0\nnan\t0\n", b"left\n<unk>\nright\nbroken\n")
    page.get_by_label("Embedding", exact=True).select_option("words")
    expect(page.get_by_text("Not drawn: 1 vector")).to_be_visible()
    page.locator(DRAWN).hover()
    expect(page.get_by_role("tooltip")).to_contain_text("<unk>")
    page.locator(DRAWN).click()
    expect(page).to_have_url(re.compile("point=1"))
