"""The job that reads an upload into a stored matrix, with its report and summary."""

import math
from typing import TYPE_CHECKING, Any

from django.conf import settings

from analysis.errors import InputError
from analysis.formats.options import ReadOptions
from analysis.methods.method import Progress
from analysis.selection import proposed_recipe
from portal.datasets.models import MATRIX_FOLDER
from portal.jobs.kinds import job_kind
from portal.jobs.models import Job
from portal.owned import tidy_name

if TYPE_CHECKING:
    from analysis.dataset import Dataset

READ = "read"
LONG_BYTES = 50 * 10**6
CORNER = 8  # rows and columns that the dataset page shows


def _is_long(job: Job) -> bool:
    return bool(job.revision and sum(file["size"] for file in job.revision.dataset.files) > LONG_BYTES)


@job_kind(READ, _is_long)
def read(job: Job, progress: Progress) -> dict[str, Any]:

    from analysis.formats import read_files
    from analysis.methods.runner import InputFile
    from analysis.store import save_dataset, save_heatmap, staged
    from analysis.summary import summarise

    if job.revision is None:
        raise InputError("The dataset was deleted.")
    paths = job.revision.dataset.paths
    progress("Reading", None)
    reading = read_files(paths, ReadOptions.parse(job.revision.options), settings.LIMITS)
    matrix = reading.dataset
    progress("Summarising", None)
    summary = summarise(matrix)
    progress("Storing", None)
    with staged(job.folder) as draft:
        if reading.heatmap:
            save_heatmap(reading.heatmap, draft / MATRIX_FOLDER)
        else:
            save_dataset(matrix, draft / MATRIX_FOLDER)
        for name, described in (("report", reading.report), ("summary", summary)):
            (draft / f"{name}.json").write_text(described.model_dump_json(), encoding="utf-8")
    return {
        "genes": len(matrix.genes),
        "arrays": len(matrix.arrays),
        "scale": matrix.scale,
        "missing_percent": 100 * summary.missing,
        "notes": list(reading.report.notes),
        "corner": _corner(matrix),
        "recipe": proposed_recipe(matrix).to_json(),
        "files": [InputFile.of(path).model_dump() for path in paths],
    }


def _corner(matrix: "Dataset") -> dict[str, Any]:
    cells = matrix.values[:CORNER, :CORNER].tolist()
    rows = [["" if math.isnan(value) else f"{value:.7g}" for value in row] for row in cells]
    return {
        "title": tidy_name(matrix.genes.title),
        "arrays": [tidy_name(id) for id in matrix.arrays.ids[:CORNER]],
        "rows": list(zip(map(tidy_name, matrix.genes.ids), rows, strict=False)),
    }
