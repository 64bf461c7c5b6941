"""Affymetrix's presence calls, which stand in a column beside each array."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import polars as pl

from analysis.dataset import Mask
from analysis.errors import InputError
from analysis.formats.headings import P_VALUE, words_of
from analysis.formats.report import Report, Role
from analysis.wording import quoted

CALLS = {"p": True, "present": True, "a": False, "absent": False, "m": False, "marginal": False}
CALLS |= {"nc": False, "no call": False}
BEFORE_VALUES = "holds present and absent calls for the next column"


def are_calls(cells: Sequence[str]) -> bool:
    return 10 * sum(cell.lower() in CALLS for cell in cells) >= 8 * len(cells) > 0


def is_p_value(heading: str, role: Role | None) -> bool:
    """A call's p-value may stand between it and its array."""
    may_be = role not in ("array", "call") and "val" in heading.lower()
    return may_be and bool(P_VALUE.fullmatch(words_of(heading[:200])))


def read_calls(name: str, texts: dict[int, pl.Series], report: Report) -> Mask | None:
    arrays, columns = report.indexes("array"), report.indexes("call")
    step = -1 if any(column.reason == BEFORE_VALUES for column in report.columns) else 1
    run = [index for index, column in enumerate(report.columns) if not is_p_value(column.name, column.role)]
    beside = dict(pairwise(run[::step]))
    called = set(map(beside.get, arrays)).intersection(columns)
    if not called:
        return None
    ids = texts[report.indexes("id")[0]]
    present = dict(zip(columns, _present(name, {index: texts[index] for index in columns}, ids), strict=True))
    if len(called) < len(arrays):
        report.notes.append("Arrays that have no column of calls count as present throughout.")
    everywhere = np.ones(len(ids), bool)
    return np.array([present.get(beside.get(index, -1), everywhere) for index in arrays]).T.copy()


def _present(name: str, columns: dict[int, pl.Series], ids: pl.Series) -> Mask:
    """A row for each column. Nearly every call is a plain letter, so only the others are read as words."""
    cells = pl.concat(list(columns.values()), rechunk=False)
    is_p = cells == "P"
    present, unusual = is_p.to_numpy(writable=True), ~is_p & (cells != "A") & (cells != "M")
    others, words = unusual.arg_true().to_numpy(), cells.filter(unusual).str.strip_chars().str.to_lowercase()
    for at in others[~words.is_in([*CALLS, "", "na"]).to_numpy()][:1].tolist():
        column, row = divmod(at, len(ids))
        raise InputError(
            f"{name}, column {list(columns)[column] + 1}: the call of {quoted(ids[row])} is "
            f"{quoted(cells[at].strip())}. A call is P, M or A."
        )
    present[others] = words.is_in([call for call in CALLS if CALLS[call]]).to_numpy()
    return present.reshape(len(columns), -1)
