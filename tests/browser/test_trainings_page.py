"""Trainings and their lines in the run list, the charts and the table."""

import csv
import math
import re
import shutil
import time

import pytest
from playwright.sync_api import expect

from tests.browser.test_scalars import card, chart, in_url, saved, spot
from tests.support import SESSION_START, START_TIME, Log, curve
from tests.support.trackers import unpack
from tests.support.writing import session


def train(folder, lr, steps, later=0):
    """The validation loss is lowest, at 100 * lr, at step 120."""
    log, validated = Log(folder, later=later), [step for step in steps if step % 20 == 0]
    tags = {
        "epoch": [(step, step // 20) for step in steps],
        "lr-Adam": [(step, lr) for step in steps],
        "train_loss": [(step, math.exp(-step / 80)) for step in steps],
        "val_acc": [(step, step / 1000) for step in validated],
        "val_loss": [(step, 100 * lr + abs(step - 120) / 200) for step in validated],
    }
    settings = log.summary(0, session(lr=lr, batch=32, max_steps=200))
    return log.write(settings, *(log.scalars(points, tag) for tag, points in tags.items()))


@pytest.fixture
def project(tmp_path):
    train(tmp_path / "version_0", 0.004, range(201))
    train(tmp_path / "version_1", 0.001, range(100), later=1000)
    train(tmp_path / "version_2", 0.001, range(100, 201), later=2000)
    return tmp_path


def listed(page, text=""):
    return page.get_by_role("list", name="Runs").get_by_role("listitem").filter(has_text=text)


def test_a_running_training_that_has_gone_quiet_says_for_how_long(tmp_path, serve, page):
    train(tmp_path / "version_0", 0.002, range(81), later=int(time.time()) - START_TIME - 20)
    page.clock.install()
    page.goto(serve(tmp_path).url)
    expect(listed(page)).to_contain_text("left")
    page.clock.fast_forward("02:30")
    state = listed(page).locator("small > span").last
    expect(state).to_have_text("running 40% · step 80 · 2m ago")
    assert state.evaluate("line => line.scrollWidth <= line.clientWidth")


def test_the_first_screen_and_what_can_be_done_there(project, serve, page):
    train(project / "version_3", 0.002, range(81), later=int(time.time()) - START_TIME - 20)
    page.set_viewport_size({"width": 1400, "height": 800})
    page.goto(serve(project).url)
    expect(listed(page)).to_have_count(3)
    expect(listed(page, "0.001")).to_contain_text("finished · step 200")
    expect(listed(page, "0.002").locator("small")).to_have_text(re.compile("running 40%.* left · step 80$"))
    for index, tag in enumerate(["train_loss", "val_loss"]):
        expect(page.locator("figure").nth(index)).to_have_attribute("aria-label", tag)
        expect(chart(page, tag)).to_be_in_viewport(ratio=1)
    expect(chart(page, "train_loss").get_by_role("button", name="resumed at step 100")).to_be_visible()
    expect(page.get_by_role("button", name="replaced")).to_have_count(0)

    page.get_by_role("button", name="Baseline version_0").press("Enter")
    tooltip = page.get_by_role("tooltip").filter(has=page.locator("table"))
    page.mouse.move(*spot(chart(page, "val_loss"), 0.95))
    expect(tooltip.get_by_role("row").filter(has_text="0.001")).to_contain_text("-0.3")
    expect(tooltip).not_to_contain_text("Smoothed")  # Eleven points.
    page.mouse.move(*spot(chart(page, "train_loss"), 0.5))
    expect(tooltip).to_contain_text("Smoothed")

    page.get_by_role("switch", name="Both losses in one chart").check()
    chart(page, "train_loss, val_loss")
    page.get_by_role("button", name="Derived curve").click()
    expression = page.get_by_role("combobox", name="Curve expression")
    expression.fill("exq(val_loss)")
    expect(page.get_by_role("alert").locator("mark")).to_contain_text("exq")
    expression.fill("10 * val_loss")
    expression.press("Enter")
    assert in_url(page, "curve") == ["10 * val_loss"]
    page.reload()
    page.mouse.move(*spot(chart(page, "10 * val_loss"), 0.97))
    expect(tooltip.get_by_role("row").filter(has_text="0.001")).to_contain_text("-3")


def test_the_table_opens_on_the_best_training_and_what_differs(project, serve, page):
    page.goto(f"{serve(project).url}?view=runs&baseline=version_2")
    table = page.get_by_role("region", name="Runs table")
    expect(table.get_by_role("button", name=re.compile("^Sort by (lr|batch)$"))).to_have_text(["lr"])
    # Last, lowest, its step and highest; then lr, and the state.
    best, other = (table.locator("tbody tr").nth(index).get_by_role("cell") for index in range(2))
    expect(best).to_contain_text(["0.5", "0.1", "120", "0.7", "0.001", "finished"])
    expect(other.nth(1)).to_have_text("0.4+0.3")
    expect(table.get_by_role("button", name="Sort by at min(val_loss) of val_acc")).to_be_attached()
    expect(best.filter(has_text=re.compile(r"^0\.12$"))).to_have_count(1)


def test_ranks_jobs_and_missing_steps(tmp_path, serve, page):
    for rank in range(2):
        log = Log(tmp_path / "run", later=rank)
        log.write(log.scalars(curve(0, 40, base=100 * rank), "ranked"))
    log = Log(tmp_path / "stepless")
    log.write(log.scalars([(0, value) for value in range(50)], "stepless"))
    log = Log(tmp_path / "resumed")
    log.write(curve(0, 29, base=100), log.event(10, SESSION_START), curve(10, 15))
    page.goto(f"{serve(tmp_path).url}?markers=0")

    expect(card(page, "ranked").get_by_role("listitem")).to_have_text(["rank 0", "rank 1"])
    card(page, "ranked").get_by_role("button", name="More").click()
    rows = csv.DictReader(saved(page, "Save points as CSV").read_text().splitlines())
    assert {row["line"] for row in rows} == {"rank 0", "rank 1"}
    card(page, "ranked").get_by_role("button", name="More").click()
    page.get_by_role("menuitemcheckbox", name="Each is a resume").click()
    expect(card(page, "ranked").get_by_role("button", name="41 replaced")).to_be_visible()
    expect(card(page, "ranked").get_by_role("listitem")).to_have_count(0)

    expect(chart(page, "stepless")).to_contain_text("Write order: steps repeat or go back")
    expect(card(page, "stepless").get_by_role("button", name="replaced")).to_have_count(0)
    card(page, "stepless").get_by_role("button", name="More").click()
    page.get_by_role("menuitemcheckbox", name="Write order in place of steps").click()
    expect(chart(page, "stepless")).not_to_contain_text("Write order")

    card(page, "loss").get_by_role("button", name="20 replaced").click()
    in_url(page, "all_writes")
    page.mouse.move(*spot(chart(page, "loss"), 0.99))
    expect(page.get_by_role("cell", name="107.25")).to_be_visible()
    expect(chart(page, "loss")).not_to_contain_text("Write order")


def test_old_links_and_what_the_user_left_alone(project, serve, page):
    for half in ("train", "validation"):
        log = Log(project / "keras" / half)
        log.write(log.scalars(curve(0, 9), "epoch_loss"))
    url = serve(project).url
    page.goto(f"{url}?run=keras/validation&run=version_2&color=version_2:ff0000&open=epoch_loss")
    expect(page.get_by_role("dialog").get_by_role("listitem")).to_have_text(
        ["train/epoch_loss", "validation/epoch_loss"]
    )
    page.keyboard.press("Escape")
    expect(page.get_by_text("2 of 3")).to_be_visible()
    expect(page.get_by_role("checkbox", name="version_1")).to_have_css("color", "rgb(255, 0, 0)")

    page.goto(f"{url}?x_tag=epoch_loss&open=validation/epoch_loss")
    chart(page, "validation/epoch_loss").hover()
    expect(page.get_by_role("columnheader", name="x: validation/epoch_loss")).to_be_visible()

    page.goto(f"{url}?hide=version_0&focus=version_0&open=val_loss")
    expect(page.get_by_role("dialog").get_by_role("listitem")).to_have_count(2)
    page.keyboard.press("Escape")
    expect(page.get_by_role("checkbox", name="version_0")).not_to_be_checked()

    def colors():
        return [
            page.get_by_role("checkbox", name=name).get_attribute("style") for name in ("version_1", "keras")
        ]

    before = colors()
    shutil.rmtree(project / "version_0")
    expect(listed(page)).to_have_count(2)
    page.reload()
    assert colors() == before

    page.goto(f"{url}?view=run&name=version_2")
    page.get_by_role("link", name="val_acc", exact=True).click()
    expect(page.locator("figure")).to_have_count(1)
    page.get_by_role("navigation").get_by_role("link", name="Runs").click()
    page.wait_for_url(re.compile("view=runs"))
    assert "val_acc" not in page.url


def test_cut_names_stay_apart_and_a_marker_stands_clear_of_its_peak(tmp_path, serve, page):
    names = [f"lr0.{digit}_{'resnet50_imagenet_cosine_' * 3}final" for digit in (1, 2)]
    for name in names:
        Log(tmp_path / name).write([(step, 9 if step == 300 else 1 + step % 3 / 50) for step in range(400)])
    server = serve(tmp_path)
    for name in names:
        assert page.request.put(f"{server.url}api/v1/trainings/label", data={"run": name, "label": name}).ok
    page.goto(f"{server.url}?smooth=0&run={names[0]}&range=295:305")
    for start in ("lr0.1_", "lr0.2_"):
        expect(listed(page).get_by_text(start, exact=True)).to_be_in_viewport(ratio=1)

    marker = chart(page, "loss").get_by_role("button", name="jumped").bounding_box()
    page.mouse.move(marker["x"] + marker["width"] / 2, marker["y"] + 80)
    peak = chart(page, "loss").locator("circle").bounding_box()
    assert marker["y"] + marker["height"] < peak["y"] + peak["height"] / 2 - 4


def test_a_chart_starts_on_the_axis_that_its_writer_declared(tmp_path, serve, page):
    unpack("wandb_basic", tmp_path)
    page.goto(f"{serve(tmp_path).url}?tags=val/acc")
    expect(chart(page, "val/acc")).to_contain_text("epoch")
    card(page, "val/acc").get_by_role("button", name="More").click()
    page.get_by_role("menuitemcheckbox", name="epoch in place of steps").click()
    expect(chart(page, "val/acc")).not_to_contain_text("epoch")
