"""Starts the joining of datasets by gene id."""

from collections.abc import Sequence
from typing import Any, Literal

from analysis.errors import InputError
from analysis.wording import listed, quoted
from portal.datasets.derived import derive
from portal.datasets.models import Dataset

COMBINE = "combine"
MOST_DATASETS = 500

Keep = Literal["shared", "all"]


def start_combining(owner: Any, datasets: Sequence[Dataset], keep: Keep, name: str = "") -> Dataset:
    if not 2 <= len(set(datasets)) == len(datasets) <= MOST_DATASETS:
        raise InputError(f"Choose from 2 to {MOST_DATASETS} different datasets to combine.")
    if unread := [dataset.name for dataset in datasets if not dataset.revision.reading.is_done]:
        raise InputError(f"Not read yet: {listed(unread)}.")
    scales = {dataset.revision.scale: dataset.name for dataset in datasets}
    if len(scales) > 1:
        each = "; ".join(f"{quoted(name)} is {scale.label}" for scale, name in scales.items() if scale)
        raise InputError(
            f"These datasets are on different scales: {each}. Correct a scale that is wrong, or bring them "
            "to one scale on the Analyse page and keep that selection as a new dataset."
        )
    names = [dataset.name for dataset in datasets]
    genes = "the genes that all of them have" if keep == "shared" else "every gene"
    origin = f"Combined by gene id from {listed(names, 20)}, keeping {genes}."
    spec = {"sources": [[dataset.name, dataset.revision.pk] for dataset in datasets], "keep": keep}
    return derive(owner, COMBINE, name.strip() or " + ".join(names), origin, spec)
