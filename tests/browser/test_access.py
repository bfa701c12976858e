"""Logging in, proxies and frames, in a browser."""

import re
import sys
from pathlib import Path
from types import ModuleType

import pytest
from playwright.sync_api import expect

from mindview import notebook
from tests.conftest import Server
from tests.support import SAMPLES

TOKEN = "correct horse"
CHART = "figure[aria-busy=false] canvas"
DOCS = Path(__file__).parents[2] / "docs" / "deployment.md"
DOCUMENTED = re.search(r"```nginx\n(.*?)```", DOCS.read_text(), re.DOTALL)[1]
KEEPS = "location /mindview/ { proxy_pass http://127.0.0.1:8080; }"
STRIPS = "location /mindview/ { proxy_pass http://127.0.0.1:8080/; }"


@pytest.fixture(scope="module")
def servers(tmp_path_factory):
    flags = SAMPLES / "tensorboard/torch", "--port", 0, "--token", TOKEN
    servers = {
        prefix: Server(
            *flags, "--workspace", tmp_path_factory.mktemp("workspace"), "--url-path-prefix", prefix
        )
        for prefix in ("", "mindview/")
    }
    yield servers
    for server in servers.values():
        server.stop()


def log_in(page, token=TOKEN):
    page.get_by_label("Token").fill(token)
    page.get_by_role("button", name="Log in").click()


def test_login_keeps_the_view_and_comes_back_when_the_cookie_ends_or_the_user_logs_out(servers, page):
    link = f"{servers[''].url}?view=scalars&tags=loss"
    page.goto(link)
    expect(page.get_by_label("Token")).to_be_focused()
    log_in(page, "wrong")
    expect(page.get_by_role("alert")).to_have_text("That is not this server's token.")
    for leave in page.context.clear_cookies, page.get_by_role("button", name="Log out").click:
        log_in(page)
        expect(page.locator(CHART).first).to_be_visible()
        assert (page.url, page.evaluate("document.cookie")) == (link, "")
        leave()
        expect(page.get_by_role("heading", name="Log in to MindView")).to_be_visible()
    page.errors[:] = [error for error in page.errors if "401" not in error]


@pytest.mark.parametrize(
    ("location", "prefix", "root"),
    [
        (KEEPS, "mindview/", "/mindview"),
        (STRIPS, "mindview/", "/mindview"),
        (STRIPS, "", ""),
        (DOCUMENTED, "", "/mindview"),
    ],
    ids=["kept", "stripped", "stripped unknown to MindView", "documented"],
)
def test_behind_nginx(servers, nginx, page, location, prefix, root):
    base = nginx(location.replace("8080", str(servers[prefix].port))) + "/mindview/"
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(f"{base[:-1]}?view=images&token=correct+horse")
    expect(page.locator("main img").first).not_to_have_js_property("naturalWidth", 0)
    assert page.url == f"{base}?view=images"
    assert [cookie["path"] for cookie in page.context.cookies()] == ["/mindview"]
    listing = page.locator("main img").first.evaluate("img => img.src").replace("/images/data?", "/images?")
    (item, *_) = page.request.get(listing).json()["items"]
    assert item["url"].startswith(f"{root}/api/v1/")

    with page.expect_response("**/embeddings/sprite?*") as sprite:
        page.goto(f"{base}?view=embeddings&of=cnn")
    assert sprite.value.ok
    page.goto(f"{base}?view=run&name=cnn")
    with page.expect_response(lambda answer: answer.request.method == "PUT") as saved:
        page.get_by_label("Note", exact=True).fill(base)
        page.keyboard.press("Tab")
    assert saved.value.ok
    assert all(url.startswith(base) for url in asked[1:])


def test_only_a_notebooks_server_shows_in_another_sites_frame(servers, nginx, page):
    """`localhost` and 127.0.0.1 are different sites, as a notebook and its kernel's server usually are."""
    try:
        shown = notebook._show.main(
            [str(SAMPLES / "tensorboard/torch"), "--token", TOKEN], standalone_mode=False
        )
        frames = f"{shown['text/html']}<iframe src={servers[''].url}></iframe>"
        origin = nginx(f"location /notebook {{ default_type text/html; return 200 '{frames}'; }}")
        page.goto(f"{origin.replace('127.0.0.1', 'localhost')}/notebook")
        frame = page.frame_locator("iframe[title=MindView]")
        log_in(frame)
        expect(frame.locator(CHART).first).to_be_visible()
    finally:
        notebook.stop_servers()
    assert any("frame-ancestors" in error for error in page.errors)
    page.errors[:] = [error for error in page.errors if not re.search("frame-ancestors|404", error)]


def test_a_notebook_behind_a_hub_gets_a_token_for_the_hubs_host(nginx, page, monkeypatch):
    monkeypatch.setenv("JUPYTERHUB_SERVICE_PREFIX", "/user/ada/")
    try:
        frame = notebook._show.main([str(SAMPLES / "tensorboard/torch")], standalone_mode=False)["text/html"]
        port = re.search(r"/proxy/(\d+)/\?token=", frame)[1]
        origin = nginx(
            f"location /notebook {{ default_type text/html; return 200 '{frame}'; }} "
            f"location /user/ada/proxy/{port}/ {{ proxy_pass http://127.0.0.1:{port}/; "
            "proxy_set_header Host hub.test; } location /favicon.ico { return 204; }"
        )
        assert page.request.get(f"{origin}/user/ada/proxy/{port}/api/v1/runs").status == 401
        page.goto(f"{origin}/notebook")
        expect(page.frame_locator("iframe").locator(CHART).first).to_be_visible()
    finally:
        notebook.stop_servers()


def test_in_colab_the_frame_goes_through_colabs_proxy(nginx, page, monkeypatch):
    monkeypatch.setitem(sys.modules, "google.colab", ModuleType("google.colab"))
    try:
        frame = notebook._show.main([str(SAMPLES / "tensorboard/torch")], standalone_mode=False)["text/html"]
        port = re.search(r":(\d+)/\?token=", frame)[1]
        proxy = nginx(f"location ~ . {{ proxy_pass http://127.0.0.1:{port}; proxy_set_header Host x.test; }}")
        origin = nginx(f"location ~ . {{ default_type text/html; return 200 '{frame}'; }}")
        kernel = f"{{proxyPort: async (port) => port === {port} && '{proxy}'}}"
        page.add_init_script(f"window.google = {{colab: {{kernel: {kernel}}}}}")
        page.goto(origin)
        expect(page.locator("iframe")).to_have_attribute("src", re.compile(f"^{proxy}/\\?token="))
        expect(page.frame_locator("iframe").locator(CHART).first).to_be_visible()
    finally:
        notebook.stop_servers()


@pytest.mark.parametrize("bound", ["gpu7", "127.0.0.1"])
def test_a_remote_notebooks_frame_goes_to_the_notebooks_host_or_says_how(page, bound):
    frame = notebook._frame(f"http://{bound}:1234/?token=t", 300)
    page.route("**/*", lambda route: route.fulfill(content_type="text/html", body=""))
    page.route("**/lab", lambda route: route.fulfill(content_type="text/html", body=frame))
    page.goto("http://jupyter.localhost:8888/lab")
    if bound == "gpu7":
        expect(page.locator("iframe")).to_have_attribute("src", "http://jupyter.localhost:1234/?token=t")
    else:
        expect(page.get_by_text("add --bind_all")).to_be_visible()
    page.errors[:] = [error for error in page.errors if not error.startswith("Fetched")]  # All were mocked.
