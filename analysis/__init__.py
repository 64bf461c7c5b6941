"""Concolor's science: files in, result files out, with no server."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from analysis.clustering.linkage import linkage
    from analysis.dataset import Dataset
    from analysis.errors import InputError
    from analysis.formats import read

__version__ = "0.1.0"
__all__ = ["Dataset", "InputError", "linkage", "read"]

_HOMES = {"Dataset": "dataset", "InputError": "errors", "linkage": "clustering.linkage", "read": "formats"}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that reading a declaration loads neither NumPy nor numba.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"analysis.{_HOMES[name]}"), name)
