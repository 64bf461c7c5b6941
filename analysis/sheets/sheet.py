"""A table of text that describes samples or genes."""

from typing import Self

from pydantic import BaseModel, ConfigDict, model_validator


class Sheet(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    by_position: bool = False  # the rows have no names, and follow the arrays' order, as in a CLS file

    @model_validator(mode="after")
    def _is_a_table(self) -> Self:
        if not self.columns or len(set(self.columns)) < len(self.columns):
            raise ValueError("a sheet needs columns, each with a name of its own")
        if any(len(row) != len(self.columns) for row in self.rows):
            raise ValueError("every row of a sheet needs one cell for each column")
        return self

    def column(self, name: str) -> list[str]:
        index = self.columns.index(name)
        return [row[index] for row in self.rows]
