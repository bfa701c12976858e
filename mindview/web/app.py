"""Assemble the Flask application."""

from pathlib import Path
from urllib.parse import quote

from flask import Flask, Response, request, send_from_directory
from werkzeug.routing import Rule

from mindview.queries.folder import Logs
from mindview.web.body import MAX_BODY_BYTES, LimitedRequest
from mindview.web.compat import add_compatible_routes
from mindview.web.compression import compress_answers
from mindview.web.errors import handle_errors
from mindview.web.guards import add_guards, refuse_writes
from mindview.web.login import require_token
from mindview.web.prefix import below_prefix
from mindview.web.request_log import log_requests
from mindview.web.routing import API_ROOT, find_route, respond
from mindview.web.settings import Settings
from mindview.web.streams import take_turns_streaming

STATIC = Path(__file__).parent / "static"
YEAR_SECONDS = 365 * 24 * 3600


def create_app(logs: Logs, settings: Settings) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.request_class = LimitedRequest
    app.config["MAX_FORM_MEMORY_SIZE"] = MAX_BODY_BYTES
    handle_errors(app)
    if settings.log_level in ("debug", "info"):
        log_requests(app)
    add_guards(app, settings)
    if settings.token:
        logs.needs_token = True
        require_token(app, settings.token, STATIC / "login.html")
    if settings.read_only:
        logs.read_only = True
        refuse_writes(app)
    take_turns_streaming(app)
    compress_answers(app)
    add_compatible_routes(app, logs)
    app.url_map.add(Rule(f"{API_ROOT}/<path:path>", endpoint="api"))

    @app.endpoint("api")
    def api(path: str) -> Response:
        return find_route(f"/{path}", request.method).answer(logs)

    @app.get(f"{API_ROOT}/openapi.json")
    def openapi() -> Response:
        from mindview.web.openapi import document

        return respond(document(quote(request.script_root)))

    @app.get("/healthz")
    def health() -> Response:
        """It leaves the logs alone: a probe is not someone looking, and must not keep remote polls going."""
        return respond({"status": "ok"})

    @app.route("/", methods=("GET", "POST") if settings.token else ("GET",))  # The login form posts here.
    def page() -> Response:
        return send_from_directory(STATIC, "index.html")

    @app.get("/assets/<path:name>")
    def asset(name: str) -> Response:
        return send_from_directory(STATIC / "assets", name, max_age=YEAR_SECONDS)  # Names carry a hash.

    app.wsgi_app = below_prefix(app.wsgi_app, settings.prefix)  # type: ignore[method-assign, assignment]
    return app
