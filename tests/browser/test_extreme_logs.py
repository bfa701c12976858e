"""The page stays alive over extreme logs, and under a catastrophic regex."""

from playwright.sync_api import expect

from tests.support import Log, curve, extremes

LONG_NAME = "a" * 80 + "!"
CATASTROPHIC = "^(a+)+$|^values-.*|^loss$"  # The browser's own engine would not return from the first choice.


def test_extreme_charts_are_drawn_and_no_regex_hangs_the_tab(tmp_path, serve, page):
    extremes.write_all(tmp_path)
    log = Log(tmp_path / LONG_NAME)
    log.write(log.scalars(curve(1, 3), LONG_NAME))
    page.goto(f"{serve(tmp_path).url}?view=scalars")
    main, runs = page.get_by_role("main"), page.get_by_role("list", name="Runs").get_by_role("listitem")
    expect(main.get_by_text(LONG_NAME).first).to_be_visible()
    page.get_by_placeholder("Search tags").fill(CATASTROPHIC)
    expect(main.get_by_text(LONG_NAME)).to_have_count(0)
    expect(main.locator("canvas").first).to_be_visible()
    page.get_by_placeholder("Filter runs").fill(CATASTROPHIC)
    expect(runs).to_have_count(len(extremes.VALUES))
    expect(main.locator("canvas").first).to_be_visible()
