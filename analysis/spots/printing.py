"""What was printed on an array: which spots are empty, which are controls, and which column names genes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from analysis.dataset import Mask
from analysis.selection.names import is_id
from analysis.spots.array import Array, find_heading
from analysis.spots.layout import SMD

_CONTROL_NAME = (
    r"(?i)^((pos(itive)?|neg(ative)?)[ _-]?)?(control|ctrl)s?([ _-]?\d*)$|^control[ _:-]|(bright|dark)corner"
    r"|^(\d+ ?(x|%) ?)?(ssc|dmso|buffer|water|h2o)$|^spike[ _-]?(in|\d)|^landing ?light"
)
_NOT_CONTROL = ["", "0", "false", "no", "na", "ignore"]  # under ControlType
_CLONE_COLUMNS = ("Clone ID", "Gene Symbol", "Gene Name", "Cluster ID", "Accession")
_CLEARLY_MORE = 1.2


@dataclass(frozen=True, eq=False)
class Print:
    """Shared by the arrays that name the same spots in the same order."""

    labels: pl.DataFrame
    empty: Mask
    control: Mask
    id_column: str


def prints_of(arrays: Sequence[Array]) -> list[Print]:
    """Each array's."""
    distinct: list[Print] = []
    prints = []
    for array in arrays:
        known = next((known for known in distinct if known.labels.equals(array.labels)), None)
        if known is None:
            distinct.append(known := _describe(array))
        prints.append(known)
    return prints


def _describe(array: Array) -> Print:
    labels, candidates = array.labels, array.header.id_columns
    named = {column: np.array([is_id(text) for text in labels[column].to_list()]) for column in candidates}
    known = {c: named[c] & ~labels[c].str.contains(r"(?i)^unknown\b").to_numpy() for c in candidates}
    # "unknown (17A4)" is a clone that nobody has named, unless the other column says that the well is empty.
    said = labels.select(pl.any_horizontal(pl.col(candidates).str.contains("(?i)^(empty|blank)$")))
    has_name, is_known = (np.any(list(each.values()), axis=0) for each in (named, known))
    empty = ~has_name | (said.to_series().to_numpy() & ~is_known)
    control = ~empty & _controls(array)

    def genes_named(column: str) -> int:
        return labels[column].filter(known[column] & ~control).n_unique()

    first, *others = candidates
    best = max(others, key=genes_named, default=first)
    # Names made of plate and well outnumber the ids of a print with replicates, so ids must also be lacking.
    unnamed = ~known[first] & ~empty & ~control
    better = unnamed.mean() > 0.1 and genes_named(best) > _CLEARLY_MORE * genes_named(first)
    return Print(labels, empty, control, best if better else first)


def _controls(array: Array) -> Mask:
    labels = array.labels
    signs = [pl.col(column).str.contains(_CONTROL_NAME) for column in array.header.id_columns]
    if kind := find_heading(labels.columns, "ControlType"):
        signs.append(~pl.col(kind).str.to_lowercase().is_in(_NOT_CONTROL))
    if kind := find_heading(labels.columns, "Sequence Type"):
        signs.append(pl.col(kind).str.to_lowercase() == "control")
    elif array.header.format == SMD and (clone := find_heading(labels.columns, "Clone ID")):
        # Among clones, SMD's controls are the spots that it knows nothing about but a name.
        known = [heading for name in _CLONE_COLUMNS if (heading := find_heading(labels.columns, name))]
        signs.append(pl.all_horizontal(pl.col(known) == "") & (pl.col(clone) != "").any())
    return labels.select(pl.any_horizontal(signs)).to_series().to_numpy()
