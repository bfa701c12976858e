"""Errors that a user can act on. The web layer turns them into HTTP errors, the CLI into exit status 2."""

import importlib
from types import ModuleType

LOG_CHANGED = "log_changed"  # The code for a log that is no longer the one that was read.


class MindViewError(Exception):
    """The message is a sentence for the user; `code` is a stable word for programs."""

    code = "error"

    def __init__(self, message: str, code: str | None = None) -> None:
        super().__init__(message)
        self.code = code or self.code

    def fresh(self, message: str | None = None) -> "MindViewError":
        """The same error with no traceback, which would hold on to all that its callers held."""
        return type(self)(message or str(self), self.code)


class BadInput(MindViewError):
    code = "bad_input"


class NotFound(MindViewError):
    code = "not_found"


class TooLarge(MindViewError):
    code = "too_large"


class NotReady(MindViewError):
    """A wait reached its limit. The same request may work later."""

    code = "not_ready"


def log_changed(name: str) -> BadInput:
    return BadInput(f"{name} has changed since it was read. Try again.", LOG_CHANGED)


def import_extra(module: str, extra: str, purpose: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        hint = f'pip install ".[{extra}]"'
        raise BadInput(
            f"{purpose} needs {module}. In MindView's source folder, run: {hint}", "missing_extra"
        ) from error
