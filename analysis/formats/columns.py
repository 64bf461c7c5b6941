"""Which column is the id, which are arrays, and which only describe the genes.

Decided from the headings and a sample of rows. A column of numbers is set aside only for a reason that the
report gives, and a word among numbers never turns an array into an annotation.
"""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile
from operator import eq

from analysis.formats import headings
from analysis.formats.calls import BEFORE_VALUES, is_p_value
from analysis.formats.candidate import Candidate, undecided
from analysis.formats.cells import missing_words
from analysis.formats.layout import Layout
from analysis.formats.measures import choose_measure
from analysis.formats.non_samples import set_aside_by_content, set_aside_by_name
from analysis.formats.options import ReadOptions
from analysis.formats.report import Column, ReadError, Role
from analysis.wording import listed, quoted

CHOSEN = "as you chose"


def assign_roles(layout: Layout, rows: list[list[str]], options: ReadOptions) -> list[Column]:
    missing = missing_words(options)
    sampled = list(zip(*rows, strict=True)) or [()] * len(layout.names)
    columns = [
        Candidate(i, name, cells, [cell for cell in map(str.strip, cells) if cell.lower() not in missing])
        for i, (name, cells) in enumerate(zip(layout.names, sampled, strict=True))
    ]
    _follow_options(columns, layout, options)
    _mark_bookkeeping(columns, layout)
    called = _mark_calls(columns, layout)
    if not any(column.role == "id" for column in columns):
        _choose_id([column for column in columns if column not in called], layout)
    _mark_annotations(columns, layout)
    if options.array_columns:
        for column in undecided(columns):
            column.take("ignored", "not among the arrays that you chose")
    elif options.transpose:
        for column in undecided(columns):
            if column.is_headed(headings.SAMPLE_ATTRIBUTE):
                column.take("annotation", "is headed as a property of the sample, not a gene")
    elif layout.array_count is None:
        if layout.first_array is None:
            choose_measure(undecided(columns))
        set_aside_by_name(columns)
        if layout.first_array is None:
            set_aside_by_content(columns)
    return [
        Column(
            position=column.index + 1,
            name=column.name,
            role=column.role or "array",
            reason=column.reason or ("holds numbers" if column.cells else "is empty, among the arrays"),
            examples=[cell.strip()[:60] for cell in cells[:3]],
        )
        for column, cells in zip(columns, sampled, strict=True)
    ]


def _follow_options(columns: list[Candidate], layout: Layout, options: ReadOptions) -> None:
    named: dict[str, list[Candidate]] = {}
    for column in columns:
        for name in {column.name, *layout.measures[column.index : column.index + 1]}:
            named.setdefault(name.lower(), []).append(column)
    chosen: list[tuple[Role, str, Sequence[str]]] = [
        ("array", "array_columns", options.array_columns),
        ("annotation", "annotation_columns", options.annotation_columns),
        ("ignored", "ignored_columns", options.ignored_columns),
        ("id", "id_column", [options.id_column] if options.id_column else []),
    ]
    for role, option, addresses in chosen:
        for address in addresses:
            found = _addressed(columns, named, address.strip())
            if not found:
                names = listed([column.name for column in columns], 12)
                raise ReadError(f"There is no column {quoted(address)}. The columns are {names}.", option)
            if role == "id" and len(found) > 1:
                raise ReadError(
                    f"{quoted(address)} names {len(found)} columns. "
                    f"Give a position, as in @{found[0].index + 1}.",
                    option,
                )
            for column in found:
                column.take(role, CHOSEN)


def _addressed(columns: list[Candidate], named: dict[str, list[Candidate]], address: str) -> list[Candidate]:
    if run := re.fullmatch(r"@([1-9]\d{0,8})(?:-@?(\d{1,9}))?", address):
        first, last = int(run[1]), int(run[2] or run[1])
        return columns[first - 1 : last] if last <= len(columns) else []
    alike = named.get(address.lower(), [])
    return [column for column in alike if column.name == address] or alike


def _mark_bookkeeping(columns: list[Candidate], layout: Layout) -> None:
    for column in undecided(columns):
        name = column.name.upper()
        if name == "GWEIGHT":
            column.take("weight", "is headed GWEIGHT")
        elif name == "GORDER":
            column.take("ignored", "is an order for Cluster")
        elif name == "GID" and column.index == 0 and all(re.match(r"GENE\d", cell) for cell in column.cells):
            column.take("ignored", "links the genes to their tree")
        elif not name and not column.cells and (column.index > 0 or not layout.shifted):
            column.take("ignored", "is empty")


def _choose_id(columns: list[Candidate], layout: Layout) -> None:
    free = undecided(columns)[: layout.first_array]
    if declared := [column for column in free if column.index == layout.ids > 0]:
        declared[0].take("id", "is headed as an id")
        return
    if not free:
        raise ReadError("No column is left for the gene ids. Choose one.", "id_column")
    first = free[0]
    texts = [column for column in free[1:20] + free[20:][-3:] if column.is_text and not column.holds_calls]
    named = [column for column in texts if headings.ID_HEADING.search(column.name)]
    named.sort(key=lambda column: "name" in column.name.lower())
    before_text = free[: free.index(texts[0])] if texts else []
    numbered = before_text and all(column.is_headed(headings.ROW_NUMBER) for column in before_text)
    from_gtex = [column.name for column in free[:3]] == ["id", "Name", "Description"]
    before_entrez = first.is_headed(headings.ROW_NUMBER) and any(map(_is_headed_as_id, free[1:2]))
    if first.counts_rows and (numbered or from_gtex or before_entrez):
        first.take("ignored", "numbers the rows")
        _choose_id(columns, layout)
    elif numbered and texts[0] in named and _were_row_numbers(first):
        first.take("annotation", "numbers the rows")
        _choose_id(columns, layout)
    elif named and _describes_genes(first, named[0]):
        named[0].take("id", "is headed as an id")
    elif texts and (first.holds_calls or _holds_measurements(first, named)):
        (named or texts)[0].take("id", "is the first column of names")
    elif _holds_numbered_ids(free[-1]) and _holds_measurements(first, free[-1:]):
        free[-1].take("id", "is headed as an id")
    else:
        first.take("id", "is the first column")


def _is_headed_as_id(column: Candidate) -> bool:
    return bool(headings.ID_HEADING.search(column.name)) and column.is_headed(headings.ATTRIBUTE)


def _holds_numbered_ids(column: Candidate) -> bool:
    return _is_headed_as_id(column) and column.is_whole and len(column.numbers) == len(column.sampled)


def _describes_genes(column: Candidate, ids: Candidate) -> bool:
    """As a description or a chromosome does, or a few words that repeat: a biotype, a module."""
    if column.is_headed(headings.DESCRIPTION) or column.is_headed(headings.PLACE):
        return True
    return column.holds_categories and not (ids.holds_categories or headings.ID_HEADING.search(column.name))


def _were_row_numbers(column: Candidate) -> bool:
    """R and pandas keep them through sorting and filtering. Entrez ids run higher than a genome has rows."""
    return all(re.fullmatch(r"0|[1-9]\d{0,3}|[1-6]\d{4}", cell) for cell in column.cells)


def _holds_measurements(column: Candidate, named: list[Candidate]) -> bool:
    if column.is_text or not column.name or headings.ID_HEADING.search(column.name):
        return False
    return not column.is_whole or bool(named and len(set(column.cells)) < len(column.cells))


def _mark_calls(columns: list[Candidate], layout: Layout) -> set[Candidate]:
    """Calls follow their values, unless they fit better the other way round. Returns the values' columns."""
    run = [column for column in columns[layout.first_array :] if not is_p_value(column.name, column.role)]
    after, before = _called(run), _called(run[::-1])
    # Where both fit, the first column is more likely the ids. One letter before many arrays is no call.
    lead = len(before) > len(after) - (columns[0] in after) and (
        len(before) > 1 or sum(column.may_hold_values for column in run) == 1
    )
    if _shared_words(before) != _shared_words(after):
        lead = _shared_words(before) > _shared_words(after)
    pairs = before if lead else after
    if 2 * len(pairs) == len(columns) or (len(pairs) == 1 and len(columns) > 4):
        return set()
    for values, calls in pairs.items():
        if values.role in (None, "array") and calls.role is None:
            calls.take("call", BEFORE_VALUES if lead else "holds present and absent calls")
    return set(pairs)


def _called(columns: list[Candidate]) -> dict[Candidate, Candidate]:
    """Each column of values that calls follow, with those calls."""
    return {
        values: calls for values, calls in pairwise(columns) if calls.holds_calls and values.may_hold_values
    }


def _shared_words(pairs: dict[Candidate, Candidate]) -> int:
    """How far the headings of values and their calls begin alike, as "liver 1" and "liver 1 call" do."""
    alike = (map(eq, values.words.split(), calls.words.split()) for values, calls in pairs.items())
    return sum(sum(takewhile(bool, words)) for words in alike)


def _mark_annotations(columns: list[Candidate], layout: Layout) -> None:
    for column in undecided(columns):
        if layout.first_array is None:
            if column.is_text:
                column.take("annotation", "holds text")
        elif column.index < layout.first_array:
            column.take("annotation", f"stands before the arrays of a {layout.format} file")
        elif layout.array_count is None and column.is_text and _is_trailing_text(column, columns):
            column.take("annotation", "holds text")
        elif layout.format.startswith("GEO DataSet") and not column.name.startswith("GSM"):
            column.take("annotation", "is no GEO sample")


def _is_trailing_text(column: Candidate, columns: list[Candidate]) -> bool:
    return not any(other.name.startswith("GSM") for other in columns[column.index :]) and (
        columns[-1].is_text or not columns[-1].cells or column.is_headed(headings.ATTRIBUTE)
    )
