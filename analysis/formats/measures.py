"""Tables that give several measures for each sample, of which only one can be clustered.

Cuffdiff, MaxQuant, GenomeStudio and sequencing services head them "liver_count", "liver_FPKM" and so on.
limma and marray write "M.liver" and "A.liver". A table of one sample has only "COUNT" and "TPM".
"""

import re
from collections import defaultdict

import numpy as np

from analysis.formats.candidate import Candidate
from analysis.formats.headings import SAMPLE_ATTRIBUTE, TEST_RESULT, may_head_values
from analysis.formats.scales import HIGHEST_LOG
from analysis.wording import quoted

# Of two-colour arrays, as SMD, GenePix, Agilent and Rosetta name them.
_RATIOS = (
    "log ?(?:2|10)? ?ratio(?: 635 532)?|log rat2n(?: mean| median)?",
    "ratio(?: of (?:medians|means)(?: 635 532)?)?|rat2n(?: mean| median)?",
)
_OF_A_SPOT = re.compile(
    r"intensity|signal|mean|median|ratio|p ?val|error|flag|\b(cy ?[35]|ch[12]\w*|red|green)\b"
)
# The best to analyse comes first.
_MEASURES = (
    "(?:max )?lfq intensity",
    "razor intensity|abundances normali[sz]ed|pg quantity",
    "(?:raw |read |expected )?counts?|readcounts?|(?:raw |num )?reads",
    "(?:avg )?signal|beta value|avg beta|geo (?:affymetrix )?value",
    "tpm|scaled estimate",
    "[fr]pkm",
    "norm(?:ali[sz]ed)? counts?|cpm|(?:reads|tags) per million(?: mi rna mapped)?",
    *_RATIOS,
    "(?:reporter )?intensity(?: corrected)?|abundances?",
    "norm(?:ali[sz]ed)?|vst|rlog|log2|z ?score",
)
_LAST_RAW = 3  # columns that bear a sample's name alone go before the later measures
_ANY = "|".join(_MEASURES)
_BARE = re.compile(rf"(?!norm$)(?:{_ANY})")  # Norm alone is normal tissue
_HEADINGS = [
    re.compile(rf"(?P<sample>.+?) (?P<measure>{_ANY})"),
    re.compile(rf"(?P<measure>{_ANY}) (?P<sample>.+)"),
]
_REPLICATE = re.compile(r"(r|rep|replicate)? ?\d+")
_REPLICATED = re.compile(rf"(.+?) {_REPLICATE.pattern}")
# Letter case counts: DCT is a part of the kidney.
_OF_QPCR = re.compile(r"(?:(?P<sample>.+?)[\W_])??(?P<measure>(?:d|DD|Δ|[Dd]elta[ ._]?){0,2}(?i:c[tq])|RQ)")
_M_OR_A = re.compile(r"(?<![a-z])(?:ma )?[ma](?![a-z])")  # marray's are maM and maA


def choose_measure(columns: list[Candidate]) -> None:
    """Sets aside all but the best of the samples' measures, if they have several."""
    if not (_set_aside_a_values(columns) or _choose_for_one_sample(columns) or _choose_for_qpcr(columns)):
        _choose_for_each_sample(columns)


def best_measure(names: list[str]) -> str | None:
    """Of the headings, as words, that name a measure and no sample."""
    return min(filter(_BARE.fullmatch, names), key=_rank, default=None)


def _set_aside_a_values(columns: list[Candidate]) -> bool:
    """Samples are called M and A too, so the values decide: an M is a log ratio, and its A a level."""
    if not _M_OR_A.search("\n".join(column.words for column in columns)):
        return False
    by_sample: dict[str, list[Candidate]] = defaultdict(list)
    for column in columns:
        by_sample[" ".join(_M_OR_A.sub("", column.words).split())].append(column)
    paired = {
        sample: ratios
        for sample, own in by_sample.items()
        if len(own) > 1 and (ratios := _ratios_beside_levels(own))
    }
    kept = {column for ratios in paired.values() for column in ratios}
    if not any((column.numbers < 0).any() for column in kept):
        return False
    of_pairs = {
        column
        for sample, own in by_sample.items()
        for column in own
        # Weights and flags bear the sample's name too.
        if sample in paired or (sample == column.words and paired.keys() & _ends(sample))
    }
    unpaired = {c for c in columns if c not in of_pairs and len(c.numbers) and _may_be_a_sample(c)}
    if not unpaired.issubset(_ratios_beside_levels(columns)):  # the samples are levels, and M compares them
        return False
    for column in of_pairs - kept:
        column.take("annotation", "holds something else than the samples' log ratios (M)")
    return True


def _may_be_a_sample(column: Candidate) -> bool:
    return may_head_values(column.words) and not column.is_headed(SAMPLE_ATTRIBUTE)


def _ratios_beside_levels(columns: list[Candidate]) -> list[Candidate]:
    filled = [column for column in columns if len(column.numbers)]
    levels = [c.numbers for c in filled if c.numbers.min() >= 0 and c.numbers.max() <= HIGHEST_LOG]
    floor = max((np.quantile(numbers, 0.25) for numbers in levels), default=0)
    return [column for column in filled if 2 * np.quantile(np.abs(column.numbers), 0.75) < floor]


def _choose_for_one_sample(columns: list[Candidate]) -> bool:
    """Where all the values' headings name a measure and no sample."""
    measures = [column for column in columns if column.is_headed(_BARE)]
    if len({column.words for column in measures}) < max(2, len(measures)):
        return False
    others = (
        column for column in columns if column not in measures and column.words not in ("cov", "coverage")
    )
    if any(map(_may_be_a_sample, others)):
        return False
    best = best_measure([column.words for column in measures])
    _keep(columns, {column for column in measures if column.words == best}, quoted(str(best)))
    return True


def _choose_for_qpcr(columns: list[Candidate]) -> bool:
    """Controls are called CT too, so only a ΔCt or an RQ of the same samples shows that it is a measure."""
    families: dict[str, dict[str, list[Candidate]]] = defaultdict(lambda: defaultdict(list))
    for column in columns:
        if found := _OF_QPCR.fullmatch(column.name[:200]):
            families[found["measure"].replace("CT", "Ct")][found["sample"]].append(column)
    if len(families) < 2:
        return False
    best, *derived = sorted(families, key=lambda measure: (measure == "RQ", len(measure)))
    if not any(families[measure].keys() <= families[best].keys() for measure in derived):
        return False
    _keep(columns, {column for own in families[best].values() for column in own}, quoted(best))
    return True


def _choose_for_each_sample(columns: list[Candidate]) -> None:
    """Gives every column its role, if some measure's samples are all named by other columns too."""
    families: dict[str, dict[Candidate, str]] = defaultdict(dict)
    for column in columns:
        found = _HEADINGS[0].fullmatch(column.words) or _HEADINGS[1].fullmatch(column.words)
        if found and not column.is_headed(TEST_RESULT):
            families[found["measure"]][column] = found["sample"]
    for measure in sorted(families, key=_rank):
        family = families[measure]
        samples = set(family.values())
        bare = {column for column in columns if column.words in samples}
        witnesses = _witnesses(measure, families, columns)
        if len(samples) > 1 and samples <= {end for column in witnesses for end in _ends(column.words)}:
            derived = len(bare) == len(samples) and _rank(measure) > _LAST_RAW
            _keep(columns, bare if derived else set(family), "plain values" if derived else quoted(measure))
            return


def _witnesses(
    measure: str, families: dict[str, dict[Candidate, str]], columns: list[Candidate]
) -> list[Candidate]:
    """The columns that could hold another measure of the same samples, rather than further samples."""
    family = families[measure]
    samples, others = set(family.values()), [column for column in columns if column not in family]
    if _MEASURES[_rank(measure)] in _RATIOS:  # "wt ratio" beside "wt 0h" and "wt 2h"
        return others if 2 * sum(bool(_OF_A_SPOT.search(c.words)) for c in others) > len(others) else []
    if all(map(_REPLICATE.fullmatch, samples)):  # "signal 1" beside "control 1"
        return [column for column in others if any(column in each for each in families.values())]
    if _rank(measure) == len(_MEASURES) - 1:  # "norm liver" beside "tumour liver"
        return [column for column in others if column.words.removesuffix(" raw") in samples]
    stems = samples | {column.words for column in family}  # "liver count" beside "liver count 2"
    return [c for c in others if not ((found := _REPLICATED.fullmatch(c.words)) and found[1] in stems)]


def _rank(measure: str) -> int:
    return next(rank for rank, pattern in enumerate(_MEASURES) if re.fullmatch(pattern, measure))


def _ends(heading: str) -> list[str]:
    words = heading.split()
    return [" ".join(end) for at in range(len(words)) for end in (words[at:], words[: at + 1])]


def _keep(columns: list[Candidate], arrays: set[Candidate], what: str) -> None:
    for column in columns:
        if column in arrays:
            column.take("array", f"holds a sample's {what}, the best of its measures")
        else:
            column.take("annotation", f"holds something else than the samples' {what}")
