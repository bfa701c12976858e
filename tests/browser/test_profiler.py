"""The profiler in a browser."""

import re
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

from tests.support.traces import PROFILES, launch, save, span, step


def test_from_a_finding_to_its_cause(serve, page):
    page.goto(serve(PROFILES).url)
    expect(page.get_by_text("No findings")).to_be_visible()
    expect(page.get_by_role("table", name="Longest operators").get_by_role("link")).to_have_count(6)
    page.get_by_label("Profile", exact=True).select_option("three_ranks")
    page.get_by_role("link", name="Show in the timeline").click()
    expect(page.get_by_label("Rank", exact=True)).to_have_value(re.compile("rank1"))
    expect(page.get_by_role("img", name="Timeline")).to_be_visible()
    page.get_by_role("button", name="Ranks").click()
    expect(page.get_by_role("cell", name=re.compile(r"^Rank 1: \d+ ms"))).to_have_count(10)

    page.get_by_label("Profile", exact=True).select_option("regressed")
    page.get_by_role("button", name="Compare").click()
    expect(page.get_by_role("table", name="Changes").get_by_role("link").first).to_have_text("aten::sort")

    page.get_by_label("Profile", exact=True).select_option("with_stack")
    page.get_by_role("button", name="Memory").click()
    expect(page.get_by_role("table", name="Running at the peak")).to_contain_text(
        "aten::convolution_backward"
    )
    page.get_by_role("button", name="Operators and kernels").click()
    page.get_by_label("By", exact=True).select_option("module")
    page.get_by_label("Search the table").fill("mkldnn")
    expect(page.get_by_role("row")).to_have_count(3)
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").click()
    assert download.value.path().read_text().count("aten::mkldnn_convolution,Conv2d_") == 2
    page.get_by_role("link", name="aten::mkldnn_convolution").first.click()
    expect(page.get_by_text("of 5 spans")).to_be_visible()
    expect(page.get_by_role("region", name="Span")).to_contain_text("Conv2d_1")


def test_an_operator_in_a_scope_shows_its_own_name_first(serve, page, tmp_path):
    page.goto(serve(save(tmp_path / "trace.json", [span("Default/network/conv1/Conv2D-op0", 0, 9)])).url)
    expect(page.get_by_role("table", name="Longest operators").get_by_role("link")).to_have_text(
        "Conv2D-op0 in Default/network/conv1"
    )


def edge(url, name):
    return float(parse_qs(urlsplit(url).query)[name][0])


def test_the_timeline_by_mouse_and_keys(serve, page, tmp_path):
    events = [step(1, 0, 1000), span("<b>wide</b>", 400, 200), *launch("aten::mm", "gemm", 700, 100)]
    page.goto(serve(save(tmp_path / "any.name", events)).url + "?part=timeline")
    canvas, details = page.get_by_role("img", name="Timeline"), page.get_by_role("region", name="Span")
    length = page.get_by_label("Length of the window")
    expect(page.locator("[data-loading=false]")).to_be_visible()
    box = canvas.bounding_box()
    lane = page.get_by_title("thread 1").bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, lane["y"] + 30)
    expect(details.get_by_role("heading").first).to_have_text("<b>wide</b>")
    page.keyboard.press("ArrowRight")
    details.get_by_role("button", name="gemm").click()
    expect(details).to_contain_text("cudaLaunchKernel")
    expect(length).to_have_text("400 µs")

    for _ in range(20):
        page.keyboard.press("w")
    expect(length).to_have_text("1 µs")
    # The address follows a burst of changes a moment later.
    page.wait_for_url(lambda url: edge(url, "to") - edge(url, "from") < 1.01)
    page.reload()
    expect(length).to_have_text("1 µs")
    before = edge(page.url, "from")
    expect(canvas).to_be_visible()
    page.keyboard.press("d")
    page.wait_for_url(lambda url: edge(url, "from") > before)

    page.keyboard.press("0")
    page.mouse.move(box["x"] + box["width"] * 0.3, box["y"] + 10)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] * 0.65, box["y"] + 10)
    page.mouse.up()
    expect(page.get_by_role("region", name="Range")).to_contain_text("all lanes: 2 spans")
    page.get_by_label("Search spans").fill("GEMM")
    expect(page.get_by_text("1 span, 100 µs")).to_be_visible()
    page.get_by_label("Search spans").press("Enter")
    expect(details.get_by_role("heading").first).to_have_text("gemm")
