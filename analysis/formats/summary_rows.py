"""Rows that are no genes: a counting program's summary, and the totals and footnotes under a table."""

import re

import numpy as np
import polars as pl

from analysis.dataset import Floats
from analysis.formats.cells import is_sentence

_ANYWHERE = (
    r"^(?:(?:X?__)?(?:no_feature|ambiguous|too_low_aQual|not_aligned|alignment_not_unique)"  # HTSeq
    r"|_(?:ambiguous\w*|empty|lowaqual|notaligned)"  # DEXSeq
    r"|N_(?:unmapped|multimapping|noFeature|ambiguous)|!\w+_table_end"  # STAR, GEO
    r"|(?i:(?:grand )?totals?:?|library size|total (?:reads|counts)))$"
)
# Only under the last gene, and never MAX or sd, which are genes.
_STATISTIC = re.compile(r"(?:(?i:sum|mean|average|median|st(?:d|andard)?\.? ?dev(?:iation)?)|SD|SEM):?")
_LONGEST_FOOT = 30


def summary_rows(ids: pl.Series, values: Floats) -> pl.Series:
    found = ids.str.contains(_ANYWHERE).to_numpy(writable=True)
    for row in range(len(ids) - 1, max(1, len(ids) - _LONGEST_FOOT), -1):
        if not (found[row] or _is_footnote(ids, values, row) or _is_statistic(ids[row], values, row)):
            break
        found[row] = True
    return pl.Series(found)


def _is_footnote(ids: pl.Series, values: Floats, row: int) -> bool:
    return is_sentence(ids[row]) and not is_sentence(ids[row // 2]) and bool(np.isnan(values[row]).all())


def _is_statistic(label: str, values: Floats, row: int) -> bool:
    if label:
        return bool(_STATISTIC.fullmatch(label))
    with np.errstate(over="ignore", invalid="ignore"):
        totals = np.nansum(values[:row, :10], axis=0)
        return any(np.allclose(values[row, :10], each, rtol=1e-4) for each in (totals, totals / row))
