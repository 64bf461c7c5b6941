"""The pages that belong to no one app."""

from typing import Any

from django.conf import settings
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from portal.datasets.models import Dataset
from portal.jobs.models import Job
from portal.keeping.describing import mentioning
from portal.owned import tidy_name
from portal.recipes.models import SavedRecipe
from portal.refusals import too_large_message

PAGE_SIZE = 12


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    query = tidy_name(request.GET.get("q", ""))
    datasets = Dataset.objects.owned_by(request.user).select_related("current__reading")
    results = Job.objects.results().owned_by(request.user)
    recipes = SavedRecipe.objects.owned_by(request.user)
    context = {
        name: Paginator(owned.filter(mentioning(query)), PAGE_SIZE).get_page(request.GET.get(name))
        for name, owned in (("datasets", datasets), ("results", results), ("recipes", recipes))
    }
    return render(request, "home.html", {**context, **upload_limit(), "query": query})


def upload_limit() -> dict[str, Any]:
    """What templates/parts/dropzone.html needs to refuse a file before it is sent."""
    return {"max_bytes": settings.LIMITS.upload_bytes, "too_large": too_large_message()}
