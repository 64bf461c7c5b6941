"""Runs a method into a result folder. The command line and the worker both come through here."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel

from analysis import __version__
from analysis.methods.method import GENE_LIST, MATRIX, Method, P, Progress, Run
from analysis.params import Seeded
from analysis.selection import Recipe
from analysis.selection.apply import apply_recipe
from analysis.selection.filter_steps import Genes
from analysis.store import FORMAT_VERSION, staged

RECORD_NAME = "run.json"


class InputFile(BaseModel, frozen=True):
    name: str
    sha256: str

    @classmethod
    def of(cls, path: Path) -> Self:
        with path.open("rb") as file:
            return cls(name=path.name, sha256=hashlib.file_digest(file, "sha256").hexdigest())


class Origin(BaseModel, frozen=True):
    """The files that an input was read from, and the options they were read with."""

    files: list[InputFile]
    options: dict[str, Any] = {}


@dataclass(frozen=True)
class Loaded:
    value: Any
    origin: Origin


class Record(BaseModel, frozen=True):
    """The contents of run.json."""

    format: int = FORMAT_VERSION
    version: str = __version__
    method: str
    inputs: dict[str, Origin]
    recipe: list[dict[str, Any]]
    params: dict[str, Any]
    seed: int | None = None  # only for methods that draw random numbers
    notes: list[str]
    files: list[str] = []

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls.model_validate_json((folder / RECORD_NAME).read_bytes())

    def save(self, folder: Path) -> None:
        (folder / RECORD_NAME).write_text(self.model_dump_json(indent=2) + "\n", encoding="utf-8")


def run_method(
    method: Method[P],
    params: P,
    inputs: Mapping[str, Loaded],
    recipe: Recipe,
    stem: str,
    folder: Path,
    progress: Progress = lambda stage, done: None,
) -> Record:
    """Makes `folder`, which must not exist yet. `stem` must be safe as a file name."""
    given, notes = {name: loaded.value for name, loaded in inputs.items()}, []
    if method.takes_matrix:
        progress("Selecting data", None)
        recipe, left_out = method.adapt_recipe(recipe, given[MATRIX.name].scale)
        listed = (Genes(names=given[GENE_LIST.name]),) if GENE_LIST.name in given else ()
        selected = apply_recipe(given[MATRIX.name], Recipe(recipe.steps + listed))
        method.check(selected.dataset, params)
        given[MATRIX.name], notes = selected.dataset, [*left_out, *selected.notes]
    with staged(folder) as draft:
        notes += method.compute(Run(given, stem, draft, progress), params)
        record = Record(
            method=method.name,
            inputs={name: loaded.origin for name, loaded in inputs.items()},
            recipe=recipe.to_json(),
            params=params.model_dump(mode="json"),
            seed=params.seed if isinstance(params, Seeded) else None,
            notes=notes,
            files=sorted(path.name for path in draft.iterdir()),
        )
        record.save(draft)
    return record
