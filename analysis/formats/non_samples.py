"""Columns of numbers that are not samples, known by their headings or by being unlike the samples."""

import re

import numpy as np

from analysis.dataset import Floats
from analysis.formats import headings
from analysis.formats.candidate import FEWEST_ROWS_TO_JUDGE, Candidate, undecided

_MEAN = re.compile(r"\b(mean|average|avg)\b")
_ERROR_BAR = re.compile(r"\b(sd|se|sem|std|stderr|detection)\b")
_MOST_COMPARED = 24


def set_aside_by_name(columns: list[Candidate]) -> None:
    statistic = "is headed as a statistic, not a sample"
    free = _without_namesakes(undecided(columns))
    for column in free:
        if column.is_headed(headings.ATTRIBUTE) or (
            column.is_headed(headings.WHOLE_ATTRIBUTE) and column.is_whole
        ):
            column.take("annotation", "is headed as a property of the gene, not a sample")
        elif column.is_headed(headings.TEST_RESULT) or headings.SEURAT_SHARE.match(column.name):
            column.take("annotation", statistic)
    for column in _error_bars(undecided(free)) + _beside_coefficients(columns):
        column.take("annotation", statistic)
    contrasts = [column for column in undecided(free) if column.is_headed(headings.CONTRAST)]
    samples = [
        c
        for c in undecided(columns)
        if not (c.is_headed(headings.CONTRAST) or c.is_headed(headings.SHORT_STATISTIC))
    ]
    short = [column for column in undecided(columns) if column.is_headed(headings.SHORT_STATISTIC)]
    tested = any(column.reason == statistic for column in columns)
    if samples or (len(contrasts) == 1 and (tested or short)):
        for column in contrasts:
            column.take("annotation", statistic)
    # A statistic's neighbour with a short name is one too, unless it carries on from a sample called A.
    lettered = any(re.fullmatch(r"[ACDE]", column.name, re.IGNORECASE) for column in columns)
    for column in [] if lettered else short + short[::-1]:
        if any(other.reason == statistic for other in columns[max(column.index - 1, 0) : column.index + 2]):
            column.take("annotation", statistic)


def _without_namesakes(free: list[Candidate]) -> list[Candidate]:
    """Leaves out the samples that only share a name with something else, such as GC, MW or Total."""
    doubtful = [column for column in free if column.is_headed(headings.ALSO_A_SAMPLE)]
    summaries = [column for column in free if column.is_headed(headings.SUMMARY_OR_SAMPLE)]
    if not doubtful and not summaries:
        return free
    known = (headings.ALSO_A_SAMPLE, headings.ATTRIBUTE, headings.TEST_RESULT, headings.CONTRAST)
    samples = [c for c in free if not any(map(c.is_headed, known))]
    middle = samples[len(samples) // 2 :][:4]
    namesakes = {c for c in doubtful if any(_passes_for(c, sample) for sample in middle)}
    has_mean = any(_MEAN.search(column.words) for column in free)  # an SD is then that mean's
    if 0 < len(summaries) <= _MOST_COMPARED and not has_mean:
        samples = [column for column in samples if headings.may_head_values(column.words)]
        namesakes |= {c for c in summaries if len(samples) > 1 and _summarises_nothing(c, samples)}
    return [column for column in free if column not in namesakes]


def _summarises_nothing(column: Candidate, samples: list[Candidate]) -> bool:
    """Whether a column is as large as a sample, and is neither the samples' sum nor their spread."""
    table = np.column_stack([each.by_row for each in (column, *samples)])
    table = table[~np.isnan(table).any(axis=1)]
    if len(table) < FEWEST_ROWS_TO_JUDGE or not any(_passes_for(column, s) for s in samples[:_MOST_COMPARED]):
        return False
    own, others = table[:, 0], table[:, 1:]
    size, *sizes = np.quantile(np.abs(table), 0.75, axis=0)
    is_spread = _rank_correlations(own, others.std(axis=1))[0, 1] > 0.995
    return bool(
        min(sizes) / 1.5 < size < max(sizes) * 1.5 and not (is_spread or _is_sum_or_mean(own, others))
    )


def _passes_for(column: Candidate, sample: Candidate) -> bool:
    """Levels must also rise and fall together. Ratios need not, so a fold change would pass for any."""
    complete = ~np.isnan(column.by_row + sample.by_row)
    if complete.sum() < FEWEST_ROWS_TO_JUDGE or _unlikeness(column, sample) > 0.3:
        return False
    if np.quantile(sample.numbers, 0.75) > 4:
        return bool(_rank_correlations(column.by_row[complete], sample.by_row[complete])[0, 1] > 0.7)
    is_contrast = column.is_headed(headings.CONTRAST) and not column.is_headed(headings.SUMMARY_OR_SAMPLE)
    return not (column.is_whole or is_contrast)


def _unlikeness(first: Candidate, second: Candidate) -> float:
    """The largest gap between two columns' distributions, from 0 to 1: the Kolmogorov-Smirnov distance."""
    both = np.concatenate([first.numbers, second.numbers])
    ours, theirs = (np.sort(c.numbers).searchsorted(both) / max(len(c.numbers), 1) for c in (first, second))
    return float(np.abs(ours - theirs).max(initial=0))


def _error_bars(free: list[Candidate]) -> list[Candidate]:
    """“wt SD” beside “wt mean”; or beside “wt”, if its numbers are of another kind."""
    bars = {c: _without(_ERROR_BAR, c) for c in free if _ERROR_BAR.search(c.words)}
    means = {_without(_MEAN, column) for column in free if bars and _MEAN.search(column.words)}
    named = {column.words: column for column in free}
    return [
        column
        for column, rest in bars.items()
        if rest in means or (rest in named and _unlikeness(column, named[rest]) > 0.5)
    ]


def _beside_coefficients(columns: list[Candidate]) -> list[Candidate]:
    """limma's write.fit gives A, then Coef, t and Res for each contrast, and one F."""
    names = {column.words for column in columns}
    contrasts = {name[4:] for name in names if name.partition(" ")[0] == "coef" and f"t{name[4:]}" in names}
    tests = {kind + contrast for contrast in contrasts for kind in ("t", "res", "results")}
    if contrasts and "f p value" in names:
        tests |= {"a", "f"}
    return [column for column in undecided(columns) if column.words in tests]


def _without(word: re.Pattern[str], column: Candidate) -> str:
    return " ".join(word.sub("", column.words).split())


def set_aside_by_content(columns: list[Candidate]) -> None:
    free = undecided(columns)
    texts = [column.index for column in columns if column.role in ("id", "annotation") and column.is_text]
    last_text = max((index for index in texts if free and index < free[len(free) // 2].index), default=-1)
    for column in free:
        if column.index < last_text and column.is_whole and not _is_whole_table(free, column):
            column.take("annotation", "holds whole numbers among the annotations")
    for end in (0, -1):
        free = undecided(columns)
        while len(free) > 2:
            edge = free.pop(end)
            if not (reason := _why_no_sample(edge, free)):
                break
            edge.take("annotation", reason)
    _set_aside_odd_names(undecided(columns))


def _set_aside_odd_names(free: list[Candidate]) -> None:
    """Among numbered samples, looks closely at the few columns whose names have no number."""
    odd = [column for column in free if not re.search(r"\d", column.words.replace("log2", ""))]
    if not 0 < len(odd) <= min(10, len(free) - 3):
        return
    samples = [column for column in free if column not in odd][:_MOST_COMPARED]
    table = np.column_stack([column.by_row for column in samples])
    for column in odd:
        complete = ~np.isnan(table).any(axis=1) & ~np.isnan(column.by_row)
        own, others = column.by_row[complete], table[complete]
        if len(own) < 2 * FEWEST_ROWS_TO_JUDGE or (own == 0).mean() > 0.5:  # a blank control is a sample
            continue
        if _is_sum_or_mean(own, others):
            column.take("annotation", "is the sum or the mean of other columns")
        elif _ignores_gene_levels(own, others):
            column.take("annotation", "does not rise and fall from gene to gene as the samples do")


def _is_sum_or_mean(own: Floats, others: Floats) -> bool:
    shares = np.linalg.lstsq(others, own, rcond=None)[0]
    parts = others[:, shares > shares.max() / 2]
    rounding = 0.011 if (own % 1).any() else 1
    return (
        parts.shape[1] > 1
        and np.ptp(parts, axis=1).max() > 20 * rounding
        and any(
            np.allclose(own, merged, 1e-4, rounding) for merged in (parts.sum(axis=1), parts.mean(axis=1))
        )
    )


def _ignores_gene_levels(own: Floats, others: Floats) -> bool:
    """In any sample a gene's level is much what it is in the others. Log ratios have no levels."""
    alike = _rank_correlations(own, *others.T)
    return bool(np.median(alike[2:, 1]) > 0.8 and np.max(alike[0, 1:]) < 0.45)


def _rank_correlations(*columns: Floats) -> Floats:
    with np.errstate(all="ignore"):  # a constant column has no correlation
        return np.corrcoef([np.searchsorted(np.sort(cells), cells) for cells in columns])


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
    typical, usual, many = np.median(np.abs(own)), np.median(np.abs(rest)), len(own) >= FEWEST_ROWS_TO_JUDGE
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
