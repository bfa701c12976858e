"""Give every error the same shape."""

from flask import Flask, Response
from msgspec import Struct
from werkzeug.exceptions import HTTPException

from mindview.errors import MindViewError, NotFound, NotReady, TooLarge
from mindview.jsonify import to_json
from mindview.wording import encodable


class ErrorDetail(Struct, frozen=True):
    code: str
    message: str


class ErrorAnswer(Struct, frozen=True):
    error: ErrorDetail


def error_response(status: int, code: str, message: str) -> Response:
    detail = ErrorDetail(code, encodable(message))
    return Response(to_json(ErrorAnswer(detail)), status, content_type="application/json")


def status_of(error: MindViewError) -> int:
    statuses = (NotFound, 404), (TooLarge, 413), (NotReady, 503)
    return next((status for kind, status in statuses if isinstance(error, kind)), 400)


def handle_errors(app: Flask) -> None:
    @app.errorhandler(MindViewError)
    def refused(error: MindViewError) -> Response:
        return error_response(status_of(error), error.code, str(error))

    @app.errorhandler(HTTPException)
    def failed(error: HTTPException) -> Response:
        response = error_response(
            error.code or 500, error.name.lower().replace(" ", "_"), error.description or ""
        )
        response.headers.extend(
            (name, value) for name, value in error.get_headers() if name != "Content-Type"
        )
        return response
