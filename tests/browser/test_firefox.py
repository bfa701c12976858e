"""Every view draws in Firefox. Playwright cannot drive Debian's build, so Mozilla's Marionette does."""

import json
import re
import subprocess

import pytest
from marionette_driver.marionette import Marionette

from tests.conftest import Server, need_program
from tests.support import CHECKOUT, SAMPLES, wait_for

# Each view's address, and something that is there once it has drawn.
CHART = "figure[aria-busy=false] canvas"
VIEWS = {
    "scalars": ("", CHART),
    "runs": ("", "[role=row], tr"),
    "findings": ("", "li"),
    "compare": ("&a=trainings/run_00&b=trainings/run_01", "table"),
    "run": ("&name=trainings/run_00", "textarea"),
    "images": ("", "img"),
    "audio": ("", "audio"),
    "histograms": ("", "figure svg"),
    "tensors": ("", CHART),
    "text": ("", "section p"),
    "pr-curves": ("", "figure svg"),
    "landscapes": ("", "canvas"),
    "embeddings": ("", "canvas"),
    "graphs": ("", "svg text"),
    "graph-diff": ("", "svg text"),
    "profiler": ("", "section h3"),
    "opcheck": ("", "[role=tree]"),
}
PREFERENCES = {"marionette.port": 0, "network.dns.forceResolve": "127.0.0.1"}  # It calls no one.
SCRIPT_ERRORS = """return Services.console.getMessageArray()
    .filter((each) => each.sourceName?.startsWith(arguments[0]) && !(each.flags & 9))  // No warning or note.
    .map(String)"""


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    program, profile = need_program(["firefox-esr", "firefox"], "install it"), tmp_path_factory.mktemp("fox")
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});" for name, value in PREFERENCES.items())
    (profile / "user.js").write_text("\n".join(lines))
    flags = "--headless", "--marionette", "--remote-allow-system-access", "--profile", profile
    with subprocess.Popen([program, *flags], env={"HOME": str(profile)}) as process:
        try:
            port = profile / "MarionetteActivePort"
            browser = Marionette(port=int(wait_for(lambda: port.exists() and port.read_text(), 120)))
            browser.start_session()
            browser.set_window_rect(width=1400, height=900)
            yield browser
            browser.delete_session()
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    server = Server(SAMPLES, "--port", 0, "--workspace", tmp_path_factory.mktemp("workspace"))
    yield server.loaded()
    server.stop()


def test_no_view_is_left_out():
    definitions = (path.read_text() for path in CHECKOUT.glob("frontend/src/views/*/view.ts*"))
    assert {re.search(r'id: "(.*?)"', text)[1] for text in definitions} == VIEWS.keys()


@pytest.mark.parametrize("view", VIEWS)
def test_a_view_draws(firefox, server, view):
    query, drawn = VIEWS[view]
    firefox.navigate(f"{server.url}?view={view}{query}")
    wait_for(lambda: firefox.find_elements("css selector", f"main :is({drawn})"))
    assert not re.search(
        r"(view|part|page) failed|Could not load", firefox.find_element("tag name", "body").text
    )
    with firefox.using_context("chrome"):
        assert firefox.execute_script(SCRIPT_ERRORS, [server.url]) == []
