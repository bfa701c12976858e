"""MindView: a dashboard and REST API for training logs and model graphs."""

from __future__ import annotations

from mindview.version import __version__

TYPE_CHECKING = False  # Every command imports this module, so it loads nothing, not even `typing`.
if TYPE_CHECKING:
    from mindview.analysis.findings.model import Finding
    from mindview.api import Reader, Scalars, open
    from mindview.errors import MindViewError
    from mindview.notebook import load_ipython_extension

__all__ = ["Finding", "MindViewError", "Reader", "Scalars", "__version__", "load_ipython_extension", "open"]

_HOMES = {
    "Finding": "analysis.findings.model",
    "MindViewError": "errors",
    "Reader": "api",
    "Scalars": "api",
    "load_ipython_extension": "notebook",
    "open": "api",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
