"""The corrections that a user can make to how a file is read."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from analysis.params import Params
from analysis.scale import Scale


def _as_address(column: Any) -> Any:
    return f"@{column}" if type(column) is int else column


def _as_list(given: Any) -> Any:
    return (given,) if isinstance(given, str | int) else given


# A column's name, or its position counted from 1: "@3", or "@4-9" for a run of them.
Address = Annotated[str, BeforeValidator(_as_address)]
Addresses = Annotated[tuple[Address, ...], BeforeValidator(_as_list)]


class ReadOptions(Params):
    """Whatever is left out is worked out from the file."""

    scale: Scale | None = Field(None, description="What kind of numbers the file holds.")
    sheet: str | None = Field(None, description="The sheet of an Excel workbook, by name or number.")
    id_column: Address | None = Field(
        None, title="Id column", description="The column of gene ids, by name or by position, as in @2."
    )
    annotation_columns: Addresses = Field(
        (), title="Annotation columns", description="Columns that describe genes, by name or position."
    )
    array_columns: Addresses = Field(
        (), title="Array columns", description="All the columns that are arrays, by name or as in @4-9."
    )
    ignored_columns: Addresses = Field(
        (), title="Ignored columns", description="Columns to leave out, by name or position."
    )
    transpose: bool | None = Field(None, description="The rows are arrays and the columns are genes.")
    header_line: int | None = Field(
        None, ge=0, title="Header line", description="The line that names the columns; 0 if there is none."
    )
    separator: Literal["tab", "comma", "semicolon", "bar", "space"] | None = Field(
        None, description="What stands between the cells of a line."
    )
    decimal: Literal["point", "comma"] | None = Field(
        None, title="Decimal mark", description="Whether one and a half is written 1.5 or 1,5."
    )
    missing: Annotated[tuple[str, ...], BeforeValidator(_as_list)] = Field(
        (), title="Also missing", description="Further words or numbers that stand for a missing value."
    )
    pad_short_rows: bool = Field(
        False, title="Pad short rows", description="Take the cells that a short row lacks as missing."
    )
