"""Keeps the data folder in step with the database."""

import shutil
from functools import partial
from typing import Any

from django.db import transaction


def remove_home(instance: Any, **signal: Any) -> None:
    """For `post_delete`: removes the row's `home` folder, once the deletion is certain."""
    transaction.on_commit(partial(shutil.rmtree, instance.home, ignore_errors=True))
