"""Working out what kind of numbers a matrix holds."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from analysis.dataset import Floats
from analysis.formats.headings import PROBE_NAME
from analysis.scale import Scale

_SAMPLED_CELLS = 60_000
HIGHEST_LOG = 32  # no instrument counts to 2³²


class Inference(NamedTuple):
    scale: Scale
    reason: str
    centered: bool = False


def infer_scale(values: Floats, ids: Sequence[str], labels: str = "") -> Inference:
    """`labels` is whatever names the data (file, sheet, headings): it settles what the numbers leave open."""
    step = values.size // _SAMPLED_CELLS + 1
    rows = np.clip(values[:: min(step, len(values) // 50 + 1)], -1e100, 1e100)
    rows = rows[~np.isnan(rows).all(axis=1)]
    cells = rows[~np.isnan(rows)]
    if not cells.any():
        return Inference(Scale.LOG_RATIO, "The values give no hint of their scale.")
    if (cells < 0).any():
        return _signed(rows, cells)
    probes = 2 * sum(bool(PROBE_NAME.match(name)) for name in ids[-100:]) > len(ids[-100:])
    if not (cells % 1).any():
        if probes:
            return Inference(Scale.INTENSITY, "The values are whole numbers, but the ids are array probes.")
        if "intensit" in labels.lower():
            return Inference(Scale.INTENSITY, "The values are whole numbers, but are named as intensities.")
        return Inference(Scale.COUNT, "The values are whole numbers, and none is negative.")
    return _positive(values, cells, probes, labels.lower())


def _signed(rows: Floats, cells: Floats) -> Inference:
    means = np.nanmean(rows, axis=1)
    within = float(np.sqrt(np.nanmean((rows - means[:, None]) ** 2)))
    centered = len(rows) > 2 and rows.shape[1] > 2 and bool(np.abs(means).mean() < 0.01 * within)
    negative = (cells < 0).mean()
    if np.quantile(np.abs(cells), 0.95) > HIGHEST_LOG:
        if centered or (negative > 0.4 and -np.quantile(cells, 0.05) > 0.2 * np.quantile(cells, 0.95)):
            reason = "The values are large and lie around 0, so they are used as they are, with no log taken."
            return Inference(Scale.LOG_INTENSITY, reason, centered)
        return Inference(
            Scale.INTENSITY, "The values are large, and some are negative, as in Affymetrix MAS 4."
        )
    if centered:
        return Inference(Scale.LOG_RATIO, "Each gene averages 0, as centered values and z-scores do.", True)
    levels_differ = (
        rows.shape[1] > 1 and means.std() > max(2, 2 * within) and means.max() > -1.3 * means.min()
    )
    if (negative < 0.25 and np.median(cells) > 2.5) or (levels_differ and len(rows) >= 20):
        return Inference(
            Scale.LOG_INTENSITY, "Genes differ in level and few values are far below 0, as in log-CPM."
        )
    return Inference(Scale.LOG_RATIO, "The values are small and lie on both sides of 0.")


def _positive(values: Floats, cells: Floats, probes: bool, labels: str) -> Inference:
    above_zero = cells[cells > 0]
    zeros = 1 - len(above_zero) / len(cells)
    low, median, high = np.quantile(above_zero, [0.1, 0.5, 0.9])
    per_million = re.search(r"(?<![a-z])(tpm|[fr]pkm|cpm)", labels) and "log" not in labels
    if zeros < 0.01 and 0.7 < median < 1.4 and 0.4 < low * high < 2.5 and high < 10 and not per_million:
        return Inference(Scale.RATIO, "The values are positive and lie around 1.")
    for whole in (1, 100) if values.shape[1] > 1 else ():
        # The sample alone rules most matrices out, which spares a pass over them.
        if cells.sum() < 2 * whole * values.shape[1] and np.allclose(_totals(values), whole, rtol=0.002):
            return Inference(Scale.RATIO, f"Each array adds up to {whole}, as shares of a whole do.")
    if cells.max() <= HIGHEST_LOG and not (per_million and zeros):
        return Inference(Scale.LOG_INTENSITY, f"The values are positive and none is above {HIGHEST_LOG}.")
    total = np.median(_totals(values))
    if abs(total - 1e6) < 2e4:
        return Inference(Scale.TPM, "Each array adds up to a million.")
    if per_million:
        return Inference(Scale.TPM, "The data is named as TPM, FPKM or CPM.")
    if probes:
        return Inference(Scale.INTENSITY, "The values are large and positive, and the ids are array probes.")
    if (above_zero % 1 == 0).mean() > 0.3 or "count" in labels:
        return Inference(Scale.COUNT, "The values look like estimated or normalised counts.")
    if zeros > 0.01 or low < 1:
        if total > 3e6:
            return Inference(
                Scale.COUNT, "There are zeros, and each array adds up to millions, as counts do."
            )
        return Inference(Scale.TPM, "The values run from 0 to large numbers, with many small fractions.")
    return Inference(Scale.INTENSITY, "The values are large and positive.")


def _totals(values: Floats) -> Floats:
    """Those of a few arrays."""
    with np.errstate(over="ignore"):
        return np.nansum(values[:, :: values.shape[1] // 5 + 1], axis=0)
