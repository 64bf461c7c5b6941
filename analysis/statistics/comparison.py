"""Compares groups of arrays, gene by gene: fold change, difference, and the moderated t or F."""

from dataclasses import asdict
from pathlib import Path

import numpy as np

from analysis.compute import kernel
from analysis.dataset import Dataset, Floats, Positions
from analysis.selection.moments import by_rows
from analysis.statistics.balance import imbalances
from analysis.statistics.findings import Findings, discoveries, tested_columns, write_findings
from analysis.statistics.groups import Design, design_of
from analysis.statistics.logs import take_logs
from analysis.statistics.moderation import moderate
from analysis.statistics.options import CompareParams
from analysis.wording import count_note


def compare(dataset: Dataset, params: CompareParams) -> Findings:
    """With three or more groups, a gene's "experiment" is the group that lies farthest from the baseline."""
    design = design_of(dataset.arrays, params)
    if not np.array_equal(design.columns, np.arange(len(dataset.arrays))):
        dataset = dataset.take_arrays(design.columns)
    logged = take_logs(dataset, design.groups, params.floor)
    fit = logged.fit(design.model)
    terms = np.arange(fit.errors.shape[1])[1 - len(design.names) :]
    moderated, changes = moderate(fit, design.model), fit.coefficients[:, terms]
    genes, farthest = np.arange(len(changes)), np.nan_to_num(abs(changes)).argmax(axis=1)
    columns = {"log2_fold_change": changes[genes, farthest], "t": moderated.t[genes, terms[farthest]]}
    columns |= tested_columns(logged, moderated, terms)
    p = columns["p"]
    if len(terms) == 1:
        del columns["F"]
    else:
        columns |= {"group": np.array(design.names)[farthest + 1]}
        columns |= {f"log2_fold_change_{name}": changes[:, at] for at, name in enumerate(design.names[1:])}
    # Intensities keep their values below the floor; counts become counts per million.
    as_given = not dataset.scale.is_log and logged.library_sizes is None
    columns |= _describe(logged.dataset, dataset.values if as_given else None, design, farthest + 1)
    tested = ~np.isnan(columns["log2_fold_change"] if np.isnan(p).all() else p)
    lacking = count_note(np.count_nonzero(~tested), "gene", "Too many missing values to be tested: {}.")
    return Findings(logged, columns, tested, [*design.notes, *logged.notes, *moderated.notes, *lacking])


def write_comparison(dataset: Dataset, params: CompareParams, folder: Path) -> list[str]:
    design, findings = design_of(dataset.arrays, params), compare(dataset, params)
    unbalanced, sizes = imbalances(dataset.arrays, design, params), np.bincount(design.groups).tolist()
    summary = {"groups": design.names, "sizes": sizes, "unbalanced": [*map(asdict, unbalanced)]}
    write_findings(findings, dataset.genes, folder, summary)
    groups = [f"{name} ({size:,})" for name, size in zip(design.names, sizes, strict=True)]
    warnings = [f"“{each.column}” is unbalanced between the groups. {each.detail}" for each in unbalanced]
    if any(each.adjust or each.subset for each in unbalanced):
        warnings.append("To allow for an unbalanced column, give it as the batch or the subset option.")
    outcome = f" Genes {discoveries(findings.columns)}" if design.model.residual_df else ""
    return [f"Compared {', '.join(groups[1:])} with {groups[0]}.{outcome}", *findings.notes, *warnings]


def _describe(
    logged: Dataset, unlogged: Floats | None, design: Design, experiment: Positions
) -> dict[str, Floats]:
    starts = np.searchsorted(design.groups, np.arange(len(design.names) + 1))
    genes = np.arange(len(experiment))

    def means(block: Floats) -> Floats:
        return _group_means(np.ascontiguousarray(block), starts)

    def unlogged_means(block: Floats) -> Floats:
        with np.errstate(over="ignore"):
            return means(np.exp2(block))

    levels = by_rows(unlogged_means, logged.values) if unlogged is None else by_rows(means, unlogged)
    levels[np.isinf(levels)] = np.nan
    columns = {
        "mean_log2": by_rows(means, logged.values)[:, -1],
        "baseline_mean": levels[:, 0],
        "experiment_mean": levels[genes, experiment],
        "difference": levels[genes, experiment] - levels[:, 0],
    }
    if logged.calls is not None:
        present = 100 * np.add.reduceat(logged.calls, starts[:-1], axis=1, dtype=float) / np.diff(starts)
        columns |= {"baseline_present": present[:, 0], "experiment_present": present[genes, experiment]}
    return columns


@kernel
def _group_means(values: Floats, starts: Positions) -> Floats:
    """Each group's mean over its good values, and last that of all."""
    means = np.empty((len(values), len(starts)))
    for gene in range(len(values)):
        all_good = all_total = 0.0
        for group in range(len(starts) - 1):
            cells, good, total = values[gene, starts[group] : starts[group + 1]], 0.0, 0.0
            for k in range(len(cells)):
                good += 0.0 if np.isnan(cells[k]) else 1.0
                total += 0.0 if np.isnan(cells[k]) else cells[k]
            means[gene, group] = total / good
            all_good, all_total = all_good + good, all_total + total
        means[gene, -1] = all_total / all_good
    return means
