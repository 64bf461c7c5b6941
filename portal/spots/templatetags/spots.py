"""What the home and dataset pages need to know about two-colour arrays."""

import re
from typing import Any

from django import template

from portal.datasets.models import Dataset
from portal.keeping.describing import mentioning
from portal.spots.models import ArraySet

register = template.Library()

MOST_ON_HOME = 8
# Among an upload's own names, or in what its reading says of the files that it unpacked.
_SCANNER_FILES = re.compile(r"(?i)\.(gpr|spot|gal|tiff?)\b|two-colour array")


@register.simple_tag
def newest_array_sets(user: Any, query: str) -> list[ArraySet]:
    owned = ArraySet.objects.owned_by(user).prefetch_related("newest", "before")
    return list(owned.filter(mentioning(query))[:MOST_ON_HOME])


@register.simple_tag
def source_arrays(user: Any, dataset: Dataset) -> ArraySet | None:
    reading = dataset.revision.reading
    source = reading.outcome.get("array_set") or reading.spec.get("array_set")
    return ArraySet.objects.visible_to(user).filter(pk=source).first() if source else None


@register.simple_tag
def holds_scanner_files(dataset: Dataset) -> bool:
    reading = dataset.revision.reading
    texts = [reading.error, *reading.outcome.get("notes", ()), *(file["name"] for file in dataset.files)]
    return bool(dataset.files) and any(map(_SCANNER_FILES.search, texts))
