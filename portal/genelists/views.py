"""The gene-list pages."""

import json
from typing import Any
from uuid import UUID

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from analysis.errors import InputError
from analysis.methods import METHODS
from portal.datasets.models import Dataset
from portal.genelists import ids, lists
from portal.genelists.models import GeneList
from portal.jobs.models import Job
from portal.owned import visible_or_404
from portal.results.plans import matrix_method, proposed_for

PAGE_SIZE = 25
# Where a list chooses the genes, these would drop the quiet ones and those that only one group expresses.
_CHOOSING_STEPS = ("top", "expressed", "level")


@require_http_methods(["GET", "HEAD", "POST"])
def index(request: HttpRequest) -> HttpResponse:
    """A POST saves a pasted list. `?a=ID&b=ID` compares two lists."""
    from analysis.sheets import parse_gene_list

    error = ""
    if request.method == "POST":
        name, text, dataset = (str(request.POST.get(field, "")) for field in ("name", "text", "dataset"))
        source = visible_or_404(request, Dataset, dataset) if dataset else None
        try:
            return redirect(lists.save_list(request.user, name, parse_gene_list(text), "Pasted", source))
        except InputError as refusal:
            error = str(refusal)
    visible = GeneList.objects.visible_to(request.user)
    pair = [visible_or_404(request, GeneList, str(request.GET[side])) for side in "ab" if side in request.GET]
    context = {
        "page": Paginator(visible.without_ids().select_related("owner"), PAGE_SIZE).get_page(
            request.GET.get("page")
        ),
        "choices": visible.menu_for(request.user),
        "pair": pair,
        "combinations": _combinations(*pair) if len(pair) == 2 else [],
        "datasets": _read_datasets(request),
        "error": error,
    }
    return render(request, "genelists/index.html", context, status=422 if error else 200)


@require_POST
def combine(request: HttpRequest) -> HttpResponse:
    operation, chosen = request.POST.get("operation"), request.POST.getlist("lists")
    if operation not in lists.JOINING_WORDS or len(chosen) != 2:
        raise InputError("Choose two lists, and their union, intersection or difference.")
    pair = [visible_or_404(request, GeneList, id) for id in chosen]
    return redirect(lists.save_combination(request.user, "", operation, pair))


@require_safe
def gene_list(request: HttpRequest, id: UUID) -> HttpResponse:
    found = visible_or_404(request, GeneList, id)
    source = lists.source_of(request.user, found)
    context = {
        "list": found,
        "source": source,
        "from_result": isinstance(source, Job),
        "in_viewer": isinstance(source, Job) and source.spec["method"] == "cluster",
        "dataset": lists.dataset_of(request.user, found),
        "outsiders": ids.combine("difference", [found.ids, found.background]) if found.background else [],
        "text": "\n".join(found.ids),
        "methods": METHODS.values(),
        "datasets": _read_datasets(request),
    }
    return render(request, "genelists/list.html", context)


@require_safe
def analyse(request: HttpRequest, id: UUID) -> HttpResponse:
    """Leads to the Analyse page of `?dataset=`, with this list and `?method=` chosen."""
    found = visible_or_404(request, GeneList, id)
    dataset = visible_or_404(request, Dataset, request.GET.get("dataset", ""))
    if not dataset.revision.reading.is_done:
        return redirect(dataset)
    method = matrix_method(request.GET.get("method", "cluster"))
    steps = [step for step in proposed_for(dataset, method).to_json() if step["step"] not in _CHOOSING_STEPS]
    query = {"gene_list": found.id, "method": method.name, "recipe": json.dumps(steps)}
    return redirect(reverse("results:analyse", args=[dataset.id], query=query))


@require_POST
def cluster(request: HttpRequest, id: UUID) -> HttpResponse:
    return redirect(lists.cluster_again(request.user, visible_or_404(request, GeneList, id)))


def _read_datasets(request: HttpRequest) -> Any:
    return Dataset.objects.visible_to(request.user).read().menu_for(request.user)


def _combinations(a: GeneList, b: GeneList) -> list[dict[str, Any]]:
    offered: list[tuple[str, ids.Operation, GeneList, GeneList]] = [
        ("in either list", "union", a, b),
        ("in both", "intersection", a, b),
        (f"only in {a.name}", "difference", a, b),
        (f"only in {b.name}", "difference", b, a),
    ]
    key = lists.key_among([a, b])
    return [
        {
            "words": words,
            "operation": operation,
            "pair": pair,
            "size": len(ids.combine(operation, [p.ids for p in pair], key)),
        }
        for words, operation, *pair in offered
    ]
