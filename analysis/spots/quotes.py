"""Quote marks in a scanner's tab-separated file.

Scanners escape none (5"-nucleotidase), so they are parsed as plain characters. The few rows that this would
cut wrongly, at a tab or a line break inside quotes, are known by their number of tabs and mended first.
"""

import re
from collections.abc import Callable
from pathlib import Path

from analysis.errors import InputError
from analysis.formats.text import count_byte

_QUOTED = re.compile(rb'(?<![^\t])"[^"]*(?:""[^"]*)*"(?![^\t\r])')
_MOST_LINES_IN_A_ROW = 20


def with_whole_rows(name: str, path: Path, header_line: int, tabs: int, new_path: Callable[[], Path]) -> Path:
    """The file, or a copy in which such tabs and line breaks are spaces. A whole row has `tabs` tabs."""
    if _is_regular(path, header_line, tabs):
        return path
    lines = path.read_bytes().split(b"\n")
    for at in range(header_line, len(lines)):
        if b'"' in lines[at] and lines[at].count(b"\t") != tabs:
            rows = _mended(lines[at : at + _MOST_LINES_IN_A_ROW], tabs)
            if not rows:
                raise InputError(
                    f"{name}, line {at + 1}: the cells do not line up with the headings. "
                    "Look for a stray tab or quote mark in that line."
                )
            lines[at : at + len(rows)] = rows
    copy = new_path()
    copy.write_bytes(b"\n".join(lines))
    return copy


def _is_regular(path: Path, header_line: int, tabs: int) -> bool:
    with path.open("rb") as stream:
        for _ in range(header_line):
            stream.readline()
        surplus, quoted, last = 0, False, b"\n"
        while block := stream.read(1 << 18):
            surplus += count_byte(block, "\t") - tabs * count_byte(block, "\n")
            quoted, last = quoted or b'"' in block, block[-1:]
    return not quoted or surplus == (0 if last == b"\n" else tabs)


def _mended(lines: list[bytes], tabs: int) -> list[bytes]:
    """The first row on one line, then an empty line for each other that it took. Nothing if in doubt."""
    for count in range(1, len(lines) + 1):
        text = b"\n".join(lines[:count])
        row = _QUOTED.sub(lambda cell: re.sub(rb"[\t\r\n]+", b" ", cell[0]), text)
        if row != text and b"\n" not in row:
            return [row, *[b""] * (count - 1)] if row.count(b"\t") == tabs else []
    return lines[:1] if lines[0].rstrip().count(b"\t") <= tabs else []
