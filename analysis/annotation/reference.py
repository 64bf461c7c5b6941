"""A reference: what some files say about genes, and the folder that it is stored in once indexed."""

import json
from dataclasses import dataclass, field, fields, is_dataclass
from pathlib import Path
from typing import Any

import numpy as np

from analysis.annotation.genes import Genes
from analysis.annotation.id_map import IdMap
from analysis.annotation.known import Known
from analysis.annotation.terms import Ontology, Terms
from analysis.annotation.upstream import Sequences, Upstream
from analysis.errors import InputError
from analysis.store import map_array

FORMAT_VERSION = 1
INDEX_NAME = "reference.json"

# What a reference can hold, by the name of the methods' input that takes it.
ROLES = {
    "annotations": "gene annotations",
    "ontology": "ontology",
    "id_map": "id map",
    "sequences": "upstream sequences",
    "known": "known motifs",
}


@dataclass(frozen=True, eq=False)
class Reference:
    version: str  # each file's name, with its release or checksum
    notes: list[str] = field(default_factory=list)
    annotations: Terms | None = None
    ontology: Ontology | None = None
    id_map: IdMap | None = None
    sequences: Upstream | None = None
    known: Known | None = None

    @property
    def roles(self) -> list[str]:
        return [role for role in ROLES if getattr(self, role) is not None]

    def need(self, role: str) -> Any:
        if role not in self.roles:
            held = " and ".join(ROLES[held] for held in self.roles)
            raise InputError(f"{self.version} was given as the {ROLES[role]}, but was read as: {held}.")
        return getattr(self, role)


# The names are part of the stored format.
_PARTS: dict[str, Any] = {
    "reference": Reference,
    "genes": Genes,
    "terms": Terms,
    "ontology": Ontology,
    "id map": IdMap,
    "upstream": Upstream,
    "sequences": Sequences,
    "known": Known,
}


def save_reference(reference: Reference, folder: Path) -> None:
    """Text goes in one JSON file, and each array in a .npy file that can be memory-mapped."""
    folder.mkdir(parents=True, exist_ok=True)
    index = {"format": FORMAT_VERSION, **_stored(reference, folder, "")}
    (folder / INDEX_NAME).write_text(json.dumps(index), encoding="utf-8")


def open_reference(folder: Path) -> Reference:
    if not (folder / INDEX_NAME).is_file():
        raise InputError(f"{folder.name} is a folder, but no indexed reference. Give a file.")
    index = json.loads((folder / INDEX_NAME).read_bytes())
    if index["format"] > FORMAT_VERSION:
        raise InputError("This reference was indexed by a newer Concolor. Upgrade to open it.")
    return _restored(index, folder)


def _stored(value: Any, folder: Path, name: str) -> dict[str, Any]:
    if isinstance(value, np.ndarray):
        np.save(folder / f"{name}npy", value)
        return {"array": f"{name}npy"}
    if not is_dataclass(value):
        return {"value": value}
    return {
        "part": next(part for part, kind in _PARTS.items() if kind is type(value)),
        "fields": {
            f.name: _stored(getattr(value, f.name), folder, f"{name}{f.name}.") for f in fields(value)
        },
    }


def _restored(stored: dict[str, Any], folder: Path) -> Any:
    if "array" in stored:
        return map_array(folder / stored["array"])
    if "part" in stored:
        return _PARTS[stored["part"]](
            **{name: _restored(each, folder) for name, each in stored["fields"].items()}
        )
    return stored["value"]
