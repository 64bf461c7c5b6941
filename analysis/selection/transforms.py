"""Transforms that bound, log or shift values."""

import re
from dataclasses import replace

import numpy as np

from analysis.dataset import Dataset, Floats, Mask
from analysis.errors import InputError
from analysis.scale import Scale
from analysis.selection import transform_steps as steps
from analysis.selection.moments import (
    column_moments,
    column_quantiles,
    map_cells,
    row_moments,
    row_quantiles,
)
from analysis.selection.names import annotation, array_groups, pick_arrays
from analysis.selection.outcome import (
    CHECK_SCALE,
    Outcome,
    Tested,
    negative_share,
    sample_of,
    unlogged_note,
    with_values,
)
from analysis.selection.shifting import less_baselines, shifted
from analysis.wording import count_note

_CENTERING_ROUNDS = 10
_CENTERED_ENOUGH = 0.01
_ZERO = re.compile(r"[^\d]*0+([.,]0*)?[^\d]*")  # 0, 0.0, t0, 00 min


def clip(dataset: Dataset, step: steps.Clip) -> Outcome:
    changed: list[int] = []

    def bound(block: Floats, out: Floats) -> None:
        np.clip(block, step.floor, step.ceiling, out=out)
        beyond = ((np.less, step.floor), (np.greater, step.ceiling))
        changed.extend(int(np.count_nonzero(test(block, at))) for test, at in beyond if at is not None)

    values = map_cells(bound, dataset.values)
    bounds = tuple(bound for bound in (step.floor, step.ceiling) if bound is not None)
    notes = count_note(sum(changed), "value", "Clipped {}.")
    return Outcome(replace(dataset, values=values), notes, Tested("Value", sample_of(dataset.values), bounds))


def log2(dataset: Dataset, step: steps.Log2) -> Outcome:
    notes = []
    if dataset.scale.is_log:
        notes = [f"log2 was asked of values that are logged already ({dataset.scale.label}). {CHECK_SCALE}"]
        if negative_share(dataset) > 1 / 3:
            raise InputError(notes[0])
    lost: list[int] = []

    def take_log(block: Floats, out: Floats) -> None:
        np.add(block, step.offset, out=out)
        undefined = out <= 0
        lost.append(int(np.count_nonzero(undefined)))
        if undefined.any():
            np.putmask(out, undefined, np.nan)
        np.log2(out, out=out)

    values = map_cells(take_log, dataset.values)
    notes += count_note(sum(lost), "value", "log2 made {} of zero or less missing.")
    scale = Scale.LOG_RATIO if dataset.scale in (Scale.RATIO, Scale.LOG_RATIO) else Scale.LOG_INTENSITY
    return Outcome(replace(dataset, values=values, scale=scale, centered=False, library_sizes=None), notes)


def center(dataset: Dataset, step: steps.Center) -> Outcome:
    values, centered = dataset.values, np.empty(dataset.shape)
    both = "none" not in (step.genes, step.arrays)
    for _ in range(_CENTERING_ROUNDS if both else 1):
        change = 0.0
        for centres_of, centre in ((_array_centres, step.arrays), (_gene_centres, step.genes)):
            if centre != "none":
                centres = centres_of(values, centre)
                values = shifted(values, centres, out=centered)
                change = np.fmax.reduce(abs(centres), axis=None, initial=change)
        if change < _CENTERED_ENOUGH:
            break
    return Outcome(with_values(dataset, values, step.genes != "none"), unlogged_note(dataset, "Centering"))


def standardize(dataset: Dataset, step: steps.Standardize) -> Outcome:
    by_gene = step.axis == "genes"
    good, mean, sd = (row_moments if by_gene else column_moments)(dataset.values)
    varies = sd > 0
    shape = (-1, 1) if by_gene else (1, -1)
    values = shifted(dataset.values, mean.reshape(shape), np.where(varies, sd, 1).reshape(shape))
    flat = np.count_nonzero(~varies & (good > 0))
    notes = count_note(flat, step.axis.removesuffix("s"), "{} with no variance became zeros.")
    return Outcome(with_values(dataset, values, centers=by_gene), notes)


def zero_time(dataset: Dataset, step: steps.ZeroTime) -> Outcome:
    at_zero = _time_zero_arrays(dataset, step)
    names, series = array_groups(dataset.arrays, step.by)
    if unbased := set(range(len(names))) - set(series[at_zero].tolist()):
        raise InputError(
            f"the series “{names[min(unbased)]}” has no time-zero array. Name one, or leave the series out."
        )
    values, lost = less_baselines(dataset.values, np.flatnonzero(at_zero), series)
    notes = count_note(lost, "value", "{} became missing, for want of a good value at time zero.")
    notes += unlogged_note(dataset, "Subtracting time zero")
    return Outcome(with_values(dataset, values, centers=True), notes)


def _time_zero_arrays(dataset: Dataset, step: steps.ZeroTime) -> Mask:
    if not step.time:
        return np.isin(np.arange(len(dataset.arrays)), pick_arrays(dataset.arrays, step.arrays))
    at_zero = np.array([bool(_ZERO.fullmatch(time)) for time in annotation(dataset.arrays, step.time)])
    if not at_zero.any():
        raise InputError(f"no array has 0 as its “{step.time}”. Name the time-zero arrays instead.")
    return at_zero


def _gene_centres(values: Floats, centre: steps.Centre) -> Floats:
    return row_moments(values).mean[:, None] if centre == "mean" else row_quantiles(values, [0.5])


def _array_centres(values: Floats, centre: steps.Centre) -> Floats:
    return column_moments(values).mean if centre == "mean" else column_quantiles(values, [0.5])[:, 0]
