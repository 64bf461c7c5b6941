"""What a method declares about itself. A declaration imports its computation only when it is run."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar

from analysis.params import Params

if TYPE_CHECKING:
    from analysis.dataset import Dataset
    from analysis.scale import Scale
    from analysis.selection import Recipe

P = TypeVar("P", bound=Params)

Progress = Callable[[str, float | None], None]
"""Is told the stage in words and, where it is known, the share of that stage that is done."""


@dataclass(frozen=True)
class Input:
    """A path on the command line, and a permission-checked id in the portal."""

    name: str
    kind: Literal["matrix", "list", "reference"]  # loaded as a Dataset, a list of gene ids, and a Path
    help: str
    required: bool = True


MATRIX = Input("matrix", "matrix", "The expression matrix.")
GENE_LIST = Input("gene_list", "list", "Of the genes that the recipe leaves, use only these.", required=False)


@dataclass(frozen=True)
class Run:
    """What a computation is handed."""

    inputs: Mapping[str, Any]  # those that were given, loaded; the matrix has been through the recipe
    stem: str  # names the result files
    folder: Path  # empty, to be filled
    progress: Progress

    @property
    def dataset(self) -> Dataset:
        return self.inputs[MATRIX.name]


@dataclass(frozen=True)
class Method(Generic[P]):
    name: str
    title: str
    summary: str
    inputs: tuple[Input, ...]  # the first is what it works on, and is the command's positional argument
    params: type[P]
    compute: Callable[[Run, P], Sequence[str]]  # writes the result files; returns notes for the user
    # Quickly refuses a matrix that it cannot be run on, or that cannot fit the machine.
    check: Callable[[Dataset, P], None] = lambda dataset, params: None
    # The recipe less the steps that it must not follow, and notes that say so.
    adapt_recipe: Callable[[Recipe, Scale], tuple[Recipe, Sequence[str]]] = lambda recipe, scale: (recipe, ())

    @property
    def takes_matrix(self) -> bool:
        return self.inputs[0] is MATRIX
