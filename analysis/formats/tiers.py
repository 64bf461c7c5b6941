"""Headers of two rows, such as a spreadsheet's merged "Control" over "Rep 1" and "Rep 2"."""

from collections import Counter
from itertools import islice

from analysis.formats.cells import MISSING, NUMBER_LIKE
from analysis.formats.headings import is_corner
from analysis.formats.layout import Layout
from analysis.formats.table import Record, Table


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
            if header.cells[0].strip().upper().endswith(" REF") and layout.names[0].upper().endswith(" REF"):
                layout.measures = [cell.strip() for cell in lower.cells]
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
