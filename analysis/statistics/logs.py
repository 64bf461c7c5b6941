"""From values of any scale to the log values that are tested, and their fit."""

from dataclasses import dataclass, replace

import numpy as np

from analysis.dataset import Axis, Dataset, Floats, Positions
from analysis.errors import InputError
from analysis.scale import Scale
from analysis.selection import Recipe, Step
from analysis.selection.apply import run_step
from analysis.selection.filter_steps import Expressed
from analysis.selection.moments import column_sums
from analysis.selection.outcome import CHECK_SCALE, library_sizes, sample_of
from analysis.selection.tmm import tmm_factors
from analysis.selection.transform_steps import Center, Clip, Log2, LogCpm
from analysis.statistics.linear import Fit, Model, fit_genes
from analysis.statistics.voom import fit_with_weights, log_counts_per_million
from analysis.wording import count_note

_FLOORS = {Scale.INTENSITY: 20.0, Scale.TPM: 1.0}


@dataclass(frozen=True, eq=False)
class Logged:
    dataset: Dataset
    rows: Positions  # where its genes were before
    recipe: Recipe  # gives much the same values, for clustering
    notes: list[str]
    library_sizes: Floats | None = None  # of counts, normalised

    @property
    def clustering(self) -> Recipe:
        centering = () if self.dataset.scale is Scale.LOG_RATIO else (Center(),)
        return Recipe((*self.recipe.steps, *centering))

    def fit(self, model: Model) -> Fit:
        if self.library_sizes is None:
            return fit_genes(self.dataset.values, model)
        return fit_with_weights(self.dataset.values, self.library_sizes, model)


def take_logs(dataset: Dataset, groups: Positions, floor: float | None) -> Logged:
    """Of counts, only the genes that are expressed in as many arrays as the smallest group has."""
    rows = np.arange(len(dataset.genes))
    if dataset.scale.is_log or dataset.centered:
        if (abs(sample_of(dataset.values)) > 1e100).any():
            raise InputError(f"These values are far too large to be logs. {CHECK_SCALE}")
        scale = dataset.scale.label if dataset.scale.is_log else "centered"
        return Logged(dataset, rows, Recipe(), [f"The values were taken to be logs already ({scale})."])
    if dataset.scale is Scale.COUNT:
        return _log_counts(dataset, groups)
    floor = floor or _FLOORS.get(dataset.scale)
    steps: tuple[Step, ...] = (Clip(floor=floor), Log2()) if floor else (Log2(),)
    notes = [f"The values were {f'raised to a floor of {floor:g} and ' if floor else ''}logged."]
    for step in steps:
        outcome = run_step(dataset, step)
        dataset, notes = outcome.dataset, [*notes, *outcome.notes]
    return Logged(dataset, rows, Recipe(steps), notes)


def _log_counts(counts: Dataset, groups: Positions) -> Logged:
    # Bare axes, so that the filter's sources are positions in `counts`.
    arrays = Axis.of(counts.arrays.ids, annotations={"group": list(map(str, groups))})
    bare = replace(counts, genes=Axis.of(counts.genes.ids), arrays=arrays)
    try:
        kept = run_step(bare, Expressed(by="group")).dataset
    except InputError as error:
        raise InputError(f"The counts cannot be tested: {error}") from None
    rows, sizes = kept.genes.sources.positions, library_sizes(kept)
    if not len(rows):
        raise InputError(f"No gene has enough reads to be tested. {CHECK_SCALE}")
    notes = count_note(len(counts.genes) - len(rows), "gene", "Too few reads to be tested: {}.")
    # TMM assumes that most genes do not change, which is not so of a chosen few.
    if counts.library_sizes is None or column_sums(kept.values).sum() > sizes.sum() / 2:
        with np.errstate(all="ignore"):
            sizes = sizes * tmm_factors(kept.values, sizes)
        notes.append("The counts were normalised by TMM and logged as by voom.")
    else:
        notes.append("The chosen genes hold too few of the reads for TMM, so library sizes alone were used.")
    values = log_counts_per_million(kept.values, sizes)
    logged = Dataset(values, counts.genes.take(rows), counts.arrays, Scale.LOG_INTENSITY, kept.calls)
    return Logged(logged, rows, Recipe((LogCpm(),)), notes, sizes)
