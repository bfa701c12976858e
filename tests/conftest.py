"""Fixtures for all tests: loaded logs, a test client, the real command, and a browser."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import urllib.parse
import urllib.request
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from mindview.cli import main
from mindview.logs.folder import Logs
from mindview.web.app import create_app
from mindview.web.settings import Settings
from tests.support import wait_for

_RELAXED = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", max_examples=100, derandomize=True, **_RELAXED)
settings.register_profile("long", max_examples=20_000, **_RELAXED)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))

COMMAND = str(Path(sys.executable).with_name("mindview"))
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def need_program(names, how_to_get):
    """The path of the first of these programs. Without one the test is skipped, except in CI."""
    search = os.pathsep.join([os.environ["PATH"], "/usr/sbin"])
    for name in names:
        if path := shutil.which(name, path=search):
            return path
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"Needs {names[0]}: {how_to_get}")


@pytest.fixture(autouse=True, scope="session")
def private_home(tmp_path_factory):
    """Keep the default workspace out of the user's own folders."""
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MINDVIEW_WORKSPACE", str(home))
        yield


@pytest.fixture
def load(tmp_path_factory):
    """`load(logdir)` gives loaded Logs; call `refresh()` on them after changing the files."""
    opened = []

    def load(logdir, workspace=None):
        opened.append(Logs.read(logdir, workspace or tmp_path_factory.mktemp("workspace")))
        return opened[-1]

    yield load
    for logs in opened:
        logs.close()


@pytest.fixture
def client(load):
    """`client(logdir)` gives a Flask test client, with its Logs as `.logs`. Keywords are Settings."""

    def client(logdir, workspace=None, **settings):
        logs = load(logdir, workspace)
        app = create_app(logs, Settings(**settings))
        app.testing = True
        client = app.test_client()
        client.logs = logs
        return client

    return client


@pytest.fixture
def run_cli(monkeypatch, capsys):
    """`run_cli(*arguments)` runs the command in this process, and gives its status, output and errors."""

    def run_cli(*arguments):
        monkeypatch.setattr(sys, "argv", ["mindview", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code or 0, *capsys.readouterr()

    return run_cli


class Server:
    """The installed command, running. `url` ends with a slash."""

    def __init__(self, *arguments, command=COMMAND, **options):
        self.process = subprocess.Popen(
            [command, *map(str, arguments)],
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,
            **options,
        )
        self.banner = self.process.stdout.readline()
        assert "http://" in self.banner, f"The server did not start: {self.banner}"
        self.url = re.search(r"http://[^\s?]+", self.banner)[0]
        self.port = urllib.parse.urlsplit(self.url).port
        self.headers = {}

    def get(self, route, **parameters):
        url = f"{self.url}api/v1/{route}?{urllib.parse.urlencode(parameters, doseq=True)}"
        with DIRECT.open(urllib.request.Request(url, headers=self.headers), timeout=60) as answer:
            return json.load(answer)

    def loaded(self):
        wait_for(lambda: not self.get("status")["loading"])
        return self

    def stop(self, signal_number=signal.SIGINT):
        """Signal the whole process group, as a terminal does, and return the exit status."""
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal_number)
        self.process.stdout.close()
        return self.process.wait(30)


@pytest.fixture
def serve(tmp_path_factory):
    """`serve(logdir, *flags)` starts the real command and waits until it has loaded. Later flags win."""
    servers = []

    def serve(logdir, *flags, **options):
        defaults = "--port", 0, "--reload-interval", 0.2, "--workspace", tmp_path_factory.mktemp("workspace")
        servers.append(Server(logdir, *defaults, *flags, **options))
        if "--token" in flags:
            servers[-1].headers["Authorization"] = f"Bearer {flags[flags.index('--token') + 1]}"
        return servers[-1].loaded()

    yield serve
    for server in servers:
        server.stop()


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        names = "chromium", "chromium-browser", "google-chrome", playwright.chromium.executable_path
        executable = need_program(names, "install it, or run .venv/bin/playwright install chromium")
        flags = ["--disable-gpu", "--disable-quic", "--enable-unsafe-swiftshader"]
        browser = playwright.chromium.launch(executable_path=executable, args=flags)
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    """A page that fails the test on a script error, a console error or a request that leaves the server.

    A test that expects errors checks and clears `page.errors`.
    """
    from playwright.sync_api import expect

    expect.set_options(timeout=30_000)
    context = browser.new_context(viewport={"width": 1400, "height": 900})
    page = context.new_page()
    page.errors = errors = []
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    local = re.compile(r"blob:|data:|http://(127\.0\.0\.1|localhost)[:/]")
    page.on("request", lambda request: local.match(request.url) or errors.append(f"Fetched {request.url}"))
    yield page
    # Servers may have stopped before the page has.
    unexpected = [error for error in errors if "net::ERR_" not in error]
    context.close()
    assert not unexpected
