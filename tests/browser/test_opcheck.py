"""The operator check in a browser."""

import re
import shutil

from playwright.sync_api import expect

from benchmarks.dumps import tensor_bytes
from tests.support.dumps import ROOT, SAMPLE, f16


def test_an_investigation(serve, page, tmp_path):
    shutil.copytree(SAMPLE, tmp_path / "logs")
    page.goto(serve(tmp_path / "logs").url)
    panel, tree = page.get_by_role("region", name="Operator", exact=True), page.get_by_role("tree")
    expect(panel).to_contain_text("normParam.epsilon = 1e-05 would give")
    expect(page.locator("#layer-50")).to_have_attribute("data-verdict", "fail")
    expect(page.locator("#layer-0")).to_have_attribute("data-verdict", "pass")
    for name in "Expected", "Actual", "Difference":
        expect(panel.get_by_role("figure", name=name)).to_have_attribute("aria-busy", "false")
    expect(panel.get_by_label("Error histogram")).to_be_visible()

    tree.press("ArrowDown")
    tree.press("ArrowDown")
    expect(panel).to_contain_text("hasBias = false would give")
    expect(page).to_have_url(re.compile("op=50_0_1_0"))

    page.locator("#layer-50_0_7").click()
    expect(panel).to_contain_text("relative error misleads")
    page.get_by_role("button", name="msit", exact=True).click()
    expect(page.locator("#layer-50_0_7")).to_have_attribute("data-verdict", "fail")
    with page.expect_download() as download:
        page.get_by_role("button", name="Report").click()
        page.get_by_role("menuitem", name="CSV").click()
    assert download.value.path().read_text().count(",fail,") == 7

    page.get_by_role("button", name="1 unreadable").click()
    expect(tree.get_by_role("treeitem")).to_have_count(2)
    page.locator("#layer-50_3").click()
    expect(panel).to_contain_text("is cut short")
    damaged = tmp_path / "logs" / ROOT.relative_to(SAMPLE) / "50_Decoder_layer/3_ElewiseOperation"
    (damaged / "after/outtensor0.bin").write_bytes(tensor_bytes(f16([[0] * 64] * 24)))
    expect(panel).to_contain_text("is wrong in")
    expect(panel.get_by_role("figure", name="Difference")).to_be_visible()
