"""Logging in, proxies and frames, in a browser."""

import re
from pathlib import Path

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


def test_login_keeps_the_view_and_comes_back_when_the_cookie_ends(servers, page):
    link = f"{servers[''].url}?view=scalars&tags=loss"
    page.goto(link)
    expect(page.get_by_label("Token")).to_be_focused()
    log_in(page, "wrong")
    expect(page.get_by_role("alert")).to_have_text("That is not this server's token.")
    for _ in range(2):
        log_in(page)
        expect(page.locator(CHART).first).to_be_visible()
        assert (page.url, page.evaluate("document.cookie")) == (link, "")
        page.context.clear_cookies()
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
