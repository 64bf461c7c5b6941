"""Finds the sample-sheet columns that differ between the groups, and so may explain their differences."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

from analysis.dataset import Axis, Floats, Positions
from analysis.errors import InputError
from analysis.statistics.groups import Design, design_of, labelled_groups, measurements
from analysis.statistics.options import CompareParams

_LEVEL = 0.05
_SHOWN = 3


@dataclass(frozen=True)
class Imbalance:
    column: str
    p: float
    detail: str
    # The options that adjust for it, or leave out the arrays that have no match; None if that cannot work.
    adjust: dict[str, Any] | None = None
    subset: dict[str, Any] | None = None
    subset_sizes: list[int] | None = None


def imbalances(arrays: Axis, design: Design, params: CompareParams) -> list[Imbalance]:
    """Those that can be mended come first, and then the starkest."""
    used = {name.strip().casefold() for name in (params.by, params.pair, *params.batch) if name}
    chosen, found = arrays.take(design.columns), []
    for column in arrays.annotations:
        levels = labelled_groups(chosen, column)
        if column.strip().casefold() in used or len(levels) < 2:
            continue
        counts = np.array(
            [np.bincount(design.groups[at], minlength=len(design.names)) for at in levels.values()]
        )
        if np.count_nonzero(counts.sum(axis=0)) < 2 or _within_blocks(levels, design):
            continue
        if (numbers := measurements([*levels])) is not None:
            found.append(_of_measurement(column, numbers, counts, design.names))
        elif 2 * len(levels) <= counts.sum() and (p := _independence(counts)) < _LEVEL:
            detail = _starkest([*levels], counts, design.names)
            found.append(Imbalance(column, p, detail, **_offers(arrays, design, params, column)))
    return sorted((each for each in found if each.p < _LEVEL), key=lambda each: (not each.adjust, each.p))


def _within_blocks(levels: dict[str, Positions], design: Design) -> bool:
    """Pairing by patient adjusts for sex too."""
    blocks = np.concatenate([np.unique(design.model.blocks[at]) for at in levels.values()])
    return len(blocks) == len(set(blocks))


def _independence(counts: Positions) -> float:
    """Pearson's chi-square test on a table of levels × groups."""
    counts = counts[:, counts.any(axis=0)]
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    df = (counts.shape[0] - 1) * (counts.shape[1] - 1)
    return float(special.chdtrc(df, ((counts - expected) ** 2 / expected).sum()))


def _starkest(labels: list[str], counts: Positions, names: list[str]) -> str:
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    starkest = np.argsort(-((counts - expected) ** 2 / np.maximum(expected, 1e-9)).sum(axis=1))[:_SHOWN]
    shown = [
        f"{labels[at]:.40}: "
        + ", ".join(
            f"{count} in {name}"
            for count, name in zip(counts[at], names, strict=True)
            if count or len(names) == 2
        )
        for at in starkest
    ]
    return "; ".join(shown) + (f"; and {len(labels) - _SHOWN:,} more." if len(labels) > _SHOWN else ".")


def _of_measurement(column: str, numbers: Floats, counts: Positions, names: list[str]) -> Imbalance:
    """By analysis of variance."""
    present = np.flatnonzero(counts.any(axis=0))
    counts, df = counts[:, present], counts.sum() - len(present)
    means, overall = numbers @ counts / counts.sum(axis=0), np.average(numbers, weights=counts.sum(axis=1))
    between = counts.sum(axis=0) @ (means - overall) ** 2
    within = (counts * (numbers[:, None] - means) ** 2).sum()
    p = special.betainc(df / 2, (len(present) - 1) / 2, within / (within + between)) if df else 1
    detail = ", ".join(f"{mean:.4g} in {names[at]}" for at, mean in zip(present, means, strict=True))
    return Imbalance(column, float(p), f"Its mean is {detail}.")


def _offers(arrays: Axis, design: Design, params: CompareParams, column: str) -> dict[str, Any]:
    offers: dict[str, Any] = {}
    with suppress(InputError):
        change = {"batch": (*params.batch, column)}
        if design_of(arrays, params.model_copy(update=change)).model.residual_df:
            offers["adjust"] = change
    with suppress(InputError):
        change = {"subset": (*params.subset, column)}
        fewer = design_of(arrays, params.model_copy(update=change))
        if fewer.model.residual_df and len(fewer.columns) < len(design.columns):
            offers |= {"subset": change, "subset_sizes": np.bincount(fewer.groups).tolist()}
    return offers
