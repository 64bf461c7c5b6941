"""Which column is the id, which are arrays, and which only describe the genes.

Decided from the headings and a sample of rows. A column of numbers is set aside only for a reason that the
report gives, and a word among numbers never turns an array into an annotation.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from analysis.dataset import Floats
from analysis.formats import headings
from analysis.formats.cells import NUMBER_LIKE, missing_words
from analysis.formats.layout import Layout
from analysis.formats.options import ReadOptions
from analysis.formats.report import Column, ReadError, Role, listed, quoted

CALLS = {"p": True, "present": True, "a": False, "absent": False, "m": False, "marginal": False}
CALLS |= {"nc": False, "no call": False}
CHOSEN = "as you chose"
_FEWEST_ROWS_TO_JUDGE = 15
_PLAIN_NUMBERS = re.compile(r"(?:-?\d++(?:\.\d++)?+\n)*+")


@dataclass
class Candidate:
    """A column while its role is open."""

    index: int
    name: str
    cells: list[str]  # from the sampled rows, without the missing
    role: Role | None = None
    reason: str = ""

    def take(self, role: Role, reason: str) -> None:
        self.role, self.reason = role, reason

    def is_headed(self, pattern: re.Pattern[str]) -> bool:
        return bool(pattern.fullmatch(self._words))

    @cached_property
    def _words(self) -> str:
        return headings.words_of(self.name[:200])

    @cached_property
    def is_text(self) -> bool:
        if _PLAIN_NUMBERS.fullmatch("\n".join([*self.cells, ""])):
            return False
        words = [cell for cell in self.cells if not NUMBER_LIKE.fullmatch(cell)]
        numbers = set(self.cells) - set(words)
        if 4 * sum("." in cell for cell in numbers) >= len(self.cells):
            return False
        # Many cells of one word, such as "n.d.", are gaps in a column of numbers.
        return 2 * len(words) > len(self.cells) and not (numbers and len(set(words)) <= min(2, len(numbers)))

    @cached_property
    def numbers(self) -> Floats:
        plain = (re.fullmatch(r"[-+]?\d*[.,]?\d+([eE][-+]?\d\d?)?", cell[:40]) for cell in self.cells)
        return np.array([float(match[0].replace(",", ".")) for match in plain if match])

    @property
    def is_whole(self) -> bool:
        return bool((self.numbers % 1 == 0).all())

    @property
    def counts_rows(self) -> bool:
        """Whether the cells run 0, 1, 2 … or 1, 2, 3 …, as far as the sample's first rows show."""
        first = self.cells[:_FEWEST_ROWS_TO_JUDGE]
        return any(first == [str(start + i) for i in range(max(len(first), 2))] for start in (0, 1))


def assign_roles(layout: Layout, rows: list[list[str]], options: ReadOptions) -> list[Column]:
    missing = missing_words(options)
    sampled = list(zip(*rows, strict=True)) or [()] * len(layout.names)
    columns = [
        Candidate(i, name, [cell for cell in map(str.strip, cells) if cell.lower() not in missing])
        for i, (name, cells) in enumerate(zip(layout.names, sampled, strict=True))
    ]
    _follow_options(columns, options)
    _mark_bookkeeping(columns, layout)
    if not any(column.role == "id" for column in columns):
        _choose_id(columns, layout)
    _mark_calls(columns)
    _mark_annotations(columns, layout)
    if options.array_columns:
        for column in _open(columns):
            column.take("ignored", "not among the arrays that you chose")
    elif layout.array_count is None and not options.transpose:
        _set_aside_by_name(columns)
        if layout.first_array is None:
            _set_aside_by_content(columns)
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


def _open(columns: list[Candidate]) -> list[Candidate]:
    return [column for column in columns if column.role is None]


def _follow_options(columns: list[Candidate], options: ReadOptions) -> None:
    named: dict[str, list[Candidate]] = {}
    for column in columns:
        named.setdefault(column.name.lower(), []).append(column)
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
    for column in _open(columns):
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
    free = _open(columns)[: layout.first_array]
    if not free:
        raise ReadError("No column is left for the gene ids. Choose one.", "id_column")
    first = free[0]
    texts = [column for column in free[1:20] + free[20:][-3:] if column.is_text]
    named = [column for column in texts if headings.ID_HEADING.search(column.name)]
    named.sort(key=lambda column: "name" in column.name.lower())
    if first.counts_rows and first.is_headed(headings.ROW_NUMBER) and texts and texts[0] is free[1]:
        first.take("ignored", "numbers the rows")
        _choose_id(columns, layout)
    elif named and (first.is_headed(headings.DESCRIPTION) or first.is_headed(headings.PLACE)):
        named[0].take("id", "is headed as an id")
    elif texts and _holds_measurements(first, named):
        (named or texts)[0].take("id", "is the first column of names")
    else:
        first.take("id", "is the first column")


def _holds_measurements(column: Candidate, named: list[Candidate]) -> bool:
    if column.is_text or not column.name or headings.ID_HEADING.search(column.name):
        return False
    return not column.is_whole or bool(named and len(set(column.cells)) < len(column.cells))


def _mark_calls(columns: list[Candidate]) -> None:
    calls = [
        column
        for before, column in pairwise(columns)
        if column.role is None and before.role in (None, "array") and column.is_text and not before.is_text
        if 10 * sum(cell.lower() in CALLS for cell in column.cells) >= 8 * len(column.cells)
    ]
    if len(calls) > 1 or (calls and len(columns) <= 4):
        for column in calls:
            column.take("call", "holds present and absent calls")


def _mark_annotations(columns: list[Candidate], layout: Layout) -> None:
    for column in _open(columns):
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


def _set_aside_by_name(columns: list[Candidate]) -> None:
    statistic = "is headed as a statistic, not a sample"
    for column in _open(columns):
        if column.is_headed(headings.ATTRIBUTE) or (
            column.is_headed(headings.WHOLE_ATTRIBUTE) and column.is_whole
        ):
            column.take("annotation", "is headed as a property of the gene, not a sample")
        elif column.is_headed(headings.TEST_RESULT):
            column.take("annotation", statistic)
    contrasts = [column for column in _open(columns) if column.is_headed(headings.CONTRAST)]
    samples = [
        c
        for c in _open(columns)
        if not (c.is_headed(headings.CONTRAST) or c.is_headed(headings.SHORT_STATISTIC))
    ]
    short = [column for column in _open(columns) if column.is_headed(headings.SHORT_STATISTIC)]
    tested = any(column.reason == statistic for column in columns)
    if samples or (len(contrasts) == 1 and (tested or short)):
        for column in contrasts:
            column.take("annotation", statistic)
    # A statistic's neighbour with a short name is one too, unless it carries on from a sample called A.
    lettered = any(re.fullmatch(r"[ACDE]", column.name, re.IGNORECASE) for column in columns)
    for column in [] if lettered else short + short[::-1]:
        if any(other.reason == statistic for other in columns[max(column.index - 1, 0) : column.index + 2]):
            column.take("annotation", statistic)


def _set_aside_by_content(columns: list[Candidate]) -> None:
    free = _open(columns)
    texts = [column.index for column in columns if column.role in ("id", "annotation") and column.is_text]
    last_text = max((index for index in texts if free and index < free[len(free) // 2].index), default=-1)
    for column in free:
        if column.index < last_text and column.is_whole and not _is_whole_table(free, column):
            column.take("annotation", "holds whole numbers among the annotations")
    for end in (0, -1):
        free = _open(columns)
        while len(free) > 2:
            edge = free.pop(end)
            if not (reason := _why_no_sample(edge, free)):
                break
            edge.take("annotation", reason)


def _is_whole_table(free: list[Candidate], column: Candidate) -> bool:
    """Whether a column of whole numbers is like the rest, as it is among counts."""
    others = np.concatenate([other.numbers for other in free[len(free) // 2 :][:5]])
    if not len(others) or not len(column.numbers) or (others % 1).any():
        return False
    repeats = len(set(column.cells)) < len(column.cells)
    return repeats or bool(np.median(column.numbers) <= 10 * np.median(others))


def _why_no_sample(column: Candidate, others: list[Candidate]) -> str | None:
    """Compares a column at either end of the arrays with those in the middle."""
    own = column.numbers
    middle = others[max(0, len(others) // 2 - 3) :][:6]
    rest = np.concatenate([other.numbers for other in middle])
    if len(own) < 3 or len(rest) < 6 or (len(set(own.tolist())) < 3):
        return None
    typical, usual, many = np.median(np.abs(own)), np.median(np.abs(rest)), len(own) >= _FEWEST_ROWS_TO_JUDGE
    fractional = (rest % 1 != 0).mean() > 0.8
    if column.counts_rows and (many or fractional) and not any(other.counts_rows for other in middle):
        return "numbers the rows"
    if column.is_whole and own.min() > 0:
        distinct = len(set(own.tolist())) > 0.9 * len(own)
        if fractional and (typical > 3 * np.abs(rest).max() or (many and typical > 3 * usual)):
            return "holds whole numbers, unlike the samples"
        if many and distinct and typical > 30 * max(usual, 1) and own.min() > np.quantile(rest, 0.25):
            return "holds large numbers that never repeat, like ids or positions"
    if not many:
        return None
    if own.min() >= 0 and own.max() <= 1 and not column.is_whole and ((rest < 0) | (rest > 1)).mean() > 0.4:
        return (
            None if (own == 0).mean() > 0.5 else "lies between 0 and 1, like p-values and unlike the samples"
        )
    if (own < 0).mean() > 0.2 and rest.min() >= 0 and usual > 3 * typical:
        return "lies around 0, like fold changes and unlike the samples"
    if own.min() > 0 and (rest < 0).mean() > 0.25 and typical > 2 * np.quantile(np.abs(rest), 0.95):
        return "is far above the samples, which lie around 0"
    return None
