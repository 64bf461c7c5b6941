"""The pages of array sets."""

from pathlib import Path
from typing import Any
from uuid import UUID

from django.core.paginator import Paginator
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from analysis.spots.crops import SLIDE_FILE, has_crops
from analysis.spots.options import MEASUREMENTS, OPERATORS, QUALITIES, Condition, SpotOptions
from portal import downloads
from portal.datasets.models import WITH_READINGS, Dataset, Revision
from portal.examples import add_example_arrays
from portal.jobs.models import State
from portal.owned import owned_or_404, visible_or_404
from portal.spots import sets
from portal.spots.models import RETRIEVE, ArraySet
from portal.spots.shelf import Shelf
from portal.views import upload_limit

PAGE_SIZE = 25


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    visible = ArraySet.objects.visible_to(request.user).select_related("newest", "before", "owner")
    page = Paginator(visible, PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "spots/index.html", {"sets": page, **upload_limit()})


@require_safe
def array_set(request: HttpRequest, id: UUID) -> HttpResponse:
    shown = visible_or_404(request, ArraySet, id)
    # By anyone, since those who may view the set can retrieve from it.
    retrievals = Revision.objects.filter(
        reading__kind=RETRIEVE, reading__state=State.DONE, reading__spec__array_set=str(id)
    )
    may_edit = shown.is_editable_by(request.user)
    datasets = Dataset.objects.visible_to(request.user).filter(pk__in=retrievals.values("dataset"))
    datasets = datasets.select_related(*WITH_READINGS)
    files = [path.name for path in shown.paths]
    context = {"set": shown, "datasets": datasets, "files": files, "may_edit": may_edit, **upload_limit()}
    if shown.reading.is_done:
        context |= _choices(Shelf(shown), may_edit)
    return render(request, "spots/set.html", context)


def _choices(shelf: Shelf, may_edit: bool) -> dict[str, Any]:
    options = SpotOptions.parse(shelf.array_set.options)
    headings = [shelf.array(number).headings for number in range(len(shelf.headers))]
    columns = [heading for heading in headings[0] if all(heading in others for others in headings)]
    routes = ("scans", "preview", "plots", "datasets")
    data = {
        "images": list(shelf.contents.images) if may_edit else [],  # to pair with
        "options": options.model_dump(mode="json"),
        "filters": [Condition.parse(text) for text in options.filter],
        "urls": {route: reverse(f"api:array_{route}", args=[shelf.array_set.id]) for route in routes},
    }
    return {
        "headers": shelf.headers,
        "columns": columns,
        "measurements": MEASUREMENTS,
        "qualities": QUALITIES,
        "operators": OPERATORS,
        "data": data,
    }


@require_safe
def slide(request: HttpRequest, id: UUID, number: int) -> FileResponse:
    folders = Shelf(visible_or_404(request, ArraySet, id)).crop_folders
    return slide_response(folders[number] if number < len(folders) else None)


def slide_response(folder: Path | None) -> FileResponse:
    if folder is None or not has_crops(folder):
        raise Http404
    return FileResponse((folder / SLIDE_FILE).open("rb"))


@require_safe
def uploaded_file(request: HttpRequest, id: UUID, number: int) -> FileResponse:
    return downloads.uploaded_file(visible_or_404(request, ArraySet, id).paths, number)


@require_POST
def add_example(request: HttpRequest) -> HttpResponse:
    return redirect(add_example_arrays(request.user))


@require_POST
def adopt(request: HttpRequest, id: UUID) -> HttpResponse:
    return redirect(sets.adopt(owned_or_404(request, Dataset, id)))
