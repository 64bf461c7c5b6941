"""The dataset page, and what can be done from it."""

from typing import Any
from uuid import UUID

from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from analysis.formats.options import ReadOptions
from analysis.scale import Scale
from portal import downloads
from portal.datasets import revisions
from portal.datasets.corrections import ROLES, grouped_columns, offers, submitted_options
from portal.datasets.models import WITH_READINGS, Dataset, Side
from portal.datasets.sheets import TITLES, Unpaired
from portal.examples import add_example_dataset
from portal.jobs.models import Job
from portal.owned import editable_or_404, visible_or_404

RECENT_RESULTS = 8


@require_safe
def dataset(request: HttpRequest, id: UUID) -> HttpResponse:
    """With `?new`, an upload that brought its own trees goes on to them."""
    shown = visible_or_404(request, Dataset.objects.select_related("current__reading"), id)
    shown.newest.dataset = shown  # which Django would fetch again
    reading, results = shown.revision.reading, Job.objects.results().visible_to(request.user)
    own_result = results.filter(pk=reading.outcome["result"]).first() if "result" in reading.outcome else None
    if own_result and "new" in request.GET:
        return redirect(own_result)
    context: dict[str, Any] = {
        "dataset": shown,
        "reading": reading,
        "own_result": own_result,
        "may_edit": shown.is_editable_by(request.user),
        "results": results.filter(revision__dataset=shown).select_related("owner")[:RECENT_RESULTS],
    }
    if reading.is_done:
        report = shown.revision.report
        context |= {"summary": shown.revision.summary, "report": report, "groups": grouped_columns(report)}
        context["unpaired"] = Unpaired.of(shown.revision, "arrays")
    if not reading.is_unfinished:
        context |= _correcting(shown)
    return render(request, "datasets/dataset.html", context)


def _correcting(shown: Dataset) -> dict[str, Any]:
    """The form goes on from the last attempt, even a refused one."""
    tried = shown.newest
    report = tried.report
    return {
        "tried": tried,
        "refused": not tried.reading.is_done,
        "offers": offers(tried),
        "sheets": report.sheets or shown.revision.report.sheets,
        "sheet": report.sheet,
        "columns": {"roles": ROLES, "columns": [column.model_dump() for column in report.columns]},
        "scales": list(Scale),
        "separators": next(o.choices for o in ReadOptions.options() if o.name == "separator"),
    }


@require_POST
def correct(request: HttpRequest, id: UUID) -> HttpResponse:
    corrected = editable_or_404(request, Dataset, id)
    revisions.read_again(corrected, submitted_options(request.POST, corrected.newest))
    return redirect(corrected)


@require_POST
def undo(request: HttpRequest, id: UUID) -> HttpResponse:
    changed = editable_or_404(request, Dataset, id)
    revisions.undo(changed)
    return redirect(changed)


@require_safe
def sheet(request: HttpRequest, id: UUID, side: Side) -> HttpResponse:
    shown = visible_or_404(request, Dataset, id)
    reading, before = shown.revision.reading, shown.newest.before
    if not reading.is_done:
        return redirect(shown)
    context = {"dataset": shown, "reading": reading, "side": side, "title": TITLES[side]}
    can_undo = before is not None and before.reading_id == shown.newest.reading_id
    return render(
        request,
        "datasets/sheet.html",
        context | {"can_undo": can_undo, "may_edit": shown.is_editable_by(request.user)},
    )


@require_safe
def combine(request: HttpRequest) -> HttpResponse:
    """`?with=ID` ticks a dataset ahead."""
    visible = Dataset.objects.visible_to(request.user).select_related("owner", *WITH_READINGS)
    choices = [
        {
            "id": one.id,
            "name": one.name_for(request.user),
            "scale": one.revision.scale.label,
            "genes": one.revision.reading.outcome["genes"],
            "arrays": one.revision.reading.outcome["arrays"],
            "examples": [name for name, _ in one.revision.reading.outcome["corner"]["rows"][:3]],
        }
        for one in visible
        if one.revision.scale
    ]
    return render(request, "datasets/combine.html", {"choices": choices})


@require_safe
def uploaded_file(request: HttpRequest, id: UUID, number: int) -> FileResponse:
    return downloads.uploaded_file(visible_or_404(request, Dataset, id).paths, number)


@require_POST
def add_example(request: HttpRequest) -> HttpResponse:
    return redirect(add_example_dataset(request.user))
