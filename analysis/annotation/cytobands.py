"""Chromosome bands, each of which counts for the wider bands that it lies in."""

import re
from collections.abc import Iterable

_HUMAN = r"(?:chr)?(\d{1,2}|[XY])([pq])(\d+(?:\.\d+)?|ter|cen)?(?:-([pq])?(\d+(?:\.\d+)?|ter|cen))?"
_MOUSE = r"(\d{1,2}|[XY]) ([A-H])(\d(?:\.\d+)?)?(?:-([A-H])(\d(?:\.\d+)?)?)?"
CYTOBAND = f"{_HUMAN}|{_MOUSE}"


def with_parents(places: Iterable[str]) -> dict[str, list[str]]:
    """For each place, the bands that surely hold it: 19q13.43 is in 19q13 and 19q, 19q12-q13 only in 19q."""
    lineages = {place: _lineage(place) for place in places}
    named = {lineage[-1] for lineage in lineages.values() if lineage}
    # A level such as 19q13.4 is a term only where some gene is placed no more finely than that.
    return {
        place: [band for band in lineage if "." not in band or band in named]
        for place, lineage in lineages.items()
    }


def _lineage(place: str) -> list[str]:
    parts = re.fullmatch(_HUMAN, place) or re.fullmatch(_MOUSE, place)
    if not parts:
        return []
    chromosome, arm, band, last_arm, last_band = parts.groups()
    lineage = _levels(chromosome + arm, band)
    if last_arm or last_band:
        return [level for level in lineage if level in _levels(chromosome + (last_arm or arm), last_band)]
    return lineage


def _levels(arm: str, band: str | None) -> list[str]:
    if not band or not band[0].isdigit():
        return [arm]
    whole, _, finer = band.partition(".")
    return [arm, arm + whole, *(f"{arm}{whole}.{finer[: length + 1]}" for length in range(len(finer)))]
