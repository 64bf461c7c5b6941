"""The search page, a result's whole heatmap, and saving a partition."""

from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from portal.genelists.lists import save_list
from portal.patterns.stored import partitions_of
from portal.viewer.heatmaps import visible_result


@require_safe
def correlated(request: HttpRequest, id: UUID) -> HttpResponse:
    return render(request, "patterns/correlated.html", {"job": visible_result(request, id)})


@require_safe
def heatmap(request: HttpRequest, id: UUID) -> HttpResponse:
    """For a result whose own page is something else."""
    return render(request, "patterns/heatmap.html", {"job": visible_result(request, id)})


@require_POST
def save_partition(request: HttpRequest, id: UUID, number: int) -> HttpResponse:
    job = visible_result(request, id)
    described = partitions_of(job)
    if described["axis"] != "genes" or number >= len(described["partitions"]):
        raise Http404
    partition = described["partitions"][number]
    if described["grid"]:
        note = "Partition {} at ({x}, {y}) of a {} × {} map".format(number, *described["grid"], **partition)
    else:
        note = f"Partition {number} of k-means with k = {len(described['partitions'])}"
    return redirect(save_list(request.user, f"{job.name}, partition {number}", partition["ids"], note, job))
