"""A dataset is an upload, kept as it came, and the revisions that it has been read into."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import models
from django.db.models.signals import post_delete
from django.urls import reverse

from analysis.errors import InputError
from analysis.scale import Scale
from portal.folders import remove_home
from portal.jobs.models import Job
from portal.owned import Owned

if TYPE_CHECKING:
    import analysis.dataset

MATRIX_FOLDER = "matrix"  # in a reading's folder


class Dataset(Owned):
    files = models.JSONField(default=list)  # the name and size of each uploaded file
    # Null only inside the transaction that makes the dataset.
    current = models.ForeignKey("Revision", models.SET_NULL, null=True, related_name="+")

    def get_absolute_url(self) -> str:
        return reverse("datasets:dataset", args=[self.id])

    @property
    def revision(self) -> "Revision":
        assert self.current is not None
        return self.current

    @property
    def home(self) -> Path:
        return settings.DATA_DIR / "uploads" / str(self.id)

    @property
    def paths(self) -> list[Path]:
        """A folder each, since names may repeat, or differ only in a case that the disk ignores."""
        return [self.home / str(number) / file["name"] for number, file in enumerate(self.files)]


class Revision(models.Model):
    """Never changed once made, so a job can pin it.

    The matrix lies in the folder of the job that read it. Revisions that differ only in their sheets share
    that job, and so the matrix.
    """

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="revisions")
    reading = models.ForeignKey(Job, models.CASCADE, related_name="+")
    options = models.JSONField(default=dict)  # analysis.formats.ReadOptions
    sheets = models.JSONField(default=dict)  # {"genes" or "arrays": {heading: a text for each entry}}
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.dataset} as of {self.created:%Y-%m-%d %H:%M}"

    @property
    def scale(self) -> Scale | None:
        return Scale(self.reading.outcome["scale"]) if self.reading.is_done else None

    def check_read(self) -> None:
        if not self.reading.is_done:
            raise InputError(f"The dataset has not been read. {self.reading.error}".strip())

    def load(self) -> "analysis.dataset.Dataset":
        """The stored matrix, with the sheets' columns laid over its own annotations."""
        from analysis.store import load_dataset

        matrix = load_dataset(self.reading.folder / MATRIX_FOLDER)
        for name, columns in self.sheets.items():
            axis = getattr(matrix, name)
            matrix = replace(matrix, **{name: replace(axis, annotations={**axis.annotations, **columns})})
        return matrix


post_delete.connect(remove_home, Dataset)
