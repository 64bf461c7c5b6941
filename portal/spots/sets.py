"""What can be done to an array set: making it, adding to it, pairing its scans, retrieving and deleting."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any
from uuid import uuid4

from django.core.files import File
from django.db import transaction

from analysis.errors import InputError
from analysis.spots.options import SpotOptions
from analysis.wording import quoted
from portal.datasets.derived import derive
from portal.datasets.models import Dataset
from portal.datasets.uploads import delete_dataset, keeping, storable_name
from portal.jobs.models import Job, State
from portal.jobs.queue import submit
from portal.owned import tidy_name
from portal.spots.models import CROP, READ, RETRIEVE, ArraySet

_NAMING_ORDER = {".gpr": 0, ".spot": 0, ".dat": 0, ".zip": 1, ".txt": 1, ".xls": 1}


def add_set(
    owner: Any, files: Sequence[File], name: str = "", options: dict[str, Any] | None = None
) -> ArraySet:
    """Unless it is given a name, the set is called after a scanner file, or the first file."""
    names = [storable_name(file.name or "") for file in files]
    plain = [Path(each.removesuffix(".gz")) for each in names]
    first = min(plain, key=lambda path: _NAMING_ORDER.get(path.suffix.lower(), 2))
    more = f" and {len(names) - 1:,} more file{'s' * (len(names) > 2)}" if len(names) > 1 else ""
    name = tidy_name(name) or tidy_name(first.stem + more)
    array_set = ArraySet(owner=owner, name=name, options=options or {})
    add_files(array_set, files)
    return array_set


def add_files(array_set: ArraySet, files: Sequence[File]) -> None:
    """Reads the set again. A file takes the place of an earlier one of the same name.

    Whoever adds them, the files and the job are the owner's.
    """
    # A folder each, since names may repeat, or differ only in a case that the disk ignores.
    added = [Path(uuid4().hex[:12], storable_name(file.name or "")) for file in files]
    with keeping(array_set.owner, files, [array_set.home / path for path in added]):
        _start_reading(array_set, added)


@transaction.atomic
def _start_reading(array_set: ArraySet, added: list[Path]) -> None:
    earlier = []
    if array_set.newest:
        array_set.refresh_from_db(from_queryset=ArraySet.objects.select_for_update())
        if array_set.newest.is_unfinished:
            raise InputError("The set is still being read. Add the files when that is done.")
        reading, names = array_set.reading, {path.name for path in added}
        earlier = [path for path in reading.spec["files"] if Path(path).name not in names]
        array_set.before = reading if reading.is_done else None
        array_set.jobs(READ).exclude(pk=reading.pk).delete()
    spec = {"array_set": str(array_set.id), "files": [*earlier, *(path.as_posix() for path in added)]}
    array_set.newest = submit(READ, array_set.owner, array_set.name, spec)
    array_set.save()


def adopt(dataset: Dataset) -> ArraySet:
    """Makes a set of files that were uploaded as a matrix. The dataset goes, unless something was read."""
    if not dataset.files:
        raise InputError("This dataset was not made from files.")
    array_set = ArraySet(owner=dataset.owner, name=dataset.name)
    added = [path.relative_to(dataset.home) for path in dataset.paths]
    for path in added:
        (array_set.home / path.parent).mkdir(parents=True)
        (array_set.home / path).hardlink_to(dataset.home / path)
    _start_reading(array_set, added)
    if not Dataset.objects.read().filter(pk=dataset.pk).exists():
        delete_dataset(dataset)
    return array_set


@transaction.atomic
def pair_scans(array_set: ArraySet, pairs: Mapping[str, list[str]]) -> None:
    """For some arrays, by name: no image, one with both colours, or the red and the green one."""
    from portal.spots.shelf import Shelf

    array_set.refresh_from_db(from_queryset=ArraySet.objects.select_for_update())
    shelf = Shelf(array_set)
    for name, images in pairs.items():
        if unknown := [image for image in images if image not in shelf.contents.images]:
            raise InputError(f"The set has no image {quoted(unknown[0])}.")
        if len(images) > 2:
            raise InputError("A scan is one image with both colours, or a red and a green one.")
        array_set.pairs[shelf.headers[shelf.number(name)].file] = list(dict.fromkeys(images))
    array_set.save(update_fields=["pairs"])
    array_set.jobs(CROP).end(State.CANCELLED)
    crop_next(array_set)


def crop_next(array_set: ArraySet, after: Job | None = None) -> None:
    array_set.jobs(CROP).filter(finished__isnull=False).delete()
    submit(CROP, array_set.owner, array_set.name, {"array_set": str(array_set.id)}, after=after)


@transaction.atomic
def start_retrieval(user: Any, array_set: ArraySet, name: str, given: Mapping[str, Any]) -> Dataset:
    """It waits if the set is still being read. The set remembers the options of those who may edit it."""
    assert array_set.newest is not None
    if not array_set.newest.is_unfinished:
        array_set.check_read()
    array_set.options = SpotOptions.parse(given).model_dump(mode="json")
    spec = {"array_set": str(array_set.id), "options": array_set.options}
    origin = f"Retrieved from the spots of “{array_set.name}”."
    dataset = derive(user, RETRIEVE, name or array_set.name, origin, spec, array_set.newest)
    ArraySet.objects.editable_by(user).filter(pk=array_set.pk).update(options=array_set.options)
    return dataset


@transaction.atomic
def delete_set(array_set: ArraySet) -> None:
    """Retrieved datasets and their results stay, without their spots."""
    array_set.jobs(READ, CROP).delete()
    array_set.delete()
