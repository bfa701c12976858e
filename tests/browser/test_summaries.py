"""The six views in a browser, on the samples and on a log that grows."""

import math
import re
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.conftest import Server
from tests.support import FORMATS, SAMPLES
from tests.support.values import doubles, image, strings, write


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    logdir = tmp_path_factory.mktemp("logs")
    for name in FORMATS:
        (logdir / name).symlink_to(SAMPLES / name)
    server = Server(logdir, "--port", 0, "--reload-interval", 0.2, "--url-path-prefix", "/p")
    server.logdir = logdir
    yield server.loaded()
    server.stop()


@pytest.fixture
def card(server, page):
    """`card(view, tag, **state)` opens a view on one tag, and gives that tag's card."""

    def card(view, tag, **state):
        page.goto(f"{server.url}?{urlencode({'view': view, 'tags': f'^{tag}$', **state})}")
        return page.get_by_role("region", name=tag, exact=True)

    return card


def test_one_slider_moves_the_images_of_all_runs(card, page):
    images = card("images", "input_data/auto")
    pictures = images.locator("img")
    expect(pictures).to_have_count(4)
    images.get_by_role("slider", name="Step").press("Home")
    for picture in pictures.all():
        expect(picture).to_have_attribute("alt", "input_data/auto at step 1")
        expect(picture).not_to_have_js_property("naturalWidth", 0)
    expect(page).to_have_url(re.compile("step=1"))
    page.get_by_role("slider", name="Brightness").fill("2")
    expect(pictures.first).to_have_css("filter", "brightness(2) contrast(1)")


def test_a_member_of_a_batch_zooms_with_sharp_pixels(card, page):
    card("images", "batch").locator("img").nth(1).click()
    dialog = page.get_by_role("dialog")
    picture = dialog.locator("img")
    expect(picture).to_have_attribute("src", re.compile("index=1"))
    dialog.get_by_role("figure").press("+")
    expect(picture).to_have_css("scale", "2")
    expect(picture).to_have_css("image-rendering", "pixelated")
    dialog.get_by_role("button", name="Previous in the batch").click()
    expect(picture).to_have_attribute("src", re.compile("index=0"))


def test_an_animated_gif_is_shown_as_logged(card, page):
    picture = card("images", "rollout").locator("img")
    expect(picture).not_to_have_js_property("naturalWidth", 0)
    assert page.request.get(picture.evaluate("img => img.src")).headers["content-type"] == "image/gif"


def test_audio_plays(card):
    player = card("audio", "speech/tone").locator("audio")
    player.click(position={"x": 24, "y": 18})
    expect(player).to_have_js_property("ended", True)
    assert player.evaluate("player => player.duration") > 0


def test_histograms_in_three_ways_with_a_readout(card, page):
    histograms = card("histograms", "rank2_nonfinite")
    expect(histograms).to_contain_text("Non-finite at step")
    for mode, fact in ("Ridge", "Bin"), ("Overlay", "Bin"), ("Percentiles", "Median"):
        page.get_by_role("button", name=mode).click()
        histograms.get_by_role("figure").press("ArrowRight")
        expect(page.get_by_role("tooltip")).to_contain_text(re.compile(f"Step.*{fact}.*NaN"))


def test_a_tensor_is_sliced_and_compared(card, page, server):
    tensor = card("tensors", "rank4_float64", mode="table")
    box = tensor.get_by_role("textbox", name="Slice")
    box.fill("1,:,2,1:3")
    box.press("Enter")
    expect(tensor.locator("td")).to_have_count(6)
    page.get_by_role("combobox", name="Difference").select_option("previous")
    expect(tensor).to_contain_text("minus step 2")
    where = {"run": "mindspore/tensors", "tag": "rank4_float64", "slice": "1,0,2,1"}
    before, now = (
        server.get("tensors/slice", step=step, **where)["selection"]["values"][0] for step in (2, 3)
    )
    expect(tensor.locator("td").first).to_have_attribute("title", re.compile(r"^\[1, 0, 2, 1\] = "))
    assert float(tensor.locator("td").first.inner_text()) == pytest.approx(now - before, rel=1e-4)

    box.fill("5")
    box.press("Enter")
    expect(tensor.get_by_role("alert")).to_contain_text("Axis 0 has size 2, so index 5 is out of range.")
    assert all("400" in error for error in page.errors)
    page.goto("about:blank")
    page.errors.clear()


def test_a_jump_to_the_first_non_finite_tensor(card, page):
    tensor = card("tensors", "body.0.weight", step=0)
    expect(tensor.get_by_role("figure")).not_to_contain_text("NaN")
    tensor.get_by_role("button", name="First non-finite").click()
    expect(tensor.locator("td[aria-current]")).to_have_text(re.compile("NaN|∞"))
    page.get_by_role("button", name="Histogram").click()
    tensor.get_by_role("slider", name="Step").press("Home")
    expect(tensor.locator("figure rect")).to_have_count(40)


def test_a_large_table_renders_only_what_is_in_sight(card, server):
    write(server.logdir / "large", doubles("", [range(row * 500, row * 500 + 500) for row in range(500)]))
    table = card("tensors", "t", mode="table", filter="large").get_by_role("region", name="t at step 1")
    expect(table.locator("td").first).to_have_text("0")
    table.evaluate("box => box.scrollTo(1e9, 1e9)")
    expect(table.locator("td").last).to_have_text("249999")
    assert table.locator("td").count() < 500


def test_text_is_markdown_and_its_html_is_text(card, page, server):
    text = card("text", "(notes|matrix|report.*)").page.get_by_role("main")
    logged = server.get("text", run="tensorboard/tf2/custom_loop", tag="notes")["items"][-1]["text"]
    assert "<script>" in logged
    expect(text.get_by_text(logged, exact=True)).to_be_visible()
    expect(text.locator("article :is(script, img, s)")).to_have_count(0)
    expect(text.get_by_role("heading", name="Run notes")).to_be_visible()
    expect(text.locator("td strong")).to_have_text("lr")
    expect(text.get_by_role("columnheader", name="precision")).to_have_count(2)
    page.get_by_role("button", name="Raw").click()
    expect(text.get_by_text("A **small** CNN")).to_be_visible()


def test_a_pr_curve_tells_its_threshold_and_counts(card, page, server):
    curves = card("pr-curves", "pr/class_0", step=0)
    first = server.get("pr-curves", run="tensorboard/torch/cnn", tag="pr/class_0")["items"][0]
    expect(curves.get_by_role("listitem")).to_contain_text(f"step {first['step']}")
    curves.get_by_role("figure").hover()
    expect(page.get_by_role("tooltip")).to_contain_text("Threshold")
    threshold, _, _, *counts = map(float, page.get_by_role("tooltip").locator("td").all_inner_texts()[1:])
    at = [round(each, 3) for each in first["thresholds"]].index(round(threshold, 3))
    names = "true_positives", "false_positives", "true_negatives", "false_negatives"
    assert counts == [first[name][at] for name in names]


def test_every_view_follows_a_growing_log(card, page, server):
    [clip] = server.get("audio", run="tensorboard/torch/media", tag="speech/tone", limit=1)["items"]
    wav = page.request.get(server.url.removesuffix("/p/") + clip["url"]).body()
    views = {
        "images": (image(), 'img[alt="t at step {}"]'),
        "audio": (strings("audio", [1, 2], wav, b""), 'audio[aria-label="t at step {}"]'),
        "histograms": (doubles("histograms", [[0, 1, 5]]), "figure svg svg path:nth-child({})"),
        "tensors": (doubles("", [1, math.nan]), 'figure[aria-label="t at step {}"]'),
        "text": (strings("text", [], b"hello"), 'article:has-text("Step {}")'),
        "pr-curves": (doubles("pr_curves", [[1, 1]] * 6), 'li:has-text("step {}")'),
    }
    log = write(server.logdir / "live")
    # A value with no plugin takes the kind of its tag's first, so the tensor leads.
    everything = [views["tensors"][0], *(value for name, (value, _) in views.items() if name != "tensors")]
    log.append(log.summary(1, *everything))
    for step, (view, (_, selector)) in enumerate(views.items(), 1):
        live = card(view, "t", filter="live")
        expect(live.locator(selector.format(step))).to_be_attached()
        log.append(log.summary(step + 1, *everything))
        expect(live.locator(selector.format(step + 1))).to_be_attached()
