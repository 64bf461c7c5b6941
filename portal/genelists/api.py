"""Gene lists through the API."""

from functools import partial
from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from ninja import Field, Router, Schema
from ninja.pagination import paginate

from portal.datasets.models import Dataset
from portal.downloads import TEXT, sends, table_file, text_file
from portal.genelists import lists
from portal.genelists.ids import Operation
from portal.genelists.models import GeneList
from portal.jobs.models import Job
from portal.keeping.operations import add_keeping
from portal.owned import visible_or_404
from portal.paging import Words, mentioning_only
from portal.results.api import JobOut
from portal.results.work import file_stem
from portal.sharing.schemas import OwnedOut

router = Router(tags=["gene lists"])


class GeneListIn(Schema, extra="forbid"):
    name: str = ""
    ids: list[str] = Field(description="Blanks and repeats are dropped.")
    result: str | None = Field(
        None, description="The job whose genes are the background and have the values."
    )
    dataset: str | None = Field(None, description="Serves likewise, where there is no result.")
    note: str = Field("", description="How the genes were chosen.")
    reuse: bool = Field(False, description="If you have a list of just these ids from `result`, give that.")


class CombinationIn(Schema, extra="forbid"):
    name: str = ""
    operation: Operation = Field(description="A difference is what the first list has and no other does.")
    lists: list[str] = Field(min_length=2, max_length=100, description="Gene lists, by id.")


class GeneListSummary(OwnedOut):
    size: int = Field(description="How many ids it has.")
    origin: str = Field(description="Where it came from, in words.")
    page: str = Field(alias="get_absolute_url")


class GeneListOut(GeneListSummary):
    ids: list[str]
    background: list[str] | None = Field(description="The ids that could have been in the list, if known.")


@router.post("/gene-lists", response=GeneListSummary, url_name="gene_lists")
def add_gene_list(request: HttpRequest, wanted: GeneListIn) -> GeneList:
    """Saves some ids, such as those of a branch, a partition or a search."""
    dataset = visible_or_404(request, Dataset, wanted.dataset) if wanted.dataset else None
    result = visible_or_404(request, Job.objects.results(), wanted.result) if wanted.result else None
    source = result or dataset
    return lists.save_list(request.user, wanted.name, wanted.ids, wanted.note, source, wanted.reuse)


@router.get("/gene-lists", response=list[GeneListSummary], url_name="gene_lists")
@paginate
def list_gene_lists(request: HttpRequest, q: Words = "") -> Any:
    """Your own and those shared with you, newest first, without their ids."""
    return mentioning_only(GeneList.objects.visible_to(request.user).without_ids(), q).select_related("owner")


@router.post("/gene-lists/combine", response=GeneListSummary, url_name="gene_lists_combine")
def combine_gene_lists(request: HttpRequest, wanted: CombinationIn) -> GeneList:
    """Saves the union, intersection or difference of some lists as a new one."""
    chosen = [visible_or_404(request, GeneList, id) for id in wanted.lists]
    return lists.save_combination(request.user, wanted.name, wanted.operation, chosen)


@router.get("/gene-lists/{uuid:id}", response=GeneListOut, url_name="gene_list")
def get_gene_list(request: HttpRequest, id: UUID) -> GeneList:
    """With its ids and its background."""
    return visible_or_404(request, GeneList, id)


add_keeping(router, "gene-lists", "gene_list", GeneListSummary)


@router.post("/gene-lists/{uuid:id}/cluster", response=JobOut, url_name="gene_list_cluster")
def cluster_gene_list(request: HttpRequest, id: UUID) -> Job:
    """Clusters just these genes, on the values of the result that they came from."""
    return lists.cluster_again(request.user, visible_or_404(request, GeneList, id))


@router.get("/gene-lists/{uuid:id}/ids.txt", url_name="gene_list_ids", openapi_extra=sends(TEXT))
def get_list_ids(request: HttpRequest, id: UUID) -> HttpResponse:
    """One id a line, as the command line takes a list."""
    gene_list = visible_or_404(request, GeneList, id)
    lines = (" ".join(gene.splitlines()) + "\n" for gene in gene_list.ids)
    return text_file(f"{file_stem(gene_list.name)}.txt", "".join(lines))


@router.get("/gene-lists/{uuid:id}/values.tsv", url_name="gene_list_values", openapi_extra=sends(TEXT))
def get_list_values(request: HttpRequest, id: UUID) -> HttpResponse:
    """The list's rows of the result or dataset that it came from, as a table."""
    from analysis.formats import write

    gene_list = visible_or_404(request, GeneList, id)
    return table_file(file_stem(gene_list.name), partial(write, lists.values_of(request.user, gene_list)))
