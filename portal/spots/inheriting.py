"""Hands a dataset's spots on to a selection that is kept from it."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from analysis.methods.method import Progress
from analysis.provenance.record import Event
from portal.datasets.derived import store_derived
from portal.jobs.models import Job
from portal.spots.models import PROVENANCE_FOLDER

if TYPE_CHECKING:
    from analysis.selection.apply import Selected


def store_selection(
    job: Job, source: Job, selected: "Selected", history: list[Event], progress: Progress
) -> dict[str, Any]:
    """`source` is the reading of the dataset that the recipe was applied to."""
    inherited = {"array_set": source.outcome["array_set"]} if "array_set" in source.outcome else {}

    def add_provenance(folder: Path) -> None:
        from analysis.spots.store import load_provenance, save_provenance

        provenance = load_provenance(source.folder / PROVENANCE_FOLDER).after_recipe(selected.dataset)
        save_provenance(provenance, folder / PROVENANCE_FOLDER)

    add_files = add_provenance if inherited else None
    return store_derived(job, selected.dataset, progress, selected.notes, add_files, history) | inherited
