"""How another app adds to the viewer: `@viewer_extension`, in a module of its own named `viewer`.

Once the cells are painted and the names loaded, the browser imports the extension's ES module and calls its
`extend(viewer, data)`. What it can do there is described on the class Viewer, in static/viewer/viewer.js.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.templatetags.static import static

from portal.jobs.models import Job


@dataclass(frozen=True)
class Extension:
    module: str  # a static file
    data: dict[str, Any]
    stylesheet: str | None = None


Offer = Callable[[Job, str, Any], Extension | None]
"""Given the result, the part on show and the user. It delays the first paint, so it must be quick."""

_offers: list[Offer] = []


def viewer_extension(offer: Offer) -> Offer:
    _offers.append(offer)
    return offer


def extensions_for(job: Job, part: str, user: Any) -> list[dict[str, Any]]:
    offered = filter(None, (offer(job, part, user) for offer in _offers))
    return [
        {
            "module": static(each.module),
            "data": each.data,
            "stylesheet": each.stylesheet and static(each.stylesheet),
        }
        for each in offered
    ]
