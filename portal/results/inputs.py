"""A method's inputs: for each kind, the owned thing that an id stands for, and how it is loaded."""

import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from django.apps import apps
from django.http import Http404

from analysis.errors import InputError
from analysis.methods.enrich import BACKGROUND, ID_MAP, LIST
from analysis.methods.method import MATRIX, Input, Method
from analysis.params import ParamsError
from portal.owned import OwnedQuerySet, one_or_404

if TYPE_CHECKING:
    from analysis.methods.runner import Loaded

_SHEET_NAMES = {"arrays": "sample sheet", "genes": "gene table"}


@dataclass(frozen=True)
class Source:
    model: str
    load: Callable[[Any], "Loaded"]


def _loaded(value: Any, files: Any, options: dict[str, Any] | None = None) -> "Loaded":
    from analysis.methods.runner import Loaded, Origin

    return Loaded(value, Origin(files=files, options=options or {}))


def _loaded_ids(name: str, ids: Sequence[str]) -> "Loaded":
    # The checksum of the list as a file, a gene a line.
    return _loaded(ids, [_file(name, "".join(f"{gene}\n" for gene in ids))])


def _file(name: str, text: str) -> dict[str, str]:
    return {"name": name, "sha256": hashlib.sha256(text.encode()).hexdigest()}


def load_matrix(revision: Any) -> "Loaded":
    """A sheet's checksum covers its headings and its columns' checksums, and so changes with any edit."""
    revision.check_read()
    sheets = [
        _file(_SHEET_NAMES[side], json.dumps(columns)) for side, columns in sorted(revision.sheets.items())
    ]
    return _loaded(revision.load(), [*revision.reading.outcome["files"], *sheets], revision.options)


def _genes_of(dataset: Any) -> Any:
    dataset.revision.check_read()
    return dataset.revision.load().genes


def _load_reference(reference: Any) -> "Loaded":
    reference.check_indexed()
    return _loaded(reference.folder, reference.facts["files"])


def _load_gene_names(dataset: Any) -> "Loaded":
    from analysis.annotation.id_map import IdMap
    from analysis.annotation.reference import Reference

    if not (id_map := IdMap.of_axis(_genes_of(dataset))):
        raise InputError(f"“{dataset.name}” has no gene names beside its ids, so it cannot be the id map.")
    names = Reference(f"the gene names in “{dataset.name}”", id_map=id_map)
    return _loaded(names, dataset.revision.reading.outcome["files"])


# By the input's kind. Some inputs, named here, can also be a dataset.
SOURCES = {
    "list": Source("genelists.GeneList", lambda found: _loaded_ids(found.name, found.ids)),
    "reference": Source("references.Reference", _load_reference),
}
DATASET_SOURCES = {
    BACKGROUND.name: Source("datasets.Dataset", lambda found: _loaded_ids(found.name, _genes_of(found).ids)),
    ID_MAP.name: Source("datasets.Dataset", _load_gene_names),
}


def further_inputs(method: Method[Any]) -> dict[str, Input]:
    return {declared.name: declared for declared in method.inputs if declared.name != MATRIX.name}


def candidates(user: Any, declared: Input) -> OwnedQuerySet[Any]:
    return apps.get_model(SOURCES[declared.kind].model).objects.visible_to(user)


def check_inputs(user: Any, method: Method[Any], ids: Mapping[str, str]) -> None:
    """Refuses an unknown or missing input; an id that the user may not see is a 404."""
    declared = further_inputs(method)
    unknown = f"no such input (there are: {', '.join(declared) or 'none'})"
    problems = {name: unknown for name in ids if name not in declared}
    problems |= {name: "is required" for name in declared if declared[name].required and name not in ids}
    if problems:
        raise ParamsError(problems)
    for name, id in ids.items():
        _find(user, declared[name], id)


def load_inputs(user: Any, method: Method[Any], ids: Mapping[str, str]) -> dict[str, "Loaded"]:
    """A list that is named as its own background stands for the genes that it was drawn from."""
    declared, loaded = further_inputs(method), {}
    for name, id in ids.items():
        try:
            source, found = _find(user, declared[name], id)
        except Http404:
            raise InputError(
                f"The {name.replace('_', ' ')} was deleted before this job could start."
            ) from None
        if name != BACKGROUND.name or id != ids.get(LIST.name):
            loaded[name] = source.load(found)
        elif found.background:
            loaded[name] = _loaded_ids(f"Background of {found.name}", found.background)
    return loaded


def _find(user: Any, declared: Input, id: str) -> tuple[Source, Any]:
    try:
        return SOURCES[declared.kind], one_or_404(candidates(user, declared), id)
    except Http404:
        if not (source := DATASET_SOURCES.get(declared.name)):
            raise
        return source, one_or_404(apps.get_model(source.model).objects.visible_to(user), id)
