"""Making gene lists, and going from one to its values or to a new tree."""

import json
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

import analysis.dataset
from analysis.errors import InputError
from analysis.labels import id_key
from analysis.methods import METHODS
from analysis.methods.enrich import BACKGROUND, BACKGROUND_FILE, LIST
from analysis.statistics.stored import MODELS, clustering_recipe
from portal.datasets.models import Dataset
from portal.fairness.storage import check_room
from portal.genelists.ids import Key, Operation, combine, combine_backgrounds, distinct, spellings
from portal.genelists.models import GeneList
from portal.jobs.models import METHOD, Job
from portal.jobs.queue import submit
from portal.owned import tidy_name
from portal.provenance.history import remember_sources
from portal.viewer.heatmaps import has_heatmap, tiles_of

MOST_IDS = 2_000_000
JOINING_WORDS: dict[Operation, str] = {"union": "or", "intersection": "and", "difference": "but not"}
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")


def save_list(
    owner: Any,
    name: str,
    ids: Sequence[str],
    note: str,
    source: Job | Dataset | None = None,
    reuse: bool = False,
) -> GeneList:
    """The genes of `source` become the background. With `reuse`, an equal list from that result serves."""
    note = tidy_name(note) or "Pasted"
    if source is None:
        return _create(owner, name, ids, origin=note)
    inherited = _inheritance(owner, source)
    if reuse and isinstance(source, Job) and (equal := _equal_list(owner, ids, source, inherited)):
        return equal
    made = _create(owner, name, ids, origin=f"{note}, from “{source.name}”", **inherited)
    return remember_sources(made, [source])


def _equal_list(owner: Any, ids: Sequence[str], result: Job, inherited: dict[str, Any]) -> GeneList | None:
    """The order is left aside, since flipping a branch changes it."""
    wanted = set(distinct(ids, inherited["background"]))
    alike = GeneList.objects.owned_by(owner).filter(result=result, size=len(wanted)).defer("background")
    equal = (each for each in alike if set(each.ids) == wanted and each.background == inherited["background"])
    return next(equal, None)


def _inheritance(owner: Any, source: Job | Dataset) -> dict[str, Any]:
    """A new list's background, and where its values are."""
    if isinstance(source, Dataset):
        return {"background": spellings(_matrix(source).genes.ids), "dataset": source}
    if not source.is_done or METHODS[source.spec["method"]].takes_matrix:
        dataset = source.revision and source.revision.dataset
        return {"background": spellings(_matrix(source).genes.ids), "result": source, "dataset": dataset}
    # The run was on a list, and these are some of its genes.
    inputs, background = source.spec["inputs"], json.loads((source.folder / BACKGROUND_FILE).read_bytes())
    whole = (
        GeneList.objects.visible_to(owner)
        .filter(pk=inputs[LIST.name])
        .values("result_id", "dataset_id")
        .first()
    )
    dataset = Dataset.objects.visible_to(owner).filter(pk__in=[inputs.get(BACKGROUND.name)]).first()
    links = {"dataset": dataset} if dataset else whole or {}
    return {"background": background and spellings(background), **links}


def key_among(lists: Sequence[GeneList]) -> Key:
    return id_key(*(gene_list.background or gene_list.ids for gene_list in lists))


def save_combination(owner: Any, name: str, operation: Operation, lists: Sequence[GeneList]) -> GeneList:
    ids = combine(operation, [gene_list.ids for gene_list in lists], key_among(lists))
    origin = "In " + f" {JOINING_WORDS[operation]} ".join(f"“{gene_list.name}”" for gene_list in lists)
    if not ids:
        raise InputError(f"No gene is {origin[0].lower()}{origin[1:]}, so there is no list to save.")
    name = tidy_name(name) or f" {JOINING_WORDS[operation]} ".join(gene_list.name for gene_list in lists)
    background = combine_backgrounds(operation, [gene_list.background for gene_list in lists])
    # The first source has every gene of an intersection or a difference, but perhaps not of a union.
    sources = [(gene_list.result_id, gene_list.dataset_id) for gene_list in lists]
    if operation == "union":
        result, dataset = (found[0] if len(set(found)) == 1 else None for found in zip(*sources, strict=True))
    else:
        result, dataset = sources[0]
    made = _create(
        owner, name, ids, origin=origin, background=background, result_id=result, dataset_id=dataset
    )
    return remember_sources(made, lists)


def source_of(user: Any, gene_list: GeneList) -> Job | Dataset | None:
    """Where the values are, among what this user may see."""
    result = Job.objects.visible_to(user).filter(pk__in=[gene_list.result_id]).first()
    return result or dataset_of(user, gene_list)


def dataset_of(user: Any, gene_list: GeneList) -> Dataset | None:
    return Dataset.objects.visible_to(user).filter(pk__in=[gene_list.dataset_id]).first()


def values_of(user: Any, gene_list: GeneList) -> analysis.dataset.Dataset:
    """Every row that has one of the ids, in the list's order."""
    source = source_of(user, gene_list)
    if source is None:
        raise InputError("This list has no values: it has no result or dataset, or none that you can see.")
    matrix = _matrix(source)
    key = id_key(matrix.genes.ids)
    places = {key(id): place for place, id in enumerate(gene_list.ids)}
    found = [(places[id], row) for row, id in enumerate(map(key, matrix.genes.ids)) if id in places]
    if not found:
        raise InputError(f"None of this list's ids is an id in “{source.name}”.")
    return matrix.take_genes(np.array([row for _, row in sorted(found)]))


def cluster_again(user: Any, gene_list: GeneList) -> Job:
    """On the same revision as the result that the list came from, and on the values that it showed."""
    result = source_of(user, gene_list)
    if not isinstance(result, Job):
        raise InputError("This list belongs to no result. Choose it when you analyse a dataset.")
    if not Dataset.objects.visible_to(user).filter(revisions__jobs=result).exists():
        raise InputError(
            "The dataset behind this list has been deleted, is in the trash, or is not shared with you."
        )
    params = _clustering_options(result, gene_list)
    recipe = clustering_recipe(result.folder) if result.spec["method"] in MODELS else result.spec["recipe"]
    spec = {"method": "cluster", "params": params, "recipe": recipe, "inputs": {LIST.name: str(gene_list.id)}}
    return submit(METHOD, user, gene_list.name, spec, revision=result.revision)


def _clustering_options(result: Job, gene_list: GeneList) -> dict[str, Any]:
    """A tree's own, if it has any. Fewer than three values have no correlation, and time keeps its order."""
    method = result.spec["method"]
    metric = "pearson" if len(_matrix(result).arrays) >= 3 else "euclidean"
    options = {"genes": metric, "arrays": metric} | (result.spec["params"] if method == "cluster" else {})
    if method in ("timecourse", "network") or gene_list.size < 3:
        options["arrays"] = "none"
    return METHODS["cluster"].params.parse(options).model_dump(mode="json")


def _matrix(source: Job | Dataset) -> analysis.dataset.Dataset:
    if isinstance(source, Dataset):
        source.revision.check_read()
        return source.revision.load()
    if not has_heatmap(source):
        raise InputError(f"“{source.name}” has no heatmap to take genes from.")
    return tiles_of(source).heatmap.dataset


def _create(owner: Any, name: str, ids: Sequence[str], **fields: Any) -> GeneList:
    if len(ids) > MOST_IDS:
        raise InputError(f"A list can have at most {MOST_IDS:,} ids.")
    if unreadable := next(filter(_NOT_TEXT.search, ids), None):
        raise InputError(f"The id {unreadable!r:.60} holds something that is not text.")
    kept = distinct(ids, fields.get("background"))
    if not kept:
        raise InputError("A list needs at least one gene id.")
    name = tidy_name(name) or tidy_name(f"{kept[0]} and {len(kept) - 1:,} more" if kept[1:] else kept[0])
    check_room(owner)
    return GeneList.objects.create(owner=owner, name=name, ids=kept, size=len(kept), **fields)
