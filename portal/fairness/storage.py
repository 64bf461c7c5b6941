"""How much each user keeps, on the disk and in the database, and whether there is room for more."""

import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.apps import apps
from django.conf import settings
from django.core.serializers import serialize
from django.db.models import Sum

from analysis.limits import in_words
from portal.fairness.models import Allowance, Holding
from portal.owned import Kept
from portal.refusals import DiskFull, TooLarge

SPARE_BYTES = 200 * 10**6  # left free on the disk, so that the database can still record a deletion


def used(user: Any) -> int:
    """In bytes, the trash included."""
    return Holding.objects.filter(owner=user).aggregate(total=Sum("size", default=0))["total"]


def check_room(user: Any, size: int = 0) -> None:
    """Refuses `size` further bytes beyond the user's limit, and anything at all on a full disk."""
    limit = Allowance.of(user).limit("storage_bytes")
    if used(user) + size > limit:  # the one who reads this may be an editor of the user's things
        raise TooLarge(
            f"The account {user} has no room for {f'{in_words(size)} ' * bool(size)}more within its "
            f"storage limit of {in_words(limit)}. Its owner can delete what is no longer needed (the "
            "account page lists the largest) and empty the trash, or ask an administrator for more."
        )
    disk = shutil.disk_usage(settings.DATA_DIR)
    if disk.free < min(SPARE_BYTES, disk.total // 50):
        raise DiskFull


def size_of(folder: Path) -> int:
    size = 0
    with suppress(FileNotFoundError):  # it is being deleted
        for path in folder.rglob("*"):
            size += path.stat().st_size if path.is_file() else 0
    return size


def count(instance: Any, **signal: Any) -> None:
    """Measures a thing anew. Saving it does so; call this after writing into its `home` otherwise."""
    if instance.owner_id and (size := _measure(instance)):
        holding = Holding(id=instance.pk, owner_id=instance.owner_id, size=size)
        Holding.objects.bulk_create(
            [holding], update_conflicts=True, unique_fields=["id"], update_fields=["owner", "size"]
        )


def _measure(thing: Any) -> int:
    """A gene list or a recipe has no folder: all of it is in its row."""
    return size_of(thing.home) if hasattr(thing, "home") else len(serialize("json", [thing]).encode())


def forget(instance: Any, **signal: Any) -> None:
    Holding.objects.filter(pk=instance.pk).delete()


def counted_models() -> list[Any]:
    return [model for model in apps.get_models() if issubclass(model, Kept)]


def recount() -> None:
    """Counts what has never been counted, such as an earlier release's data, and drops what has gone."""
    gone = Holding.objects.all()
    for model in counted_models():
        uncounted = model._base_manager.exclude(pk__in=Holding.objects.values("pk"))
        for pk in uncounted.values_list("pk", flat=True):  # one at a time, since a list may be a genome
            if thing := model._base_manager.filter(pk=pk).first():
                count(thing)
        gone = gone.exclude(pk__in=model._base_manager.values("pk"))
    gone.delete()
