"""The events behind a dataset, a gene list or a result. Whatever is made from one keeps a copy of them."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import TypeAdapter

from analysis.methods import METHODS
from analysis.provenance.chain import chain_of, in_numbers, in_words, leading_into, reading_event, step_events
from analysis.provenance.record import Event, InputFile, Record, Shape
from analysis.provenance.step_wording import retrieval_sentences
from analysis.selection import Recipe
from analysis.spots.options import SpotOptions
from analysis.wording import counted, listed, quoted
from portal.datasets.combining import COMBINE
from portal.datasets.derived import source_revision
from portal.datasets.models import Dataset, Revision
from portal.datasets.sheets import TITLES
from portal.genelists.models import GeneList
from portal.jobs.models import Job
from portal.owned import Kept
from portal.provenance.models import ListHistory
from portal.spots.models import RETRIEVE, ArraySet

if TYPE_CHECKING:
    import analysis.dataset
    from analysis.selection.apply import Selected

HISTORY_FILE = "history.json"  # in a derived dataset's reading, and in an uploaded result's view
_EVENTS = TypeAdapter(list[Event])
_SCANS = (".tif", ".tiff", ".jpg", ".jpeg", ".png")  # no value comes from them


def address_of(thing: Kept) -> str:
    return f"{thing._meta.label}:{thing.pk}"


def save_history(events: list[Event], folder: Path) -> None:
    (folder / HISTORY_FILE).write_bytes(_EVENTS.dump_json(events))


def upload_history(revision: Revision, matrix: "analysis.dataset.Dataset") -> list[Event]:
    """While the upload is still being read."""
    files = [InputFile.of(path) for path in revision.dataset.paths]
    return [_upload(revision.dataset, files), reading_event(matrix.shape, matrix.scale, revision.options)]


def dataset_history(revision: Revision) -> list[Event]:
    dataset, facts = revision.dataset, revision.reading.outcome
    shape, about = (facts["genes"], facts["arrays"]), quoted(dataset.name)
    if dataset.files:
        read = reading_event(shape, facts["scale"], revision.options, revision.report.format)
        events = [_upload(dataset, facts["files"]), read]
    else:
        untold = Event(title="Derived", detail=dataset.origin, sentence=dataset.origin)
        kept = Event(title="Kept as a dataset", detail=about, shape=shape, source=address_of(dataset))
        events = [*(_saved_history(revision.reading.folder) or [untold]), kept]
        if revision.options:
            events.append(Event(title="Corrected", detail=in_words(revision.options)))
    return [*events, *_sheet_events(revision)]


def selection_history(source: Revision, recipe: Recipe, selected: "Selected") -> list[Event]:
    facts = source.reading.outcome
    shapes = [(facts["genes"], facts["arrays"]), *((left.genes, left.arrays) for left in selected.left)]
    return [*dataset_history(source), *step_events(recipe, shapes)]


def _combination_history(sources: Sequence[Revision], keep: str, shape: Shape) -> list[Event]:
    genes = "the genes common to all" if keep == "shared" else "every gene"
    clause = f"{counted(len(sources), 'dataset')} were joined by gene identifier, keeping {genes}"
    sentence = f"Data from {clause}, which gave {in_numbers(shape)}."
    event = Event(title="Combined", detail=f"{clause}.", sentence=sentence, shape=shape)
    return leading_into(event, map(dataset_history, sources))


def _retrieval_history(
    array_set: ArraySet, options: SpotOptions, notes: Sequence[str], shape: Shape
) -> list[Event]:
    paths = (array_set.home / path for path in array_set.reading.spec["files"])
    files = [InputFile.of(path) for path in paths if path.suffix.lower() not in _SCANS]
    told = retrieval_sentences(options, notes)
    sentence = (
        f"Values were retrieved from the spots of two-colour arrays. {told} This gave {in_numbers(shape)}."
    )
    return [
        _upload(array_set, files),
        Event(title="Retrieved from spots", detail=told, sentence=sentence, shape=shape),
    ]


def derivation_history(job: Job, notes: Sequence[str], shape: Shape) -> list[Event]:
    """Of the dataset that a combination or a retrieval is about to store. Empty for any other kind of job."""
    if job.kind == COMBINE:
        sources = [source_revision(pk) for _, pk in job.spec["sources"]]
        return _combination_history(sources, job.spec["keep"], shape)
    if job.kind == RETRIEVE and (array_set := ArraySet.objects.filter(pk=job.spec["array_set"]).first()):
        return _retrieval_history(array_set, SpotOptions.parse(job.spec["options"]), notes, shape)
    return []


def result_history(job: Job) -> list[Event]:
    """Of a job that is done."""
    if not job.spec.get("uploaded"):
        return chain_of(Record.load(job.folder))
    upload = _saved_history(job.folder / "view")
    if not upload and job.revision and job.revision.reading.is_done:
        upload = dataset_history(job.revision)
    return [*upload, Event(title="Shown as uploaded", detail=" ".join(job.outcome["notes"]))]


def remember_sources(gene_list: GeneList, sources: Sequence[Job | Dataset | GeneList]) -> GeneList:
    """Call it as the list is made."""
    branches = [_EVENTS.dump_python(_history_of(source), mode="json") for source in sources]
    ListHistory.objects.update_or_create(gene_list=gene_list, defaults={"branches": branches})
    return gene_list


def list_history(gene_list: GeneList) -> list[Event]:
    """For a list that remembers no sources: the result or dataset that has its genes, while that lasts."""
    if kept := ListHistory.objects.filter(gene_list=gene_list).first():
        branches = [*map(_EVENTS.validate_python, kept.branches)]
    else:
        branches = [_history_of(source)] if (source := gene_list.result or gene_list.dataset) else []
    origin = re.sub(r"^[A-Z](?=[a-z]*\b)", lambda first: first[0].lower(), gene_list.origin)
    event = Event(
        title="Gene list",
        detail=f"{quoted(gene_list.name)}, {counted(gene_list.size, 'id')}. {gene_list.origin}.",
        sentence=f"The gene list ({origin}) held {counted(gene_list.size, 'identifier')}.",
        source=address_of(gene_list),
    )
    return leading_into(event, branches)


def _history_of(source: Job | Dataset | GeneList) -> list[Event]:
    if isinstance(source, GeneList):
        return list_history(source)
    if isinstance(source, Dataset):
        return dataset_history(source.revision) if source.revision.reading.is_done else []
    detail = f"{quoted(source.name)}, by {METHODS[source.spec['method']].title.lower()}"
    return [*result_history(source), Event(title="Result", detail=detail, source=address_of(source))]


def _upload(thing: Dataset | ArraySet, files: list[InputFile]) -> Event:
    return Event(title="Upload", detail=quoted(thing.name), files=files, source=address_of(thing))


def _saved_history(folder: Path) -> list[Event]:
    path = folder / HISTORY_FILE
    return _EVENTS.validate_json(path.read_bytes()) if path.exists() else []


def _sheet_events(revision: Revision) -> Iterator[Event]:
    for side, columns in sorted(revision.sheets.items()):
        headings = listed([heading for heading, _ in columns], 12) or "none"
        yield Event(title=f"{TITLES[side]} edited", detail=f"Its columns were then: {headings}.")
