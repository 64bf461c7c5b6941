"""A gene list: its ids, where it came from and the background that it was drawn from."""

from typing import Self

from django.db import models
from django.urls import reverse

from portal.owned import Kept, OwnedQuerySet


class GeneListQuerySet(OwnedQuerySet["GeneList"]):
    def without_ids(self) -> Self:
        """For listings: a background is a whole genome."""
        return self.defer("ids", "background")


class GeneList(Kept):
    """Only its name and notes ever change, so a job that names it can be run again."""

    ids = models.JSONField()  # distinct, in the order given
    size = models.PositiveIntegerField()
    origin = models.TextField()  # in words, so that it outlives what it names
    background = models.JSONField(null=True)  # the ids that could have been in the list, if they are known
    # Where the genes' values are.
    result = models.ForeignKey("jobs.Job", models.SET_NULL, null=True, related_name="+")
    dataset = models.ForeignKey("datasets.Dataset", models.SET_NULL, null=True, related_name="+")

    objects = GeneListQuerySet.as_manager()  # type: ignore[misc]

    def get_absolute_url(self) -> str:
        return reverse("genelists:list", args=[self.id])
