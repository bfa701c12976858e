"""The scalar dashboard in a browser, against the installed command."""

import csv
import math
import re
from urllib.parse import parse_qs, urlsplit
from xml.etree import ElementTree

from playwright.sync_api import expect

from tests.support import SAMPLES, Log, curve, flip

COUNT_PIXELS = """(canvas, color) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const same = (at) => data[at + 3] > 200 && color.every((level, i) => Math.abs(data[at + i] - level) < 9);
    return data.filter((_, at) => at % 4 === 0 && same(at)).length;
}"""


def chart(page, tag):
    figure = page.locator(f"figure[aria-label='{tag}']").last
    expect(figure).to_have_attribute("aria-busy", "false")
    return figure


def card(page, tag):
    found = page.locator("section", has=page.locator(f"figure[aria-label='{tag}']")).last
    found.hover()
    return found


def spot(figure, share):
    box = figure.bounding_box()
    return box["x"] + box["width"] * share, box["y"] + box["height"] / 2


def in_url(page, key):
    page.wait_for_url(re.compile(f"[?&]{key}="))
    return parse_qs(urlsplit(page.url).query)[key]


def saved(page, menu_item):
    with page.expect_download() as download:
        page.get_by_role("menuitem", name=menu_item, exact=True).click()
    return download.value.path()


def test_a_new_point_appears_without_losing_zoom_or_selection(tmp_path, serve, page):
    (tmp_path / "metrics.csv").write_text("step,note\n1,good\n2,bad\n")
    page.goto(serve(tmp_path, "--window-title", "Night job").url)
    expect(page.get_by_role("list", name="Looked for")).to_contain_text("TensorBoard")
    expect(page.get_by_role("listitem").filter(has_text="metrics.csv")).to_contain_text("Not read as")

    growing = Log(tmp_path / "growing").write(curve(0, 50))
    Log(tmp_path / "done", "mindspore").write(curve(0, 100, base=100))
    Log(tmp_path / "unwanted").write(curve(0, 100, base=200))
    page.get_by_role("checkbox", name="unwanted").uncheck()
    expect(page).to_have_title(re.compile("Scalars · Night job$"))
    expect(page.get_by_text("2 of 3")).to_be_visible()
    figure, rows = chart(page, "loss"), page.get_by_role("tooltip").locator("tbody tr")
    page.mouse.move(*spot(figure, 0.9))
    expect(rows).to_have_text([re.compile("^done"), re.compile(r"^growing.*12\.550")])

    page.mouse.down()
    page.mouse.move(*spot(figure, 0.4))
    page.mouse.up()
    zoom = in_url(page, "zoom")
    axis = chart(page, "loss").locator("text[text-anchor=middle]")
    zoomed = axis.all_text_contents()
    assert "0" not in zoomed

    growing.append([(70, 4242.0)])
    page.mouse.move(*spot(figure, 0.7))
    expect(rows).to_have_text([re.compile("^growing.*424270"), re.compile("^done")])
    assert (axis.all_text_contents(), in_url(page, "zoom")) == (zoomed, zoom)

    page.reload()
    expect(axis).to_have_text(zoomed)
    chart(page, "loss").dblclick()
    expect(axis.first).to_have_text("0")


def test_awkward_series_are_shown_and_explained(tmp_path, serve, page):
    log = Log(tmp_path / "run")
    log.write(
        log.scalars([(0, math.nan), (1, 3.0), (2, math.nan), (3, math.inf)], "gaps"),
        log.scalars([(step, 1000.0 if step == 7777 else step % 7) for step in range(20_000)], "long"),
        log.scalars([(7, 42.0)], "lone"),
        log.scalars([*curve(0, 30, base=100), *curve(1, 9)], "redone"),
    )
    broken = Log(tmp_path / "broken")
    broken.write(flip(broken.scalars([(0, 1.0)], "redone"), 20), broken.scalars([(1, 1.0)], "redone"))
    url = serve(tmp_path).url
    page.goto(f"{url}?smooth=0&color=run:ff0000&markers=0")

    assert chart(page, "lone").locator("canvas").evaluate(COUNT_PIXELS, [255, 0, 0]) > 15
    expect(chart(page, "gaps")).to_contain_text(re.compile(r"NaN.*\+∞"))
    page.get_by_role("button", name="30 replaced").click()
    expect(chart(page, "redone").get_by_text("30", exact=True)).to_be_visible()

    expect(chart(page, "long").get_by_text("1,000")).to_be_visible()
    page.get_by_role("switch", name="Ignore outliers").check()
    expect(chart(page, "long")).to_contain_text("clipped above")

    page.get_by_role("button", name="1 warning").click()
    expect(page.get_by_role("dialog")).to_contain_text(broken.path.name)

    page.goto(f"{url}?smooth=0&open=long&range=12341:12349")
    figure = chart(page, "long")
    for step in range(12341, 12344):  # Zoomed in, every single point is there, also by keyboard.
        figure.press("ArrowRight")
        expect(page.get_by_role("tooltip").locator("td")).to_contain_text([str(step % 7), f"{step:,}"])


def test_compare_and_take_away(serve, page):
    page.goto(f"{serve(SAMPLES / 'tensorboard').url}?run=torch/cnn")
    expect(card(page, "train and val").get_by_role("listitem")).to_have_text(["train/loss", "val/loss"])
    chart(page, "accuracy band")

    page.get_by_label("Filter runs").fill("sweep")
    page.get_by_role("button", name="All", exact=True).click()
    page.get_by_label("Search tags").fill("^(train|val)/loss")
    page.get_by_role("button", name="Group runs").click()
    page.get_by_role("checkbox", name="optimizer").check()
    page.keyboard.press("Escape")
    groups = ["optimizer=adam", "optimizer=sgd"]
    expect(card(page, "train/loss").get_by_role("listitem")).to_have_text(groups)

    card(page, "train/loss").get_by_role("button", name="More").click()
    page.get_by_role("menuitem", name="Combine with other tags").click()
    page.get_by_role("checkbox", name="val/loss").check()
    page.get_by_role("button", name="Pin chart").click()
    page.get_by_label("X axis").select_option("A scalar…")
    page.get_by_role("menuitem", name="val/accuracy").click()
    both = "train/loss, val/loss"
    chart(page, both).hover()
    expect(page.get_by_role("tooltip")).to_contain_text("x: val/accuracy")
    expect(chart(page, "val/loss").locator("circle")).to_have_count(2)  # The cursor is shared.

    card(page, both).get_by_role("button", name="More").click()
    texts = set(ElementTree.parse(saved(page, "Save as SVG")).getroot().itertext())
    assert {both, "val/accuracy", "optimizer=sgd · val/loss"} <= texts
    card(page, both).get_by_role("button", name="More").click()
    assert saved(page, "Save as PNG").read_bytes().startswith(b"\x89PNG")

    page.get_by_role("button", name="Download").click()
    rows = list(csv.DictReader(saved(page, "CSV").read_text().splitlines()))
    assert len(rows) == 6 * (150 + 15)
    assert {row["tag"] for row in rows} == {"train/loss", "val/loss"}


def test_a_marker_zooms_to_its_finding(serve, page):
    server = serve(SAMPLES / "trainings")
    finding = next(each for each in server.get("findings")["findings"] if each["kind"] == "spike")
    page.goto(f"{server.url}?tags={finding['tag']}&run={finding['run']}")
    page.get_by_role("button", name=finding["message"]).click()
    expect(page.get_by_role("dialog").get_by_role("paragraph").first).to_contain_text(finding["message"])
    assert in_url(page, "range") == [f"{finding['from_step']}:{finding['to_step']}"]
    page.go_back()
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_hundreds_of_runs(tmp_path, serve, page):
    for number in range(520):
        Log(tmp_path / f"a_long_sweep/run_{number}").write(curve(0, 2, base=number))
    page.goto(f"{serve(tmp_path).url}?hide=a_long_sweep/run_0")
    page.get_by_role("button", name="19 more runs").click()
    expect(page.get_by_role("button", name="19 more runs")).to_have_count(0)
    expect(chart(page, "loss").get_by_text("500", exact=True)).to_be_visible()
    assert page.get_by_role("list", name="Runs").get_by_role("listitem").count() < 50

    page.get_by_role("button", name="Download").click()  # Too many names for a URL.
    assert len(saved(page, "JSON Lines").read_text().splitlines()) == 519 * 3

    page.get_by_label("Filter runs").fill("run_50[0-2]$")
    page.get_by_role("button", name="Distinct colours").click()
    assert len({entry[-6:] for entry in in_url(page, "color")}) == 3
