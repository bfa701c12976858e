"""The Host check, the token, cross-site writes and --read-only, over every route there is."""

import time
from types import SimpleNamespace

import pytest

from mindview.web import attempts
from mindview.web.mindinsight.routes import ROUTES as MINDINSIGHT_ROUTES
from mindview.web.routing import all_routes
from mindview.web.tensorboard.routes import ROUTES as TENSORBOARD_ROUTES
from tests.support import values

TOKEN = "s3cret +é"
BEARER = {"Authorization": f"Bearer {TOKEN}".encode().decode("latin-1")}
ROUTES = [
    ("GET", "/api/v1/openapi.json"),
    *((method, f"/api/v1{route.path}") for route in all_routes() for method in route.methods),
    *((method, f"/v1/mindinsight/{path}") for path, views in MINDINSIGHT_ROUTES.items() for method in views),
    *((method, f"/data/{path}") for path in TENSORBOARD_ROUTES for method in ("GET", "POST")),
]
WRITES = [(method, path) for method, path in ROUTES if method not in ("GET", "POST")]
NOTE = {"run": ["run"], "text": "mine"}


@pytest.fixture
def app(client, tmp_path):
    values.write(tmp_path / "run", values.image())
    return lambda **settings: client(tmp_path, **settings)


def refusal(answer):
    return answer.status_code, answer.json["error"]["code"]


def test_loopback_answers_only_to_its_own_names(app):
    api = app(allowed_hosts=("gpu7", "*.lab.test"))
    for host in (
        "localhost:9",
        "LOCALHOST.",
        "127.0.0.1:80",
        "[::1]:8080",
        "a.localhost",
        "gpu7:1",
        "x.lab.test",
    ):
        assert api.get("/api/v1/runs", headers={"Host": host}).status_code == 200, host
    for host in "other.test", "localhost.other.test", "127.0.0.1.other.test", "x@localhost", "gpu77", "[":
        for path in "/", "/api/v1/runs", "/data/runs":
            assert refusal(api.get(path, environ_overrides={"HTTP_HOST": host})) == (403, "foreign_host"), (
                host
            )
    message = api.get("/", headers={"Host": "other.test:8080"}).json["error"]["message"]
    assert message.endswith("--allowed-host other.test")


def test_beyond_loopback_any_host_will_do_until_some_are_named(app):
    foreign = {"Host": "other.test"}
    assert app(exposed=True).get("/api/v1/runs", headers=foreign).status_code == 200
    assert app(exposed=True, allowed_hosts=("gpu7",)).get("/api/v1/runs", headers=foreign).status_code == 403
    assert app(allowed_hosts=("*",)).get("/api/v1/runs", headers=foreign).status_code == 200


def test_every_route_needs_the_token(app):
    api = app(token=TOKEN)
    for method, path in ROUTES:
        for headers in {}, {"Authorization": "Bearer wrong"}:
            answer = api.open(path, method=method, headers=headers, query_string={"token": TOKEN})
            assert refusal(answer) == (401, "unauthorized"), path
            assert answer.headers["WWW-Authenticate"].startswith("Bearer")
        assert api.open(path, method=method, headers=BEARER).status_code != 401, path
    (image,) = api.get("/api/v1/images?run=run&tag=t", headers=BEARER).json["items"]
    assert api.get(image["url"]).status_code == 401
    assert api.get(image["url"], headers=BEARER).data == values.PNG


def test_the_link_sets_a_cookie_and_leaves_the_address(app):
    api = app(token=TOKEN)
    assert "link is not valid" in api.get("/?token=old").text
    answer = api.get("/", query_string={"view": "text", "token": TOKEN, "run": "a b"})
    assert (answer.status_code, answer.location) == (303, "./?view=text&run=a+b")
    cookie = answer.headers["Set-Cookie"]
    assert cookie.endswith("; HttpOnly; SameSite=Lax")
    assert "s3cret" not in cookie
    assert api.get("/api/v1/runs").status_code == 200
    assert 'id="root"' in api.get("/").text
    assert api.get("/?token=old").location == "./"


def test_the_form_logs_in_for_as_long_as_the_token_stays(app):
    api = app(token=TOKEN)
    assert api.post("/", data={"token": "wrong"}).status_code == 401
    assert api.get("/api/v1/runs").status_code == 401
    answer = api.post("/", data={"token": TOKEN}, headers={"X-Forwarded-Proto": "https"})
    assert answer.headers["Set-Cookie"].endswith("; Secure")
    for token, status in (TOKEN, 200), ("another", 401):
        restarted = app(token=token)
        restarted.set_cookie("mindview", api.get_cookie("mindview").value)
        assert restarted.get("/api/v1/runs").status_code == status


@pytest.mark.parametrize(
    ("token", "link"), [("a+b", "a+b"), ("a+b", "a%2Bb"), ("a b", "a+b"), ("a/b=", "a/b=")]
)
def test_a_token_can_be_pasted_into_a_link(app, token, link):
    assert app(token=token).get(f"/?token={link}&view=text").location == "./?view=text"


def test_logging_out_ends_the_session_even_for_a_copy_of_its_cookie(app):
    api = app(token=TOKEN)
    api.post("/", data={"token": TOKEN})
    cookie = api.get_cookie("mindview").value
    assert refusal(api.post("/logout", headers={"Sec-Fetch-Site": "cross-site"})) == (403, "cross_site")
    assert api.post("/logout").status_code == 303
    assert not api.get_cookie("mindview")
    api.set_cookie("mindview", cookie)
    assert api.get("/api/v1/runs").status_code == 401


@pytest.mark.parametrize(
    "guess",
    [
        lambda api, text: api.post("/", data={"token": text}),
        lambda api, text: api.get(f"/?token={text}"),
        lambda api, text: api.get("/data/runs", headers={"Authorization": f"Bearer {text}"}),
        lambda api, text: api.set_cookie("mindview", text) or api.get("/api/v1/runs"),
    ],
)
def test_guessing_is_limited_for_that_address_alone(app, guess, monkeypatch):
    api = app(token=TOKEN)
    member = api.application.test_client()
    member.post("/", data={"token": TOKEN})
    assert all(guess(api, "stale").status_code != 429 for _ in range(2 * attempts.MAX_GUESSES))
    assert [guess(api, str(n)).status_code == 429 for n in range(10)] == [False] * 9 + [True]
    locked = api.get("/api/v1/runs", headers=BEARER)
    assert refusal(locked) == (429, "too_many_requests")
    assert 0 < int(locked.headers["Retry-After"]) <= 60
    assert "Too many wrong tokens" in api.post("/", data={"token": TOKEN}).text
    assert member.get("/api/v1/runs").status_code == 200
    assert (
        api.get("/api/v1/runs", headers=BEARER, environ_base={"REMOTE_ADDR": "127.0.0.2"}).status_code == 200
    )
    later = time.monotonic() + attempts.WINDOW_SECONDS
    monkeypatch.setattr(attempts, "time", SimpleNamespace(monotonic=lambda: later))
    assert api.get("/api/v1/runs", headers=BEARER).status_code == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://other.test"},
        {"Origin": "http://localhost:3000"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site", "X-Requested-With": "MindView"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_another_site_cannot_write(app, headers):
    api = app()
    for method, path in [*WRITES, ("POST", "/v1/mindinsight/datavisual/train-job-caches")]:
        assert refusal(api.open(path, method=method, json=NOTE, headers=headers)) == (403, "cross_site")
    preflight = api.options("/api/v1/notes", headers=headers | {"Access-Control-Request-Method": "PUT"})
    assert "Access-Control-Allow-Origin" not in preflight.headers
    assert "mine" not in api.get("/api/v1/notes").text


def test_the_page_and_scripts_can_write(app):
    api, proxied = app(), {"Origin": "http://dashboards.test"}
    for headers in (
        {},
        {"Origin": "http://localhost"},
        proxied | {"Sec-Fetch-Site": "same-origin"},
        proxied | {"X-Requested-With": "MindView"},
    ):
        assert api.put("/api/v1/notes", json=NOTE, headers=headers).status_code == 200


def test_a_read_only_server_refuses_every_write_and_answers_every_question(app):
    api = app(read_only=True)
    assert ("PUT", "/v1/mindinsight/lineagemgr/lineages") in WRITES
    for method, path in ROUTES:
        status = api.open(path, method=method, json=NOTE).status_code
        assert (status == 403) == ((method, path) in WRITES), path
    assert refusal(api.put("/api/v1/notes", json=NOTE)) == (403, "read_only")
    assert "mine" not in api.get("/api/v1/notes").text
    assert api.get("/api/v1/status").json["read_only"]
    assert not app().get("/api/v1/status").json["read_only"]


def test_every_answer_has_a_strict_policy(app):
    api = app(token=TOKEN)
    for path in "/", "/healthz", "/api/v1/runs", "/assets/none.js":
        headers = api.get(path).headers
        policy = dict(part.split(" ", 1) for part in headers["Content-Security-Policy"].split("; "))
        assert policy["default-src"] == "'none'"
        assert policy["script-src"] == policy["style-src"] == policy["frame-ancestors"] == "'self'"
        assert headers["X-Content-Type-Options"] == "nosniff"
    assert "frame-ancestors" not in app(allow_framing=True).get("/").headers["Content-Security-Policy"]


def test_assets_cannot_name_another_file(app):
    api = app(token=TOKEN)
    for name in "../index.html", "..%2f..%2fapp.py", "%2e%2e/%2e%2e/app.py", "%00":
        assert api.get(f"/assets/{name}").status_code == 404, name


def test_health_needs_nothing_and_is_not_someone_looking(app, monkeypatch):
    api, asked = app(token=TOKEN, prefix="/p"), []
    monkeypatch.setattr(api.logs.pool, "ask_for", lambda *names: asked.append(names))
    for path in "/healthz", "/p/healthz":
        assert api.get(path, headers={"Host": "pod.test"}).json == {"status": "ok"}
    assert not asked
    api.get("/api/v1/status", headers=BEARER)
    assert asked


@pytest.mark.parametrize(
    ("prefix", "asked", "forwarded", "root"),
    [
        ("/a b/é", "/a b/é", "", "/a%20b/%C3%A9"),
        ("/p", "", "", "/p"),
        ("/p", "", "/p", "/p"),
        ("/p", "/p", "/p", "/p"),
        ("/p", "/p", "/outer", "/outer/p"),
        ("", "", "/outer/", "/outer"),
        ("", "", "//other.test", "/other.test"),
    ],
)
def test_urls_in_answers_start_at_the_root_that_the_client_sees(app, prefix, asked, forwarded, root):
    answer = app(prefix=prefix).get(
        f"{asked}/api/v1/images?run=run&tag=t", headers={"X-Forwarded-Prefix": forwarded}
    )
    assert answer.json["items"][0]["url"].startswith(f"{root}/api/v1/images/data?")
