"""A tracked run's page in a browser: its writer, its tables, and its console while it grows."""

import json

from playwright.sync_api import expect

from tests.support.trackers import framed, history, output, write


def test_tables_and_a_live_console(page, serve, tmp_path):
    rows = [[number, f"<i>row {number}</i>"] for number in range(60)]
    write(tmp_path / "a/files/t.json", json.dumps({"columns": ["n", "text"], "data": rows}))
    records = [history(3, loss=1, preds={"_type": "table-file", "path": "t.json"})]
    records += [output(f"\r 10%\r100% <b>{number}</b>\n") for number in range(300)]
    log = write(tmp_path / "a/run-a.wandb", framed(records))
    page.goto(f"{serve(tmp_path).url}?view=run&name=a")
    expect(page.get_by_role("region", name="Written by")).to_contain_text("Weights & Biases")

    table = page.get_by_role("region", name="Table preds")
    expect(table).to_contain_text("1–50 of 60 rows")
    table.get_by_role("button", name="Later rows").click()
    expect(table.locator("tbody tr")).to_have_count(10)
    for _ in range(2):
        table.get_by_role("button", name="n", exact=True).click()
    expect(table.locator("tbody tr").first).to_have_text("59<i>row 59</i>")

    screen = page.get_by_role("log", name="Console output")
    expect(screen).to_contain_text("100% <b>299</b>")
    expect(screen).not_to_contain_text("10%")
    write(log, framed([*records, output("the end")])[log.stat().st_size :], "a")
    expect(screen).to_contain_text("the end")
    assert screen.evaluate("pre => pre.scrollHeight - pre.clientHeight - pre.scrollTop") < 4
    page.get_by_role("searchbox", name="Search the console").fill("<b>7<")
    expect(screen).to_have_text("100% <b>7</b>")
