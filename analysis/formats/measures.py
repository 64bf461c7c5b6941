"""Tables that give several measures for each sample, of which only one can be clustered.

Cuffdiff, MaxQuant, GenomeStudio and sequencing services head them "liver_count", "liver_FPKM" and so on.
"""

import re
from collections import defaultdict

from analysis.formats.candidate import Candidate
from analysis.formats.report import quoted

# The best to analyse comes first.
_MEASURES = (
    "lfq intensity",
    "(?:raw |read |expected )?counts?|readcounts?|(?:raw |num )?reads",
    "(?:avg )?signal",
    "tpm",
    "[fr]pkm",
    "norm(?:ali[sz]ed)? counts?|cpm",
    "(?:reporter )?intensity(?: corrected)?|abundances?",
    "norm(?:ali[sz]ed)?|vst|rlog",
)
_LAST_RAW = 2  # columns that bear a sample's name alone go before the later measures
_ANY = "|".join(_MEASURES)
_HEADINGS = [
    re.compile(rf"(?P<sample>.+?) (?P<measure>{_ANY})"),
    re.compile(rf"(?P<measure>{_ANY}) (?P<sample>.+)"),
]
_REPLICATE = re.compile(r"(r|rep|replicate)? ?\d+")


def choose_measure(columns: list[Candidate]) -> None:
    """Gives every column its role, if some measure's samples are all named by other columns too."""
    families: dict[str, dict[Candidate, str]] = defaultdict(dict)
    for column in columns:
        if found := _HEADINGS[0].fullmatch(column.words) or _HEADINGS[1].fullmatch(column.words):
            families[found["measure"]][column] = found["sample"]
    for measure in sorted(families, key=_rank):
        family = families[measure]
        samples, others = set(family.values()), [column for column in columns if column not in family]
        bare = [column for column in others if column.words in samples]
        # "signal 1" beside "control 1", or "norm liver" beside "tumour liver", may well be two samples.
        if all(map(_REPLICATE.fullmatch, samples)):
            others = [column for column in others if any(column in each for each in families.values())]
        elif _rank(measure) == len(_MEASURES) - 1:
            others = bare
        if len(samples) > 1 and samples <= {end for column in others for end in _ends(column.words)}:
            derived = len(bare) == len(samples) and _rank(measure) > _LAST_RAW
            _keep(columns, set(bare if derived else family), "plain values" if derived else quoted(measure))
            return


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
