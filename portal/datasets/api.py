"""Datasets through the API."""

from datetime import datetime
from typing import Any
from uuid import UUID

from django.http import HttpRequest
from ninja import Field, File, Form, Router, Schema, Status, UploadedFile
from ninja.pagination import paginate

from portal.datasets.models import Dataset
from portal.datasets.uploads import add_dataset, delete_dataset
from portal.jobs.models import State
from portal.owned import editable_or_404, visible_or_404

router = Router(tags=["datasets"])


class DatasetOut(Schema):
    id: UUID
    name: str
    created: datetime
    state: State = Field(alias="current.reading.state", description="How far reading the upload has come.")
    stage: str = Field(alias="current.reading.stage")
    share: float | None = Field(alias="current.reading.share", description="Of the stage, from 0 to 1.")
    error: str | None
    genes: int | None = Field(None, alias="current.reading.outcome.genes")
    arrays: int | None = Field(None, alias="current.reading.outcome.arrays")
    scale: str | None = Field(None, alias="current.reading.outcome.scale")
    notes: list[str] = Field([], alias="current.reading.outcome.notes")
    page: str

    @staticmethod
    def resolve_error(dataset: Dataset) -> str | None:
        return dataset.revision.reading.error or None

    @staticmethod
    def resolve_page(dataset: Dataset) -> str:
        return dataset.get_absolute_url()


@router.post("/datasets", response=DatasetOut, url_name="datasets")
def upload(request: HttpRequest, file: File[list[UploadedFile]], name: Form[str] = "") -> Dataset:
    """Several `file` fields make one dataset. It is read in the background, and jobs wait for that."""
    return add_dataset(request.user, file, name)


@router.get("/datasets", response=list[DatasetOut], url_name="datasets")
@paginate
def list_datasets(request: HttpRequest) -> Any:
    """Newest first."""
    return Dataset.objects.visible_to(request.user).select_related("current__reading")


@router.get("/datasets/{uuid:id}", response=DatasetOut, url_name="dataset")
def get_dataset(request: HttpRequest, id: UUID) -> Dataset:
    return visible_or_404(request, Dataset.objects.select_related("current__reading"), id)


@router.delete("/datasets/{uuid:id}", response={204: None}, url_name="dataset")
def remove_dataset(request: HttpRequest, id: UUID) -> Status[None]:
    """Its finished results stay; unfinished ones are cancelled."""
    delete_dataset(editable_or_404(request, Dataset, id))
    return Status(204, None)
