"""Reading and writing data files."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from analysis.formats.reading import Reading, read, read_files
    from analysis.formats.writing import write, write_table

__all__ = ["Reading", "read", "read_files", "write", "write_table"]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that the options and the report load neither NumPy nor polars.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    home = "writing" if name.startswith("write") else "reading"
    return getattr(import_module(f"{__name__}.{home}"), name)
