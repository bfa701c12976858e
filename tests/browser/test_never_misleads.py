"""The page never goes blank, never loses what was typed, and never shows one thing as another."""

import math
import re
import shutil

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.conftest import Server
from tests.support import SAMPLES, Log, curve
from tests.support.values import doubles, image, write


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    logdir = tmp_path_factory.mktemp("logs")
    Log(logdir / "curves").write(curve(1, 9))
    log = Log(logdir / "resumed")
    log.write(*(log.summary(step, image()) for step in (0, 1, 2, 3, 1, 2)))
    wide = np.ones((3, 400, 300))
    wide[2, 350, 280] = math.nan
    write(logdir / "near", doubles("", [123456789, 123456790, 0.999957]), doubles("", [7, 8, 9]))
    write(logdir / "wide", doubles("", wide))
    write(logdir / "broken", image(b"\x89PNG\r\n\x1a\nno picture"))
    buckets = ([[-size, size, 10]] for size in [1] * 20 + [1e6, 1e9])
    write(logdir / "exploding", *(doubles("histograms", rows) for rows in buckets))
    (logdir / "speech").symlink_to(SAMPLES / "tensorboard")
    shutil.copytree(SAMPLES / "opcheck", logdir / "dumps")
    shutil.copytree(SAMPLES / "profiles/baseline", logdir / "traced")
    (logdir / "model").mkdir()
    shutil.copy(SAMPLES / "graphs/cnn.onnx", logdir / "model")
    server = Server(logdir, "--port", 0, "--workspace", tmp_path_factory.mktemp("workspace"))
    yield server.loaded()
    server.stop()


def button(page, name):
    return page.get_by_role("button", name=name, exact=True).first


def forgive(page, pattern):
    page.errors[:] = [error for error in page.errors if not re.search(pattern, error)]


def test_escape_closes_each_panel_and_nothing_else(server, page):
    page.goto(f"{server.url}?view=scalars&run=curves")
    chart = page.locator("figure[aria-busy=false]").first
    for name in "Saved views", "Download", "Chart options":
        chart.hover()
        button(page, name).press("Enter")
        expect(page.locator(":popover-open:not([role=tooltip]) > *").first).to_be_visible()
        page.keyboard.press("Escape")
        expect(page.locator(":popover-open:not([role=tooltip])")).to_have_count(0)
        expect(button(page, name)).to_be_focused()
        expect(chart).to_be_visible()


def test_the_keyboard_can_skip_the_run_list(server, page):
    page.goto(f"{server.url}?view=scalars&run=curves")
    expect(page.get_by_label("Search tags")).to_be_visible()
    button(page, "Dark theme").focus()
    for key in "Tab", "Enter", "Tab":
        page.keyboard.press(key)
    expect(page.get_by_label("Search tags")).to_be_focused()


def test_a_failure_in_the_header_stays_there(server, page):
    page.route("**/api/v1/views?*", lambda route: route.fulfill(json={"views": None}))
    page.goto(f"{server.url}?view=scalars&run=curves")
    button(page, "Saved views").click()
    expect(page.get_by_text("This part failed")).to_be_visible()
    expect(page.locator("figure[aria-busy=false]").first).to_be_visible()
    forgive(page, "null")


def test_what_is_typed_while_the_server_is_away_is_kept_and_then_saved(server, page):
    page.goto(f"{server.url}?view=scalars")
    expect(page.locator("figure[aria-busy=false]").first).to_be_visible()
    page.goto(f"{server.url}?view=run&name=curves")
    note, label = page.get_by_role("textbox", name="Note"), page.get_by_role("combobox", name="New label")
    expect(note).to_be_visible()
    page.route("**/api/v1/**", lambda route: route.abort())
    note.fill("Too high a rate")
    label.fill("keep")
    label.press("Enter")
    label.fill("half")
    page.get_by_role("link", name="Scalars").first.click()
    expect(page.get_by_text("2 changes to notes not saved")).to_be_visible()
    page.go_back()
    expect(note).to_have_value("Too high a rate")
    expect(label).to_have_value("half")
    expect(button(page, "Remove label keep")).to_be_visible()
    page.unroute("**/api/v1/**")
    expect(page.get_by_text("not saved")).to_have_count(0)
    saved = server.get("notes")["notes"]["curves"]
    assert (saved["text"], saved["labels"]) == ("Too high a rate", ["keep"])


def test_tensors_show_the_digits_that_differ_and_only_their_own_step(server, page):
    page.goto(f"{server.url}?view=tensors&run=near&mode=table&step=1")
    expect(page.get_by_role("cell")).to_have_text(["123456789", "123456790", "0.99996"])
    expect(page.locator("dd").first).to_have_text("0.99996")
    held = []
    page.route("**/tensors/slice?*step=2*", lambda route: held.append(route))
    page.get_by_role("slider", name="Step").press("End")
    expect(page.get_by_text("123456789", exact=True).first).to_be_hidden()
    held[0].continue_()
    expect(page.get_by_role("cell")).to_have_text(["7", "8", "9"])
    page.goto(f"{server.url}?view=tensors&run=near&mode=table&step=1&difference=previous")
    expect(page.get_by_text("No step before this one")).to_be_visible()
    expect(page.get_by_role("cell")).to_have_count(0)


def test_first_non_finite_goes_to_the_cell(server, page):
    page.goto(f"{server.url}?view=tensors&run=wide")
    page.get_by_role("button", name="First non-finite").click()
    expect(page.locator("td[aria-current]")).to_have_attribute("title", "[2, 350, 280] = NaN")
    expect(page.locator("td[aria-current]")).to_be_in_viewport()


def test_a_histogram_names_the_step_where_it_exploded(server, page):
    page.goto(f"{server.url}?view=histograms&run=exploding")
    expect(page.get_by_text("2 steps cut off, from step 21")).to_be_visible()


def test_each_step_shows_its_own_image_when_steps_go_back(server, page):
    page.goto(f"{server.url}?view=images&run=resumed")
    page.get_by_role("button", name="3 replaced").click()
    expect(page.get_by_role("slider", name="Step")).to_have_attribute("aria-valuetext", "Step 3")
    expect(page.get_by_alt_text("t at step 3")).to_be_visible()
    expect(page.locator("main img")).to_have_count(1)


def test_a_dropped_image_is_asked_for_again_and_a_bad_one_is_called_bad(server, page):
    page.route("**/images/data?*", lambda route: route.abort())
    page.goto(f"{server.url}?view=images&run=resumed")
    expect(page.get_by_text("The request failed")).to_be_visible()
    page.unroute("**/images/data?*")
    expect(page.locator("main img")).to_have_js_property("naturalWidth", 1)
    page.goto(f"{server.url}?view=images&run=broken")
    expect(page.get_by_text("Not an image that can be shown")).to_be_visible()


def test_playing_a_clip_moves_no_other_card(server, page):
    page.goto(f"{server.url}?view=audio")
    sliders = page.get_by_role("slider", name="Step")
    clip = page.get_by_role("region", name="speech/tone", exact=True).locator("audio").first
    expect(clip).to_be_visible()
    before = [each.get_attribute("aria-valuetext") for each in sliders.all()]
    clip.evaluate("(clip) => { clip.muted = true; return clip.play(); }")
    assert [each.get_attribute("aria-valuetext") for each in sliders.all()] == before
    assert "step=" not in page.url


def test_a_folder_of_models_is_no_stopped_training(server, page):
    page.goto(f"{server.url}?view=scalars&filter=^model$")
    row = page.get_by_role("list", name="Runs").get_by_role("listitem")
    expect(row).to_contain_text("model files")
    expect(row).not_to_contain_text("stopped")


@pytest.mark.parametrize(
    ("query", "what"),
    [
        ("opcheck&dump=old", "dump"),
        ("opcheck&pass=99", "token"),
        ("embeddings&embedding=old", "embedding"),
        ("profiler&profile=old", "profile"),
    ],
)
def test_a_link_to_what_is_gone_says_so(server, page, query, what):
    page.goto(f"{server.url}?view={query}")
    expect(page.get_by_text(f"This {what} no longer exists")).to_be_visible()
    button(page, f"Open another {what}").click()
    expect(page.get_by_text("no longer exists")).to_have_count(0)
