"""Which arrays a comparison uses, the group of each, and the model that is fitted to them."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from analysis.dataset import Axis, Floats, Positions
from analysis.errors import InputError
from analysis.labels import id_key
from analysis.selection.names import annotation, array_groups, is_blank, pick_arrays
from analysis.statistics.linear import Model
from analysis.statistics.options import CompareParams
from analysis.wording import counted, listed

MOST_GROUPS = 100
MOST_TERMS = 200
_MOST_CATEGORIES = 10  # beyond which numbers are a measurement


@dataclass(frozen=True, eq=False)
class Design:
    columns: Positions  # the arrays that are used, group by group
    names: list[str]  # of the groups, the baseline first
    groups: Positions  # of each array that is used
    model: Model  # whose last terms are the other groups' differences from the baseline
    notes: list[str]


def indicators(levels: Positions) -> np.ndarray:
    """A column for each level but the first."""
    return (levels[:, None] == np.arange(1, levels.max() + 1)).astype(float)


def labelled_groups(arrays: Axis, by: str) -> dict[str, Positions]:
    """The arrays of each value of a column, in natural order. Letter case alone parts no groups."""
    labels = annotation(arrays, by)
    given = np.flatnonzero([not is_blank(label) for label in labels])
    names, places = array_groups(Axis.of([labels[at] for at in given.tolist()], by), by)
    return {name: given[places == place] for place, name in enumerate(names)}


def measurements(labels: list[str]) -> Floats | None:
    """The distinct labels' values, if they are too many numbers to be codes."""
    with suppress(ValueError):
        numbers = np.array([float(label.replace(",", ".")) for label in labels])
        if len(numbers) > _MOST_CATEGORIES and (abs(numbers) < 1e100).all() and np.ptp(numbers):
            return numbers
    return None


def design_of(arrays: Axis, params: CompareParams) -> Design:
    members = _members(arrays, params)
    notes = _label_notes(arrays, members, params)
    for column in params.subset:
        before, members = sum(map(len, members.values())), _shared(arrays, members, column)
        if lost := before - sum(map(len, members.values())):
            notes.append(f"Left out {counted(lost, 'array')} whose “{column}” does not occur in every group.")
    columns = np.concatenate([*members.values()])
    if twice := [arrays.ids[at] for at in np.flatnonzero(np.bincount(columns) > 1).tolist()]:
        raise InputError(f"An array can be in only one group, and these are in two: {listed(twice)}.")
    groups = np.repeat(np.arange(len(members)), [len(each) for each in members.values()])
    model = _model(arrays.take(columns), groups, params)
    notes += _adjustment_notes(arrays.take(columns), params)
    if not model.residual_df:
        notes.append("Without replicates there is no test: genes are listed by fold change and difference.")
    return Design(columns, list(members), groups, model, notes)


def _members(arrays: Axis, params: CompareParams) -> dict[str, Positions]:
    if not params.by:
        sides = [_named(arrays, names) for names in (params.baseline, params.experiment)]
        lone = [arrays.ids[side[0]] for side in sides if len(side) == 1]
        return dict(zip(lone if len(set(lone)) == 2 else ("Baseline", "Experiment"), sides, strict=True))
    members, typed = {}, [*params.baseline, *params.experiment, *params.groups]
    for values in (params.baseline, params.experiment, *((value,) for value in params.groups)):
        if values:
            members[" + ".join(values)] = _pick(arrays, values, params.by, typed)
    if not (params.experiment or params.groups):
        taken = np.concatenate([[], *members.values()])
        others = labelled_groups(arrays, params.by)
        members |= {name: found for name, found in others.items() if not np.isin(found, taken).any()}
    if len(members) < 2:
        raise InputError(
            f"Two different groups are needed, and “{params.by}” gives {listed([*members]) or 'none'}."
        )
    if len(members) > MOST_GROUPS:
        raise InputError(
            f"“{params.by}” has {len(members):,} groups, and at most {MOST_GROUPS} can be compared."
        )
    return members


def _pick(arrays: Axis, values: Sequence[str], by: str, typed: list[str]) -> Positions:
    """Letter case counts only where it tells the `typed` values apart, as with the genotypes AA and aa."""
    labels = [label.strip() for label in annotation(arrays, by)]
    spellings = {_without_decimal_zeros(label): label for label in labels} | {
        label: label for label in labels
    }
    values = [spellings.get(value) or spellings.get(_without_decimal_zeros(value), value) for value in values]
    named = [labels[at] for at in pick_arrays(arrays, values, by).tolist()]  # refuses what no array has
    key = id_key(typed)
    wanted = {*map(key, named)}
    return np.flatnonzero([key(label) in wanted for label in labels])


def _without_decimal_zeros(label: str) -> str:
    """Programs write a dose of 1 as 1.0."""
    return re.sub(r"^(-?\d+)\.0+$", r"\1", label)


def _label_notes(arrays: Axis, members: dict[str, Positions], params: CompareParams) -> list[str]:
    if not params.by:
        return []
    labels, used = annotation(arrays, params.by), {*np.concatenate([*members.values()]).tolist()}
    blank = [arrays.ids[at] for at, label in enumerate(labels) if is_blank(label) and at not in used]
    notes = [f"Left out {counted(len(blank), 'array')} with no “{params.by}”: {listed(blank)}."] * bool(blank)
    for found in members.values():
        spelled = sorted({labels[at].strip() for at in found.tolist()})
        if len({*map(str.casefold, spelled)}) < len(spelled):
            notes.append(f"{listed(spelled)} were taken as one group.")
    return notes


def _adjustment_notes(arrays: Axis, params: CompareParams) -> list[str]:
    notes = []
    for column in [*filter(None, [params.pair]), *params.batch]:
        levels = labelled_groups(arrays, column)
        if column != params.pair and measurements([*levels]) is not None:
            notes.append(f"“{column}” was adjusted for as {len(levels):,} categories, not as a measurement.")
        if alone := [arrays.ids[found[0]] for found in levels.values() if len(found) == 1]:
            notes.append(f"Alone in their “{column}”, these arrays add nothing to the test: {listed(alone)}.")
    return notes


def _named(arrays: Axis, names: Sequence[str]) -> Positions:
    """Names repeat in real files, so @3 stands for the third array."""
    places = {name: int(name[1:]) - 1 for name in names if re.fullmatch(r"@[1-9]\d{0,8}", name)}
    places = {name: at for name, at in places.items() if at < len(arrays)}
    by_name = pick_arrays(arrays, [name for name in names if name not in places])
    return np.union1d(by_name, [*places.values()]).astype(np.int64)


def _shared(arrays: Axis, members: dict[str, Positions], column: str) -> dict[str, Positions]:
    levels = labelled_groups(arrays, column).values()
    shared = [level for level in levels if all(np.isin(level, found).any() for found in members.values())]
    if not shared:
        raise InputError(f"No value of “{column}” occurs in every group, so there is no subset to compare.")
    return {name: np.intersect1d(found, np.concatenate(shared)) for name, found in members.items()}


def _levels(arrays: Axis, column: str) -> Positions:
    levels = np.full(len(arrays), -1)
    for level, found in enumerate(labelled_groups(arrays, column).values()):
        levels[found] = level
    if blank := [arrays.ids[at] for at in np.flatnonzero(levels < 0).tolist()]:
        raise InputError(
            f"“{column}” is not given for {listed(blank)}. Fill it in, or leave those arrays out."
        )
    return levels


def _model(arrays: Axis, groups: Positions, params: CompareParams) -> Model:
    adjusted = [*([params.pair] if params.pair else []), *params.batch]
    factors = sorted((_levels(arrays, column) for column in adjusted), key=np.max, reverse=True)
    blocks, *others = factors or [np.zeros(len(groups), np.int64)]
    if sum(other.max() for other in others) > MOST_TERMS:
        raise InputError(f"{listed(adjusted)} have too many values between them to adjust for.")
    terms = np.empty((len(groups), 0))
    for term in np.hstack([terms, *map(indicators, others)]).T:
        # A batch that holds whole pairs is adjusted for already.
        if Model(wider := np.column_stack((terms, term)), blocks).estimable:
            terms = wider
    model = Model(np.hstack((terms, indicators(groups))), blocks)
    if not model.estimable:
        raise InputError(
            f"The groups cannot be told apart from {listed(adjusted)}: they must share some of its values. "
            "Compare without adjusting for it, or choose other arrays."
        )
    if not model.residual_df and len(groups) > groups.max() + 1:
        raise InputError(
            f"Too few arrays share a value of {listed(adjusted)}: adjusting for it would leave no replicates "
            "to test with. A batch or pair must be a category, and cannot be a measurement."
        )
    return model
