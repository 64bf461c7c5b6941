"""From a result to its stored heatmap. The last few stay open, since a viewer asks for many tiles."""

import re
from functools import lru_cache
from uuid import UUID

import numpy as np
from django.http import Http404, HttpRequest

from analysis.methods.heatmap_files import view_folder
from analysis.render.averaging import average
from analysis.render.scaling import Scaling
from analysis.render.tiles import TILES_FILE, Tiles
from portal.jobs.models import Job
from portal.owned import visible_or_404

_PART = re.compile("[A-Za-z0-9-]{0,100}")
_opened = lru_cache(8)(Tiles)


def has_heatmap(job: Job, part: str = "") -> bool:
    return (
        job.is_done and bool(_PART.fullmatch(part)) and (view_folder(job.folder, part) / TILES_FILE).exists()
    )


def tiles_of(job: Job, part: str = "") -> Tiles:
    """The result's own heatmap, or the further one named `part`."""
    if not has_heatmap(job, part):
        raise Http404
    return _opened(view_folder(job.folder, part))


def visible_result(request: HttpRequest, id: UUID | str) -> Job:
    return visible_or_404(request, Job.objects.results(), id)


def visible_tiles(request: HttpRequest, id: UUID) -> Tiles:
    result = visible_or_404(request, Job.objects.results().only("state", "attempt"), id)
    return tiles_of(result, request.GET.get("part", ""))


def warm_up() -> None:
    """Loads the averaging kernel into a web process, which takes longer than any tile."""
    one, edges = np.ones(1), np.arange(2)
    average(np.ones((1, 1)), Scaling("none", 0.0, one, one, 1.0, ""), edges, edges, edges, edges)
