"""A method's further inputs: for each kind, the owned thing that an id stands for, and how it is loaded."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from django.apps import apps

from analysis.errors import InputError
from analysis.methods.method import MATRIX, Input, Method
from analysis.params import ParamsError
from portal.owned import OwnedQuerySet, one_or_404

if TYPE_CHECKING:
    from analysis.methods.runner import Loaded


@dataclass(frozen=True)
class Source:
    model: str
    load: Callable[[Any], "Loaded"]


def _load_list(gene_list: Any) -> "Loaded":
    from analysis.methods.runner import InputFile, Loaded, Origin

    # The checksum of the list as a file, a gene a line.
    digest = hashlib.sha256("".join(f"{gene}\n" for gene in gene_list.ids).encode()).hexdigest()
    return Loaded(gene_list.ids, Origin(files=[InputFile(name=gene_list.name, sha256=digest)]))


SOURCES = {"list": Source("genelists.GeneList", _load_list)}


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
        one_or_404(candidates(user, declared[name]), id)


def load_inputs(user: Any, method: Method[Any], ids: Mapping[str, str]) -> dict[str, "Loaded"]:
    declared, loaded = further_inputs(method), {}
    for name, id in ids.items():
        found = candidates(user, declared[name]).filter(pk=id).first()
        if found is None:
            raise InputError(f"The {name.replace('_', ' ')} was deleted before this job could start.")
        loaded[name] = SOURCES[declared[name].kind].load(found)
    return loaded
