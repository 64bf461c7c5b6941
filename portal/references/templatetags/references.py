"""What other apps' pages need of references."""

import json
from collections.abc import Sequence
from typing import Any

from django import template
from django.db.models import Q

from analysis.methods.enrich import VIEW_FILE
from portal.datasets.models import Dataset
from portal.jobs.models import Job
from portal.keeping.describing import mentioning
from portal.patterns.stored import name_columns
from portal.references.models import Reference

register = template.Library()

MOST_ON_HOME = 6
_MOST_TRIED = 400  # of a dataset's ids


@register.simple_tag
def newest_references(user: Any, query: str) -> list[Reference]:
    own_or_everyones = Reference.objects.visible_to(user).filter(Q(owner=user) | Q(owner=None))
    return list(own_or_everyones.filter(mentioning(query))[:MOST_ON_HOME])


@register.simple_tag
def gene_namers(user: Any, dataset: Dataset) -> list[Reference]:
    """The id maps that know some of its ids and, if it has no names yet, the annotations with symbols."""
    visible = Reference.objects.visible_to(user)
    maps, annotations = visible.holding("id_map"), visible.holding("annotations")
    if not (maps or annotations):
        return []
    genes = dataset.revision.load().genes
    ids = genes.ids[:: len(genes) // _MOST_TRIED + 1]
    namers = [each for each in maps if each.load().need("id_map").knows_any(ids)]
    if name_columns(genes):
        return namers
    return namers + [each for each in annotations if each not in maps and _has_symbols(each, ids)]


def _has_symbols(reference: Reference, ids: Sequence[str]) -> bool:
    genes = reference.load().need("annotations").genes
    return any(at >= 0 and genes.symbols[at] != id for id, at in zip(ids, genes.find(ids), strict=True))


@register.simple_tag
def findings_of(job: Job) -> dict[str, Any]:
    return json.loads((job.folder / VIEW_FILE).read_bytes())
