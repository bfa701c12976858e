"""Two trainings side by side, and renaming, splitting and joining on a training's page."""

from playwright.sync_api import expect

from tests.support.trainings import falling, write


def test_two_trainings_side_by_side(tmp_path, serve, page):
    write(tmp_path / "a", {"val_loss": falling(0, 60)}, lr=0.1, seed=1)
    log = write(tmp_path / "<b>", {"val_loss": falling(0, 29)}, lr=0.2, seed=1)
    page.goto(f"{serve(tmp_path).url}?view=compare&a=a")
    expect(page.get_by_text("The curves do not part")).to_be_visible()
    expect(page.get_by_role("region", name="Settings that differ").locator("tbody td")).to_have_text(
        ["lr", "0.1", "0.2"]
    )
    log.append(log.scalars(falling(30, 60, base=-0.5), "val_loss"))
    expect(page.get_by_text("The curves part at step 30, in val_loss.")).to_be_visible()
    expect(page.get_by_role("cell", name="-0.5", exact=True)).to_be_visible()
    expect(page.locator("figure canvas").first).to_be_visible()
    page.get_by_role("button", name="Swap").click()
    expect(page.get_by_role("cell", name="+0.5", exact=True)).to_be_visible()


def test_rename_split_and_join(tmp_path, serve, page):
    write(tmp_path / "a", falling(0, 50), lr=1)
    write(tmp_path / "b", falling(40, 60), later=1000, lr=1)
    page.goto(f"{serve(tmp_path).url}?view=run&name=b")
    sources = page.get_by_role("region", name="Sources").get_by_role("listitem")
    expect(sources.last).to_contain_text("It resumes a: the settings are equal")
    page.get_by_role("button", name="Rename").click()
    page.get_by_role("textbox", name="Label", exact=True).fill("<i>best")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1, name="<i>best")).to_be_visible()
    page.get_by_role("button", name="Split off b").click()
    expect(sources).to_have_count(1)
    page.get_by_role("button", name="Join with…").click()
    page.get_by_role("button", name="Join", exact=True).click()
    expect(sources.last).to_contain_text("You joined it to a.")
    page.get_by_role("button", name="Undo splits and joins").click()
    expect(sources.last).not_to_contain_text("You joined")
