"""Headers of two rows, such as a spreadsheet's merged "Control" over "Rep 1" and "Rep 2"."""

import re
from collections import Counter
from itertools import islice

from analysis.formats.cells import MISSING, NUMBER_LIKE
from analysis.formats.headings import is_corner
from analysis.formats.layout import Layout
from analysis.formats.table import Record, Table

_MAGE_CORNER = re.compile(r"(hybridi[sz]ation|scan|assay|normali[sz]ation) ?REF", re.IGNORECASE)


def mage_layout(table: Table, header: Record, kind: str) -> Layout | None:
    """MAGE-TAB names the samples in one row and their measures in the next. Both mark the column of ids."""
    if "REF" not in "".join(header.cells).upper():
        return None
    lower = next(table.records(header), None)
    if not lower or len(lower.cells) != len(header.cells):
        return None
    names, measures = ([cell.strip() for cell in row.cells] for row in (header, lower))
    corners = (
        at
        for at, (name, measure) in enumerate(zip(names, measures, strict=True))
        if (_MAGE_CORNER.fullmatch(name) or name[-4:].upper() == measure[-4:].upper() == " REF")
        and is_corner(measure)
    )
    ids = next(corners, None)
    if ids is None or any(map(NUMBER_LIKE.fullmatch, measures)):
        return None
    if len(set(names)) == len(names):
        return Layout(kind, names, header, top=[lower], ids=ids)
    names = _joined(header, lower)
    names[ids] = measures[ids] or names[ids]
    return Layout(kind, names, lower._replace(line=header.line), ids=ids, measures=measures)


def join_tiers(table: Table, layout: Layout) -> None:
    """Where the header alone does not tell the columns apart, the row above or below it completes them."""
    header, above = layout.header, row_above(table, layout.header)
    if len(set(layout.names)) == len(layout.names) and all(layout.names[1:]):
        if above and above.filled > 2:
            layout.names[0] = layout.names[0] or above.cells[0].strip()
        return
    below = list(islice(table.records(header), 2))
    if above and sum(bool(cell.strip()) for cell in above.cells[1:]) > 1:
        layout.names = _joined(above, header)
    elif len(below) == 2 and len(below[0].cells) == len(header.cells):
        lower, following = below
        # Under a header of two levels, pandas gives the heading of the ids a row of its own.
        from_pandas = following.filled == 1 and is_corner(following.cells[0])
        if from_pandas or _is_lower_tier(header, lower):
            layout.names = _joined(header, lower)
            layout.names[0] = (following if from_pandas else lower).cells[0].strip() or layout.names[0]
            layout.header = (following if from_pandas else lower)._replace(line=header.line)
        elif len(unheaded := _under_gaps(header, lower)) > 1 and all(map(NUMBER_LIKE.fullmatch, unheaded)):
            layout.names = _spread_over(header, lower)  # only the first of each run of replicates is named


def row_above(table: Table, record: Record) -> Record | None:
    return next((row for row in reversed(table.head) if row.line < record.line), None)


def _spread_over(upper: Record, lower: Record) -> list[str]:
    """A heading for each cell of `lower`. A merged cell's text is stored in its first column only."""
    own = [cell.strip() for cell in upper.cells] + [""] * len(lower.cells)
    spread = own.copy()
    for i in range(2, len(spread)):
        spread[i] = spread[i] or spread[i - 1]
    return [spread[i] if cell.strip() else own[i] for i, cell in enumerate(lower.cells)]


def _is_lower_tier(header: Record, row: Record) -> bool:
    words = [cell.strip() for cell in row.cells[1:] if cell.strip().lower() not in MISSING]
    if not is_corner(row.cells[0]) or len(set(words)) < 2:
        return False
    # Replicates and times are whole numbers, or come again in each group, unlike a nameless gene's values.
    labels = "." not in "".join(words) or len(set(words)) < len(words)
    numbered = labels and bool(_under_gaps(header, row)) and not row.cells[0].strip()
    return numbered or not any(map(NUMBER_LIKE.fullmatch, words))


def _under_gaps(upper: Record, lower: Record) -> list[str]:
    pairs = zip(upper.cells[1:], lower.cells[1:], strict=True)
    return [cell.strip() for heading, cell in pairs if cell.strip() and not heading.strip()]


def _joined(upper: Record, lower: Record) -> list[str]:
    names = [cell.strip() for cell in lower.cells]
    counts = Counter(names)
    return [
        name if name and counts[name] == 1 else f"{group} {name}".strip()
        for group, name in zip(_spread_over(upper, lower), names, strict=True)
    ]
