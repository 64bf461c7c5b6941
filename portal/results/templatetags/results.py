"""How a result is described in pages."""

from django import template

from analysis.methods import METHODS
from portal.jobs.models import Job

register = template.Library()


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
