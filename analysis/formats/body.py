"""Reading the rows of a matrix.

The file is taken a block at a time, so memory holds little more than the result. polars reads a regular block
with an explicit schema. A block that it rejects, or that it could have misread, is read again row by row,
which either copes with it or names the cell at fault.
"""

import re
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import IO

import numpy as np
import polars as pl

from analysis.dataset import Floats
from analysis.errors import InputError
from analysis.formats.cells import NUMBER_LIKE, Notation, as_typed, is_sentence
from analysis.formats.report import ReadError
from analysis.formats.table import MOST_LINES_IN_A_CELL, Record, Table
from analysis.formats.text import count_byte
from analysis.formats.upload import BLOCK_BYTES
from analysis.wording import quoted

_WIDEST_FOR_POLARS = 10_000
_BATCH_CELLS = 500_000


@dataclass(frozen=True)
class _Block:
    after: Record
    until: int
    text: bytes
    lines: int


@dataclass(frozen=True)
class Body:
    table: Table
    names: list[str]
    numeric: list[int]  # the columns to read as numbers; all others are read as text
    untidied: set[int]  # the columns whose text is not kept: calls, and those left out
    notation: Notation
    usual_gap: str | None  # this file's word for a missing value
    pad: bool

    def read(self, after: Record) -> tuple[Floats, dict[int, pl.Series]]:
        """The numbers, and the text of each other column."""
        values = np.empty((max(0, self.table.line_count - after.next_line + 1), len(self.numeric)))
        frames, filled = [], 0
        for numbers, texts in self._parts(after):
            values[filled : filled + len(numbers)] = numbers
            filled += len(numbers)
            frames.append(texts)
        if not filled:
            raise InputError(f"{self.table.name} has a header, but no rows of values under it.")
        columns = zip(self._textual, pl.concat(frames).fill_null(""), strict=True)
        return values[:filled], {
            i: cells if i in self.untidied else self._tidied(cells) for i, cells in columns
        }

    def _tidied(self, cells: pl.Series) -> pl.Series:
        stripped = cells.str.strip_chars()
        return stripped if self.table.from_workbook else as_typed(stripped)

    @cached_property
    def _textual(self) -> list[int]:
        return sorted(set(range(len(self.names))) - set(self.numeric))

    def _parts(self, after: Record) -> Iterator[tuple[Floats, pl.DataFrame]]:
        # Two blocks are under way at once, so that polars is never idle while one is fetched or stored.
        with ThreadPoolExecutor(2) as pool:
            pending: list[tuple[_Block, Future[tuple[Floats, pl.DataFrame] | None]]] = []
            blocks = self._blocks(after)
            while True:
                pending += [(b, pool.submit(self._quickly, b)) for b in islice(blocks, 3 - len(pending))]
                if not pending:
                    return
                block, result = pending.pop(0)
                part = result.result()
                yield from [part] if part else self._carefully(block)

    def _blocks(self, after: Record) -> Iterator[_Block]:
        with self.table.path.open("rb") as stream:
            stream.seek(after.end)
            while text := _whole_lines(stream):
                if b'"' in text and count_byte(text, '"') % 2:  # a quoted cell may go on in the next lines
                    text += _rest_of_quotation(stream)
                end = text.find(b"\n!") if self.table.is_geo and b"!" in text else -1
                if end >= 0 or text.endswith(b"\n\n"):
                    skipped = count_byte(text, "\n")
                    text = text[: end if end >= 0 else None].rstrip(b"\n")
                else:
                    skipped = 0
                lines = count_byte(text, "\n") + (not text.endswith(b"\n"))
                yield _Block(after, stream.tell(), text, lines)
                if end >= 0:
                    return
                after = Record(0, [], stream.tell(), after.next_line + (skipped or lines))

    def _quickly(self, block: _Block) -> tuple[Floats, pl.DataFrame] | None:
        separator, width = self.table.separator, len(self.names)
        if width > _WIDEST_FOR_POLARS or len(separator) > 1 or (separator == " " and b"  " in block.text):
            return None
        mostly_short_rows = block.lines * width > 2 * len(block.text)
        if mostly_short_rows or any(map(NUMBER_LIKE.fullmatch, self.notation.missing)):
            return None
        numeric, textual = list(map(str, self.numeric)), list(map(str, self._textual))
        schema = dict.fromkeys(map(str, range(width)), pl.Float64) | dict.fromkeys(textual, pl.String)
        # A quote within a cell is only a character, but polars would count it when it looks for the rows.
        quoting = b'"' in block.text and re.search(rb'"(?<![^\n%s]")' % separator.encode(), block.text)
        try:
            frame = pl.read_csv(
                b"\n" + block.text if block.text[:1] in b"x(\x1f" else block.text,  # not to be taken for zlib
                skip_lines=int(block.text[:1] in b"x(\x1f"),
                has_header=False,
                schema=schema,
                separator=separator,
                quote_char='"' if quoting else None,
                null_values=dict.fromkeys(numeric, self.usual_gap) if self.usual_gap else None,
                decimal_comma=self.notation.decimal == "comma",
            )
        except pl.exceptions.PolarsError:
            return None
        texts = frame[textual]

        def outside_text(mark: str) -> int:
            if mark.encode() not in block.text:
                return 0
            inside = sum(column.str.count_matches(mark, literal=True).sum() for column in texts)
            return count_byte(block.text, mark) - int(inside)

        # polars pads short rows, and reads 1.234 as a fraction even where the decimal mark is a comma.
        if frame.height != block.lines or (self.notation.decimal == "comma" and outside_text(".")):
            return None
        if frame[str(width - 1)].has_nulls() and outside_text(separator) != block.lines * (width - 1):
            return None
        numbers = frame[numeric].to_numpy()
        # Empty rows, comments and notes have no first value; the few rows like that are looked at closely.
        blank = np.flatnonzero(np.isnan(numbers[:, 0]))
        blank = blank[np.isnan(numbers[blank]).all(axis=1)]
        labels = texts.to_series()[blank].fill_null("").str.strip_chars()
        return None if np.isinf(numbers).any() or labels.str.contains(r"^$|^#").any() else (numbers, texts)

    def _carefully(self, block: _Block) -> Iterator[tuple[Floats, pl.DataFrame]]:
        records = (
            r for r in self.table.records(block.after, block.until) if not is_remark(r, len(self.names))
        )
        while batch := list(islice(records, max(1, _BATCH_CELLS // len(self.names)))):
            rows = [fitted(self.table, record, self.names, self.pad) for record in batch]
            cells = pl.Series([row[i] for row in rows for i in self.numeric], dtype=pl.String)
            numbers, strays = self.notation.parse(cells)
            if strays.any():
                row, column = divmod(strays.arg_true()[0], len(self.numeric))
                raise self._stray(
                    batch[row].line, self.numeric[column], rows[row][self.numeric[column]].strip()
                )
            texts = [pl.Series(str(i), [row[i] for row in rows], pl.String) for i in self._textual]
            yield numbers.to_numpy().reshape(len(rows), -1), pl.DataFrame(texts)

    def _stray(self, line: int, column: int, cell: str) -> ReadError:
        where = f"{self.table.place(line, column)} ({quoted(self.names[column])}): {quoted(cell)}"
        if cell.lower().lstrip("+-−") in ("inf", "infinity") or _overflows(cell):
            advice = "as the log of 0 is. Correct it, or add it to the words that mean missing."
            return ReadError(f"{where} is infinite, {advice}", "missing", cell)
        mark = self.notation.decimal or "point"
        if NUMBER_LIKE.fullmatch(cell) and ("," if mark == "point" else ".") in cell:
            advice = f"Other cells are read with a decimal {mark}. Correct it, or choose the decimal mark."
            return ReadError(f"{where} is not a number. {advice}", "decimal")
        advice = "Correct it, add it to the words that mean missing, or make the column an annotation."
        return ReadError(f"{where} is not a number. {advice}", "missing", cell)


def _whole_lines(stream: IO[bytes]) -> bytes:
    """The next block, to the end of a line. Finding that end first spares a copy of the block."""
    start = stream.tell()
    stream.seek(start + BLOCK_BYTES)
    length = BLOCK_BYTES + len(stream.readline())
    stream.seek(start)
    return stream.read(length)


def _rest_of_quotation(stream: IO[bytes]) -> bytearray:
    rest = bytearray()
    for line in islice(stream, MOST_LINES_IN_A_CELL):
        rest += line
        if line.count(b'"') % 2 or len(rest) > 2 * BLOCK_BYTES:
            break
    return rest


def is_remark(record: Record, width: int) -> bool:
    return record.cells[0].startswith("#") and (record.filled == 1 or len(record.cells) < width)


def fitted(table: Table, record: Record, names: list[str], pad: bool) -> list[str]:
    """A row with one cell for each heading. Only empty cells, and those under no heading, may come or go."""
    cells, width = record.cells, len(names)
    if len(cells) == width:
        return cells
    where = f"{table.place(record.line)} ({quoted(cells[0])})"
    counts = f"{where} has {len(cells)} cells, but the header has {width}."
    if any(map(str.strip, cells[width:])):
        raise InputError(f"{counts} Look for a stray separator or an unquoted name in that line.")
    is_footnote = len(cells) == 1 and is_sentence(cells[0])
    if any(names[len(cells) :]) and not pad and not is_footnote:
        raise ReadError(
            f"{counts} The file may be cut short. "
            "If the last cells are only missing, choose to pad short rows.",
            "pad_short_rows",
            "true",
        )
    return cells[:width] + [""] * (width - len(cells))


def _overflows(cell: str) -> bool:
    try:
        return bool(np.isinf(float(cell)))
    except ValueError:
        return False
