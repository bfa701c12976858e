"""Errors that a user can act on. The web layer turns them into HTTP errors, the CLI into exit status 2."""

import importlib
from types import ModuleType


class MindViewError(Exception):
    """The message is a sentence for the user; `code` is a stable word for programs."""

    code = "error"

    def __init__(self, message: str, code: str | None = None) -> None:
        super().__init__(message)
        self.code = code or self.code


class BadInput(MindViewError):
    code = "bad_input"


class NotFound(MindViewError):
    code = "not_found"


class TooLarge(MindViewError):
    code = "too_large"


class NotReady(MindViewError):
    """A wait reached its limit. The same request may work later."""

    code = "not_ready"


def import_extra(module: str, extra: str, purpose: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        hint = f'pip install ".[{extra}]"'
        raise BadInput(
            f"{purpose} needs {module}. In MindView's source folder, run: {hint}", "missing_extra"
        ) from error
