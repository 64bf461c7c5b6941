"""A reference file as numbered lines, and refusals that name one."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import polars as pl

from analysis.errors import InputError


@dataclass(frozen=True)
class Text:
    name: str  # as the user knows it
    path: Path  # UTF-8

    @cached_property
    def start(self) -> str:
        with self.path.open("rb") as stream:
            return stream.read(1 << 16).decode(errors="ignore")

    def lines(self) -> pl.LazyFrame:
        """Those that hold anything, as `number` and `line`."""
        lines = pl.scan_lines(self.path, name="line", glob=False).with_row_index("number", 1)
        return lines.filter(pl.col("line").str.contains(r"\S"))

    def refusal(self, number: int, problem: str) -> InputError:
        return InputError(f"{self.name}, line {number}: {problem}")

    def check(self, lines: pl.DataFrame, holds: pl.Expr, problem: str) -> None:
        """Refuses the first line of which `holds` is not true."""
        wrong = lines.filter(~holds.fill_null(False))
        if len(wrong):
            raise self.refusal(wrong["number"][0], problem)
