"""What templates/viewer/viewer.html needs to know, so that any page can include it given only a job."""

from functools import cache
from typing import Any

from django import template
from django.conf import settings
from django.templatetags.static import static
from django.urls import reverse
from django.utils.module_loading import autodiscover_modules

from analysis.params import Option
from analysis.render.figure_options import FigureOptions
from analysis.render.view import Colouring
from portal.datasets.models import Dataset
from portal.jobs.models import Job
from portal.sharing.holding import held_link
from portal.viewer.describe import describe
from portal.viewer.extensions import extensions_for
from portal.viewer.heatmaps import tiles_of
from portal.viewer.models import Preference

register = template.Library()
autodiscover_modules("viewer")  # here, so that only a process that makes pages pays for their imports

_ROUTES = ("tile", "stored", "profiles", "genes", "arrays", "exports", "cut")


@register.simple_tag
def viewer_data(job: Job, user: Any, part: str = "") -> dict[str, Any]:
    urls = {name: reverse(f"viewer:{name}", args=[job.id]) for name in _ROUTES}
    if user.is_authenticated:
        urls["palette"] = reverse("viewer:palette")
    if not held_link(user):
        urls["lists"] = reverse("api:gene_lists")
    description = describe(tiles_of(job, part), _colouring(job, user))
    extensions = extensions_for(job, part, user)
    return {"id": job.id, "part": part, "description": description, "urls": urls, "extensions": extensions}


@register.simple_tag
def may_keep(job: Job, user: Any) -> dict[str, bool]:
    """What this user can make: a gene list and, if they see the dataset, a new tree or a sheet's column."""
    if held_link(user):
        return {}
    dataset = Dataset.objects.visible_to(user).filter(revisions__jobs=job).only("owner", "trashed").first()
    return {"list": True, "tree": bool(dataset), "cut": bool(dataset and dataset.is_editable_by(user))}


@register.simple_tag
@cache
def viewer_modules() -> list[str]:
    """Named up front, so that the browser fetches them together and not import by import."""
    paths = sorted((settings.ASSETS_DIR / "static" / "viewer").glob("*.js"))
    own = [f"viewer/{path.name}" for path in paths if path.name != "offline.js"]
    return [static(name) for name in ("portal/forms.js", "portal/http.js", "plots/dom.js", *own)]


@register.simple_tag
def figure_options() -> list[Option]:
    numbers = [option for option in FigureOptions.options() if option.kind in ("integer", "number")]
    return sorted(numbers, key=lambda option: option.default is not None)  # the page's two sides first


def _colouring(job: Job, user: Any) -> Colouring:
    """The job's own; but where it kept the default palette, the one that the user last chose."""
    chosen = {name: value for name, value in job.spec["params"].items() if name in Colouring.model_fields}
    default = Colouring.model_fields["palette"].default
    preference = Preference.objects.filter(user=user.pk).first()
    if preference and chosen.get("palette", default) == default:
        chosen["palette"] = preference.palette
    return Colouring.parse(chosen)
