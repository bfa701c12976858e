"""Ask for the token: as a Bearer header from scripts, and once from a browser, which then keeps a cookie."""

import hmac
import os
from pathlib import Path
from urllib.parse import unquote, unquote_plus

from flask import Flask, Response, request
from werkzeug.exceptions import TooManyRequests

from mindview.web.attempts import Attempts
from mindview.web.errors import error_response
from mindview.web.guards import split_host

PUBLIC_ENDPOINTS = "asset", "health"  # Any other is guarded, including those to come.
COOKIE_SECONDS = 30 * 24 * 3600
MESSAGE_SLOT = "<!-- message -->"


def require_token(app: Flask, token: str, login_page: Path) -> None:
    login = _Login(token, login_page)

    @app.before_request
    def check() -> Response | None:
        if request.endpoint == "page":
            return login.before_page()
        if request.endpoint in PUBLIC_ENDPOINTS or login.is_known():
            return None
        message = "This server needs its token. Send the header `Authorization: Bearer TOKEN`, or log in."
        return _challenge(error_response(401, "unauthorized", message))

    app.add_url_rule("/logout", "logout", login.log_out, methods=["POST"])


class _Login:
    """The login page stands in for the dashboard at the same URL, so a deep link survives it."""

    def __init__(self, token: str, page: Path) -> None:
        self._token, self._page, self._attempts = os.fsencode(token), page, Attempts()
        self._sessions: dict[str, bool] = {}  # The good cookies met so far, and whether they still hold.

    def is_known(self) -> bool:
        cookies = request.cookies.getlist(_cookie_name())
        if any(map(self._sessions.get, cookies)):
            return True  # Whoever is logged in stays so, while another at the same address guesses.
        scheme, _, given = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() == "bearer" and self._is_token(given, encoding="latin-1"):  # As WSGI decoded it.
            return True
        return any(map(self._is_session, cookies))

    def before_page(self) -> Response | None:
        try:
            return self._before_page()
        except TooManyRequests as error:
            response = self._form(error.description or "")
            response.status_code, response.retry_after = 429, error.retry_after
            return response

    def log_out(self) -> Response:
        cookies = request.cookies.getlist(_cookie_name())
        self._sessions.update((cookie, False) for cookie in cookies if cookie in self._sessions)
        return _with_cookie("./", "", 0)

    def _before_page(self) -> Response | None:
        pairs = request.query_string.decode("latin-1").split("&")
        linked = [pair for pair in pairs if unquote_plus(pair.partition("=")[0]) == "token"]
        # In a link that was pasted together, + is itself. In one that a program encoded, it is a space.
        given = [[unquote(text), unquote_plus(text)] for _, _, text in (x.partition("=") for x in linked)]
        given += [[typed] for typed in request.form.getlist("token")]
        admitted = any(self._is_token(*readings) for readings in given)
        if not admitted and request.method == "POST":
            return _challenge(self._form("That is not this server's token."))
        if not admitted and not self.is_known():
            stale = "The token in this link is not valid. The server may have been restarted."
            return self._form(stale if linked else "")
        if not given:
            return None
        self._sessions[cookie := self._cookie(os.urandom(12).hex())] = True
        query = "&".join(pair for pair in pairs if pair not in linked)
        return _with_cookie(f"./?{query}" if query else "./", cookie, COOKIE_SECONDS)

    def _cookie(self, nonce: str) -> str:
        return f"{nonce}.{hmac.new(self._token, nonce.encode(), 'sha256').hexdigest()}"

    def _is_session(self, cookie: str) -> bool:
        """A cookie from before a restart. It follows from the token, so a wrong one is a guess too."""
        expected = self._cookie(cookie.partition(".")[0]).encode()
        return self._guess(cookie, [cookie.encode()], expected) and self._sessions.setdefault(cookie, True)

    def _is_token(self, *readings: str, encoding: str = "utf-8") -> bool:
        return self._guess(
            readings[0], [x.encode(encoding, "replace").strip() for x in readings], self._token
        )

    def _guess(self, given: str, readings: list[bytes], expected: bytes) -> bool:
        address = request.remote_addr or ""
        if seconds := self._attempts.wait_seconds(address):
            raise TooManyRequests(f"Too many wrong tokens. Try again in {seconds} s.", retry_after=seconds)
        if not (right := any(hmac.compare_digest(reading, expected) for reading in readings)):
            self._attempts.add_wrong(address, given)
        return right

    def _form(self, message: str) -> Response:
        page = self._page.read_text("utf-8").replace(MESSAGE_SLOT, message)
        return Response(page, headers={"Cache-Control": "no-store"})


def _with_cookie(location: str, value: str, seconds: int) -> Response:
    """A relative address and a cookie with no path suit any prefix, even one that a proxy hides."""
    response = Response(status=303, headers={"Location": location})
    response.cache_control.no_store = True
    cookie = f"{_cookie_name()}={value}; Max-Age={seconds}; HttpOnly"
    https = request.is_secure or request.headers.get("X-Forwarded-Proto") == "https"
    response.headers.add("Set-Cookie", f"{cookie}; SameSite=Lax{'; Secure' * https}")
    if request.headers.get("Sec-Fetch-Dest") == "iframe":
        # A notebook on another site keeps only this kind, which the browser ties to that site.
        response.headers.add("Set-Cookie", f"{cookie}; SameSite=None; Secure; Partitioned")
    return response


def _cookie_name() -> str:
    """Browsers share cookies between the ports of a host, and each port may be another server."""
    _, port = split_host(request.headers.get("Host", ""))
    return f"mindview_{port}" if port else "mindview"


def _challenge(response: Response) -> Response:
    response.status_code = 401
    response.headers["WWW-Authenticate"] = 'Bearer realm="MindView"'
    return response
