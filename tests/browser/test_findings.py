"""A finding's chart, news of findings, and the report."""

import json
import math
import urllib.request

from playwright.sync_api import expect

from tests.conftest import DIRECT
from tests.support import SAMPLES, Log
from tests.support.findings import decay

HOSTILE = "<img src=x onerror=alert(1)>'\"&{{7*7}}<script>"
SPY = """
window.notified = [];
window.Notification = class {
    static permission = "default";
    static async requestPermission() { Notification.permission = "granted"; }
    constructor(title, { body }) { notified.push([title, body]); }
};
"""


def set_notes(server, **changes):
    request = urllib.request.Request(
        f"{server.url}api/v1/notes",
        json.dumps(changes).encode(),
        {"Content-Type": "application/json"},
        method="PUT",
    )
    DIRECT.open(request).close()


def test_a_finding_opens_its_own_chart_and_leaves_the_selection(serve, page):
    server = serve(SAMPLES / "trainings")
    page.goto(f"{server.url}?view=findings")
    expect(page.get_by_role("region", name="run_01").get_by_role("link", name="Non-finite")).to_have_count(1)
    page.get_by_role("link", name="shows steps taking").click()
    expect(page.get_by_role("figure", name="Time per step")).to_have_attribute("aria-busy", "false")

    page.get_by_role("link", name="jumped from").click()
    page.get_by_role("checkbox", name="run_02").uncheck()
    page.get_by_role("button", name="Saved views").click()
    page.get_by_role("textbox", name="View name").fill("The spike")
    page.keyboard.press("Enter")
    expect(page.get_by_role("link", name="The spike")).to_be_visible()
    [view] = server.get("views")["views"]
    page.goto(f"{server.url}?{view['query']}")
    expect(page.get_by_role("checkbox", name="run_02")).not_to_be_checked()
    marker = page.get_by_role("figure", name="train/loss").get_by_role("button", name="jumped from")
    expect(marker).to_be_visible()

    set_notes(server, run=["run_02"], hidden=True)
    page.reload()
    expect(marker).to_be_visible()
    expect(page.get_by_role("checkbox", name="run_02")).to_have_count(0)


def test_a_new_finding_shows_in_the_title_and_as_a_notification(tmp_path, serve, page):
    Log(tmp_path / "old").write([(0, math.nan)])
    log = Log(tmp_path / "live").write([(0, 1), (1, 0.5)])
    page.add_init_script(SPY)
    page.goto(f"{serve(tmp_path).url}?view=findings")
    page.get_by_role("button", name="Notify me").click()
    expect(page.get_by_role("button", name="Notify me")).to_have_attribute("aria-pressed", "true")
    page.get_by_role("link", name="Scalars").click()
    expect(page.get_by_role("figure", name="loss")).to_have_attribute("aria-busy", "false")
    page.evaluate("Object.defineProperty(document, 'hidden', { value: true })")
    log.append(log.scalars([(2, math.nan)], "loss", "grad"))
    page.wait_for_function("() => document.title.startsWith('(1) Non-finite')")
    [(title, body)] = page.evaluate("notified")
    assert (title, body.startswith("loss became NaN at step 2")) == ("Non-finite in live", True)
    page.get_by_role("link", name="Findings", exact=True).click()
    page.wait_for_function("() => document.title.startsWith('Findings')")


def test_the_report_of_the_selection_opens_alone_and_keeps_text_as_text(tmp_path, serve, page):
    values = decay(3000)
    values[1500] = 64
    for name in HOSTILE, "unticked":
        log = Log(tmp_path / "logs" / name)
        log.write(log.scalars(list(enumerate(values)), f"{HOSTILE} loss"))
    server = serve(tmp_path / "logs")
    set_notes(server, run=[HOSTILE], text=f"Note {HOSTILE}</p>")
    page.goto(server.url)
    page.get_by_role("checkbox", name="unticked").uncheck()
    with page.expect_download() as download:
        page.get_by_role("button", name="Report", exact=True).click()
    download.value.save_as(tmp_path / "report.html")

    report, requests = page.context.new_page(), []
    report.on("request", lambda request: requests.append(request.url))
    report.goto((tmp_path / "report.html").as_uri())
    expect(report.get_by_text(f"Note {HOSTILE}</p>")).to_be_visible()
    expect(report.locator("body")).not_to_contain_text("unticked")
    assert (report.locator("img").count(), report.locator("script").count(), len(requests)) == (0, 1, 1)
    chart = report.locator("figure svg")
    box = chart.bounding_box()
    chart.hover(position={"x": box["width"] * 0.54, "y": box["height"] * 0.1})
    expect(report.get_by_role("tooltip")).to_have_text(f"{HOSTILE}\nStep 1,500: 64")
