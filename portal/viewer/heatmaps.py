"""From a result to its stored heatmap. The last few stay open, since a viewer asks for many tiles."""

from functools import lru_cache
from uuid import UUID

import numpy as np
from django.http import Http404, HttpRequest

from analysis.render.averaging import average
from analysis.render.scaling import Scaling
from analysis.render.tiles import TILES_FILE, Tiles
from portal.jobs.models import Job
from portal.owned import visible_or_404

_opened = lru_cache(8)(Tiles)


def has_heatmap(job: Job) -> bool:
    return job.is_done and (job.folder / "view" / TILES_FILE).exists()


def tiles_of(job: Job) -> Tiles:
    if not has_heatmap(job):
        raise Http404
    return _opened(job.folder / "view")


def visible_result(request: HttpRequest, id: UUID | str) -> Job:
    return visible_or_404(request, Job.objects.results(), id)


def warm_up() -> None:
    """Loads the averaging kernel into a web process, which takes longer than any tile."""
    one, edges = np.ones(1), np.arange(2)
    average(np.ones((1, 1)), Scaling("none", 0.0, one, one, 1.0, ""), edges, edges, edges, edges)
