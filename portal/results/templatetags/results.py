"""How a result is described in pages."""

from typing import Any

from django import template
from django.urls import reverse

from analysis.methods import METHODS
from analysis.methods.enrich import LIST
from portal.datasets.models import Dataset
from portal.genelists.models import GeneList
from portal.jobs.models import Job
from portal.results.views import THUMBNAIL

register = template.Library()


@register.simple_tag
def options_page(job: Job, dataset: Dataset | None, user: Any) -> str:
    """Where the run can be changed and made again; "" if what it worked on is gone."""
    name = job.spec["method"]
    if METHODS[name].takes_matrix:
        return reverse("results:analyse", args=[dataset.id], query={"from": job.id}) if dataset else ""
    list_id = job.spec["inputs"][LIST.name]
    if not GeneList.objects.visible_to(user).filter(pk=list_id).exists():
        return ""
    return reverse("references:analyse", args=[list_id, name], query={"from": job.id})


@register.filter
def has_thumbnail(job: Job) -> bool:
    return job.is_done and (job.folder / THUMBNAIL).exists()


@register.filter
def made_by(job: Job) -> str:
    """The method, and the options that were not left at their defaults: what tells two runs apart."""
    method = METHODS[job.spec["method"]]
    defaults = {name: field.default for name, field in method.params.model_fields.items()}
    changed = [
        f"{name.replace('_', ' ')} {value}"
        for name, value in job.spec["params"].items()
        if value != defaults.get(name)
    ]
    return " · ".join([method.title, *changed])
