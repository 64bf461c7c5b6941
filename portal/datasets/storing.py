"""Stores a matrix as a reading: the folder and the outcome that every page of a dataset relies on."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from analysis.errors import InputError
from analysis.formats.report import Report
from analysis.methods.method import Progress
from analysis.selection import proposed_recipe
from portal.datasets.models import MATRIX_FOLDER, Revision
from portal.datasets.texts import keep_text
from portal.fairness.storage import count
from portal.jobs.models import Job
from portal.owned import tidy_name

if TYPE_CHECKING:
    from analysis.dataset import Dataset

CORNER = 8  # rows and columns that the dataset page shows


def revision_of(job: Job) -> Revision:
    if job.revision is None:
        raise InputError("The dataset was deleted.")
    return job.revision


def store_reading(
    job: Job,
    matrix: "Dataset",
    report: Report,
    progress: Progress,
    add_files: Callable[[Path], object] | None = None,
) -> dict[str, Any]:
    """Makes the job's folder, and returns its outcome."""
    from analysis.store import save_dataset, staged
    from analysis.summary import summarise

    progress("Summarising", None)
    summary = summarise(matrix)
    progress("Storing", None)
    with staged(job.folder) as draft:
        save_dataset(matrix, draft / MATRIX_FOLDER)
        (draft / "summary.json").write_text(summary.model_dump_json(), encoding="utf-8")
        if add_files:
            add_files(draft)
    return {
        "genes": len(matrix.genes),
        "arrays": len(matrix.arrays),
        "scale": matrix.scale,
        "missing_percent": 100 * summary.missing,
        "notes": [note.replace("\0", "") for note in report.notes],
        "corner": _corner(matrix),
        "recipe": proposed_recipe(matrix).to_json(),
        "report": keep_report(job, report),
    }


def keep_report(job: Job, report: Report) -> str:
    """It is the last text that a reading adds to its dataset, whose size is therefore taken again."""
    dataset = revision_of(job).dataset
    key = keep_text(dataset.home, report.model_dump(mode="json"))
    count(dataset)
    return key


def _corner(matrix: "Dataset") -> dict[str, Any]:
    cells = matrix.values[:CORNER, :CORNER].tolist()
    rows = [["" if math.isnan(value) else f"{value:.7g}" for value in row] for row in cells]
    return {
        "title": tidy_name(matrix.genes.title),
        "arrays": [tidy_name(id) for id in matrix.arrays.ids[:CORNER]],
        "rows": list(zip(map(tidy_name, matrix.genes.ids), rows, strict=False)),
    }
