"""The dataset page, and what can be done from it."""

import tempfile
from pathlib import Path
from uuid import UUID

from django.contrib import messages
from django.core.files import File
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from portal import renaming
from portal.datasets.models import Dataset
from portal.datasets.uploads import add_dataset, delete_dataset
from portal.jobs.models import Job
from portal.owned import editable_or_404, visible_or_404

RECENT_RESULTS = 12


@require_safe
def dataset(request: HttpRequest, id: UUID) -> HttpResponse:
    shown = visible_or_404(request, Dataset, id)
    reading = shown.revision.reading
    results = Job.objects.results().visible_to(request.user).filter(revision__dataset=shown)
    context = {"dataset": shown, "reading": reading, "results": results[:RECENT_RESULTS]}
    return render(request, "datasets/dataset.html", context)


@require_safe
def uploaded_file(request: HttpRequest, id: UUID, number: int) -> FileResponse:
    paths = visible_or_404(request, Dataset, id).paths
    if number >= len(paths):
        raise Http404
    return FileResponse(paths[number].open("rb"), as_attachment=True, content_type="application/octet-stream")


@require_POST
def add_example(request: HttpRequest) -> HttpResponse:
    from analysis.example import example_dataset
    from analysis.formats import write

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "simulated-example.pcl")
        write(example_dataset(), path)
        with path.open("rb") as file:
            return redirect(add_dataset(request.user, [File(file, path.name)], "Example (simulated)"))


@require_POST
def rename(request: HttpRequest, id: UUID) -> HttpResponse:
    renamed = editable_or_404(request, Dataset, id)
    renaming.rename(renamed, request.POST.get("name", ""))
    return redirect(renamed)


@require_POST
def delete(request: HttpRequest, id: UUID) -> HttpResponse:
    doomed = editable_or_404(request, Dataset, id)
    delete_dataset(doomed)
    messages.success(request, f"Deleted the dataset “{doomed.name}”.")
    return redirect("home")
