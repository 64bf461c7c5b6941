"""Keeps the last few matrices open in a web process, since a preview asks for one on every keystroke."""

import json
from collections.abc import Hashable
from functools import lru_cache
from typing import TYPE_CHECKING

from portal.datasets.models import Revision

if TYPE_CHECKING:
    from analysis.dataset import Dataset


def content_key(revision: Revision) -> Hashable:
    """Differs whenever the values or the annotations do."""
    return revision.reading_id, json.dumps(revision.sheets, sort_keys=True)


def opened(revision: Revision) -> "Dataset":
    """Shared among threads, so never to be changed."""
    revision.check_read()
    return _load(content_key(revision), revision)


@lru_cache(4)
def _load(key: Hashable, revision: Revision) -> "Dataset":
    return revision.load()
