"""What one visitor is told of how a result was made. A source is offered only if they may see it."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from django.apps import apps
from django.http import Http404
from django.urls import reverse

from analysis import __version__
from analysis.methods import METHODS
from analysis.methods.method import MATRIX
from analysis.provenance.chain import paragraph_of
from analysis.provenance.commands import input_paths, plain_command, replay_command
from analysis.provenance.exact import Content
from analysis.provenance.literature import cited_in
from analysis.provenance.record import Event, Record
from portal.datasets.models import Dataset
from portal.jobs.models import Job
from portal.provenance.history import address_of, result_history
from portal.provenance.loading import matrix_files
from portal.results.inputs import files_of

_UPLOADED = f"The uploaded order, trees and groups were displayed with Concolor {__version__}, unchanged."


@dataclass(frozen=True)
class Link:
    """An event, with its source if the visitor may see that."""

    event: Event
    source: Any


@dataclass(frozen=True)
class Offer:
    input: str
    name: str
    path: str  # where the commands expect it
    sha256: str
    url: str | None


@dataclass(frozen=True)
class Account:
    chain: list[Link]
    methods: str
    literature: list[str] = field(default_factory=list)
    replay: str | None = None
    command: str | None = None
    inputs: list[Offer] = field(default_factory=list)
    bundle: str | None = None


def account_of(job: Job, user: Any) -> Account:
    chain = _linked(result_history(job), user)
    if job.spec.get("uploaded"):
        return Account(chain, _UPLOADED)
    record = Record.load(job.folder)
    paragraph = record.methods or paragraph_of(record, job.folder)
    reachable = reachable_inputs(job, record, user)
    offers = [
        Offer(role, file.name, path, file.sha256, url if role in reachable else None)
        for role, paths in input_paths(record).items()
        for at, (file, path) in enumerate(zip(record.inputs[role].files, paths, strict=True))
        for url in [reverse("api:job_input", args=[job.id, role, at])]
    ]
    bundle = reverse("api:job_inputs", args=[job.id]) if len(reachable) == len(record.inputs) else None
    return Account(
        chain, paragraph, cited_in(paragraph), replay_command(record), plain_command(record), offers, bundle
    )


def reachable_inputs(job: Job, record: Record, user: Any) -> dict[str, Callable[[], Sequence[Content]]]:
    """For each input that the user may still see, what gives its files, in the record's order."""
    found: dict[str, Callable[[], Sequence[Content]]] = {}
    if job.revision and Dataset.objects.visible_to(user).filter(revisions=job.revision).exists():
        found[MATRIX.name] = partial(matrix_files, job.revision)
    for declared in METHODS[record.method].inputs:
        if declared is not MATRIX and declared.name in record.inputs:
            try:
                found[declared.name] = files_of(
                    user, declared, job.spec["inputs"], record.inputs[declared.name]
                )
            except Http404:
                continue
    return found


def _linked(events: list[Event], user: Any) -> list[Link]:
    ids = defaultdict(set)
    for model, _, id in (event.source.partition(":") for event in events if event.source):
        ids[model].add(id)
    visible = {
        address_of(thing): thing
        for model, among in ids.items()
        for thing in apps.get_model(model).objects.visible_to(user).filter(pk__in=among).only("name")
    }
    return [Link(event, visible.get(event.source)) for event in events]
