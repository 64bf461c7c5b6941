"""Which folders the database names. A model keeps a row's files in its `home`: a folder named by its id."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any
from uuid import UUID

from django.apps import apps
from django.db import connection

from portal.jobs.models import Job, State


def roots() -> dict[Path, Any]:
    """Each folder of homes, with its model."""
    models: list[Any] = apps.get_models()
    return {model().home.parent: model for model in models if hasattr(model, "home")}


def has_table(model: Any) -> bool:
    """A database that an earlier release has used may not."""
    return model._meta.db_table in connection.introspection.table_names()


def homes_on_disk() -> set[Path]:
    homes = set()
    for root in roots():
        for path in root.glob("*"):
            with suppress(ValueError):  # not ours, like lost+found
                homes.add(root / str(UUID(path.name)))
    return homes


def homes_in_database() -> set[Path]:
    return {home for root, model in roots().items() for home in _homes(root, model)}


def folders_in_use() -> Iterator[Path]:
    """All that the rows rely on. Of a job that is only the attempt that made it done."""
    for root, model in roots().items():
        if model is not Job:
            yield from _homes(root, model)
    for id, attempt in Job.objects.filter(state=State.DONE).values_list("pk", "attempt").iterator():
        yield Job(id=id, attempt=attempt).folder


def is_draft(folder_name: str) -> bool:
    """As `analysis.store.staged` names them. An uploaded file's name may begin with a dot too."""
    return folder_name.startswith(".")


def files_in(folder: Path) -> Iterator[Path]:
    """Without drafts. The folder may vanish meanwhile; any other failure to read it is raised."""

    def complain(error: OSError) -> None:
        if not isinstance(error, FileNotFoundError):
            raise error

    for parent, folders, files in os.walk(folder, onerror=complain):
        folders[:] = sorted(name for name in folders if not is_draft(name))
        yield from (Path(parent, name) for name in sorted(files))


def _homes(root: Path, model: Any) -> Iterator[Path]:
    ids = model._base_manager.values_list("pk", flat=True).iterator() if has_table(model) else ()
    return (root / str(id) for id in ids)
