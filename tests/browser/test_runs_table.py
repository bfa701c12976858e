"""Compare runs as a user does: in Chromium, against the real command."""

import csv
import re
import shutil

import pytest
from playwright.sync_api import expect

from tests.support import Log, wait_for
from tests.support.sweeps import write_run, write_sweep

SPIKED = "adam_lr0.001_seed1"


@pytest.fixture
def sweep(tmp_path):
    return write_sweep(tmp_path / "sweep")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def rows(page):
    return page.get_by_role("region", name="Runs table").locator("tbody bdi")


def listed(page):
    return page.get_by_role("list", name="Runs").locator("bdi")


def go_to(page, view):
    page.get_by_role("navigation").get_by_role("link", name=view).click()


def set_filter(page, text):
    page.get_by_role("combobox", name="Filter expression").fill(text)


def expect_groups(page, *names):
    chart = page.locator('figure[aria-label="train/loss"][aria-busy=false]')
    legend = page.locator("section", has=chart).get_by_role("list", name="Legend")
    expect(legend.get_by_role("listitem")).to_contain_text(list(names))
    expect(legend.get_by_role("listitem")).to_have_count(len(names))


def test_from_the_table_to_an_export_and_back_after_a_restart(serve, page, sweep, tmp_path):
    workspace = tmp_path / "workspace"
    server = serve(sweep, "--workspace", workspace)
    page.goto(server.url)
    go_to(page, "Runs")
    set_filter(page, "lr <= 1e-3 and val/accuracy > 0.9")
    button(page, "Sort by last of val/accuracy").click()
    best = ["sgd_lr0.001_seed1", "sgd_lr0.001_seed0", SPIKED, "adam_lr0.001_seed0"]
    expect(rows(page)).to_have_text(best)
    button(page, f"Notes on {SPIKED}").press("Enter")
    page.get_by_role("textbox", name="Note").fill("<b>A bad batch?</b>")
    page.keyboard.press("Escape")  # At once: closing must not lose the text.
    expect(page.get_by_role("cell", name="<b>A bad batch?</b>")).to_be_visible()

    button(page, "Group").click()
    button(page, "Chart 2 groups").click()
    expect_groups(page, "optimizer=adam", "optimizer=sgd")
    expect(listed(page)).to_have_text(sorted(best))

    page.get_by_role("link", name="1 finding: spike").click()
    page.get_by_role("link", name=re.compile("train.loss jumped .* at step 300")).click()
    expect(page.get_by_role("region", name="Chart of the finding")).to_contain_text(SPIKED)
    go_to(page, "Scalars")
    expect_groups(page, "optimizer=adam", "optimizer=sgd")

    button(page, "Download").click()
    with page.expect_download() as download:
        page.get_by_role("menuitem", name="CSV").click()
    with download.value.path().open(newline="") as file:
        points = list(csv.DictReader(file))
    assert ({point["run"] for point in points}, len(points)) == (set(best), 4 * (400 + 20))
    assert [(p["run"], p["step"]) for p in points if float(p["value"]) == 9] == [(SPIKED, "300")]

    button(page, "Saved views").click()
    page.get_by_role("textbox", name="View name").fill("Best by optimizer")
    page.keyboard.press("Enter")
    expect(page.get_by_role("link", name="Best by optimizer")).to_have_attribute("aria-current", "true")
    query = page.url.partition("?")[2]

    server.stop()
    indexes = [path for path in workspace.iterdir() if path.is_dir()]
    assert indexes
    for index in indexes:
        shutil.rmtree(index)
    server = serve(sweep, "--workspace", workspace)
    page.goto(server.url)
    expect(listed(page)).to_have_count(12)
    button(page, "Saved views").click()
    page.get_by_role("link", name="Best by optimizer").click()
    expect(page).to_have_url(f"{server.url}?{query}")
    expect_groups(page, "optimizer=adam", "optimizer=sgd")
    go_to(page, "Runs")
    expect(rows(page)).to_have_text(sorted(best))
    expect(page.get_by_role("cell", name="<b>A bad batch?</b>")).to_be_visible()

    button(page, "Saved views").click()
    button(page, "Delete Best by optimizer").click()
    button(page, "Delete").click()
    wait_for(lambda: not server.get("views")["views"])


def test_the_table_and_its_plots_narrow_growing_logs(serve, page, sweep):
    server = serve(sweep)
    page.goto(f"{server.url}?view=runs&plot=parallel&plot=scatter&plot=importance")
    importance = page.get_by_role("region", name="Importance")
    expect(importance.get_by_role("rowheader").first).to_have_text("lr")
    expect(importance.get_by_role("note")).to_contain_text("Too few runs to be sure: 12")
    expect(page.get_by_role("figure", name="max(val/accuracy) against lr")).to_be_visible()

    set_filter(page, "lr < 1 and optimiser == 'sgd'")
    expect(page.get_by_role("alert").locator("mark")).to_have_text("optimiser")
    set_filter(page, "bat")
    page.keyboard.press("Enter")
    page.keyboard.type(" == 32 and seed == 0")
    expect(rows(page)).to_have_count(6)

    axis = page.get_by_role("slider", name="Range of max(val/accuracy)").bounding_box()
    page.mouse.move(axis["x"] + 12, axis["y"] + 2)
    page.mouse.down()
    page.mouse.move(axis["x"] + 12, axis["y"] + axis["height"] / 5, steps=2)
    page.mouse.up()
    expect(rows(page)).to_have_text(["adam_lr0.001_seed0", "sgd_lr0.001_seed0"])
    page.get_by_role("switch", name="Only columns that differ").check()
    hparams = page.get_by_role("button", name=re.compile("^Sort by (optimizer|lr|seed|batch size)$"))
    expect(hparams).to_have_text(["optimizer"])
    page.get_by_role("slider", name="Range of optimizer").press("ArrowDown")
    expect(rows(page)).to_have_text(["sgd_lr0.001_seed0"])
    button(page, "Columns").click()
    page.get_by_role("checkbox", name="min of train/loss").uncheck()
    expect(page.get_by_role("button", name=re.compile("Sort by .* of train.loss"))).to_have_text(
        ["last", "max", "at max(val/accuracy)"]
    )

    # As Keras does, this one keeps its curves in a run below its hyperparameters.
    write_run(
        sweep / "late", {"optimizer": "sgd", "seed": 0, "batch size": 32}, {"val/accuracy": [(1, 0.99)]}
    )
    for half in ("train", "validation"):
        Log(sweep / "late" / half).write([(1, 0.5)])
    expect(rows(page)).to_have_text(["late", "sgd_lr0.001_seed0"])
    go_to(page, "Scalars")
    page.reload()
    expect(listed(page)).to_have_text(["late", "sgd_lr0.001_seed0"])

    go_to(page, "Runs")
    button(page, "Label or hide").click()
    page.get_by_role("combobox", name="New label").fill("old")
    page.keyboard.press("Enter")
    page.get_by_role("switch", name="Hide from").check()
    expect(page.get_by_text("No run matches")).to_be_visible()
    page.keyboard.press("Escape")
    button(page, "Show every run").click()
    set_filter(page, "labels == 'old' and hidden")
    expect(rows(page)).to_have_text(["late", "sgd_lr0.001_seed0"])
    go_to(page, "Scalars")
    button(page, "Clear the table's filter").click()
    expect(listed(page)).to_have_count(11)


def test_naming_a_loss_and_a_read_only_server(serve, page, tmp_path):
    log = Log(tmp_path / "stuck")
    log.write(log.scalars([(step, 2.3 + step * 7 % 11 / 200) for step in range(1000)], "J"))
    server = serve(tmp_path, "--read-only")
    page.goto(f"{server.url}?view=findings&run=stuck")
    expect(page.get_by_text("No tag was recognised")).to_be_visible()
    button(page, "Loss tags").click()
    page.get_by_role("checkbox", name="J is a training loss").check()
    page.keyboard.press("Escape")
    expect(page.get_by_role("link", name="1 finding: plateau")).to_be_visible()
    page.get_by_role("region", name="stuck").get_by_role("link", name="Plateau").click()
    expect(page.get_by_role("figure", name="J")).to_have_attribute("aria-busy", "false")

    button(page, "Saved views").click()
    expect(page.get_by_role("textbox", name="View name")).to_be_disabled()
    expect(page.get_by_text("This server is read-only")).to_be_visible()
    page.keyboard.press("Escape")
    go_to(page, "Runs")
    button(page, "Notes on stuck").press("Enter")
    expect(page.get_by_role("textbox", name="Note")).not_to_be_editable()
    expect(page.get_by_role("switch", name="Hide from")).to_be_disabled()
    page.unroute_all(behavior="ignoreErrors")
