"""Tables that give several measures for each sample, of which only one can be clustered.

Cuffdiff, MaxQuant, GenomeStudio and sequencing services head them "liver_count", "liver_FPKM" and so on.
"""

import re
from collections import defaultdict

from analysis.formats.candidate import Candidate
from analysis.formats.headings import TEST_RESULT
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
    "lfq intensity",
    "(?:raw |read |expected )?counts?|readcounts?|(?:raw |num )?reads",
    "(?:avg )?signal|beta value|geo (?:affymetrix )?value",
    "tpm",
    "[fr]pkm",
    "norm(?:ali[sz]ed)? counts?|cpm",
    *_RATIOS,
    "(?:reporter )?intensity(?: corrected)?|abundances?",
    "norm(?:ali[sz]ed)?|vst|rlog|log2",
)
_LAST_RAW = 2  # columns that bear a sample's name alone go before the later measures
_ANY = "|".join(_MEASURES)
_HEADINGS = [
    re.compile(rf"(?P<sample>.+?) (?P<measure>{_ANY})"),
    re.compile(rf"(?P<measure>{_ANY}) (?P<sample>.+)"),
]
_REPLICATE = re.compile(r"(r|rep|replicate)? ?\d+")
_REPLICATED = re.compile(rf"(.+?) {_REPLICATE.pattern}")


def choose_measure(columns: list[Candidate]) -> None:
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
