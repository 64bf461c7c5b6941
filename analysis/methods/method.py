"""What a method declares about itself. A declaration imports its computation only when it is run."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar

from analysis.params import Params

if TYPE_CHECKING:
    from analysis.dataset import Dataset

P = TypeVar("P", bound=Params)

Progress = Callable[[str, float | None], None]
"""Is told the stage in words and, where it is known, the share of that stage that is done."""


@dataclass(frozen=True)
class Input:
    """A path on the command line, and a permission-checked id in the portal."""

    name: str
    kind: Literal["matrix", "list"]  # loaded as a Dataset, and as a list of gene ids
    help: str
    required: bool = True


MATRIX = Input("matrix", "matrix", "The expression matrix.")
GENE_LIST = Input("gene_list", "list", "Of the genes that the recipe leaves, use only these.", required=False)


@dataclass(frozen=True)
class Run:
    """What a computation is handed."""

    dataset: Dataset  # after the recipe
    inputs: Mapping[str, Any]  # the further inputs that were given, loaded
    stem: str  # names the result files
    folder: Path  # empty, to be filled
    progress: Progress


@dataclass(frozen=True)
class Method(Generic[P]):
    name: str
    title: str
    summary: str
    inputs: tuple[Input, ...]
    params: type[P]
    check: Callable[[Dataset, P], None]  # quickly refuses what cannot be done, or cannot fit the machine
    compute: Callable[[Run, P], Sequence[str]]  # writes the result files; returns notes for the user
