"""What the lines above a table from NCBI's Gene Expression Omnibus say."""

import re
from collections import defaultdict
from collections.abc import Sequence

from analysis.errors import InputError
from analysis.formats.table import GEO_COUNTS, Table

_CLERICAL = re.compile(r"contact|protocol|date|status|supplementary|relation|data_|geo_accession|taxid")
_ALWAYS_KEPT = re.compile(r"title|source_name|characteristics")
_SERIES_MATRIX = "Upload the “Series Matrix File” from the same GEO page."


def is_platform(table: Table) -> bool:
    return table.is_geo and table.preamble[-1].cells[0].startswith("!platform")


def is_sample(table: Table) -> bool:
    return table.is_geo and table.preamble[-1].cells[0].startswith("!sample")


def check_one_sample(table: Table) -> None:
    if table.is_geo and table.path.read_bytes().count(b"_table_begin") > 1:
        raise InputError(f"{table.name} holds several samples, each in a table of its own. {_SERIES_MATRIX}")


def matrix_format(table: Table, has_rows: bool) -> str:
    """Names the format, or refuses a GEO file that has no values."""
    if any(record.cells[0].startswith("^SERIES") for record in table.preamble):
        raise InputError(
            f"{table.name} is a GEO family file, which keeps each sample apart. {_SERIES_MATRIX}"
        )
    if is_platform(table):
        raise InputError(
            f"{table.name} is a GEO platform annotation: it describes probes and holds no measurements. "
            "Upload it together with a matrix, or add it to a dataset as its gene annotations."
        )
    if not has_rows:
        raise InputError(
            f"{table.name} describes the samples, but its table is empty, as is usual for RNA-seq. "
            f"{GEO_COUNTS}. Upload that table, and this file as its sample sheet."
        )
    return "GEO series matrix" if "series_matrix" in table.preamble[-1].cells[0] else "GEO DataSet (SOFT)"


def sample_annotations(table: Table, samples: Sequence[str]) -> dict[str, list[str]]:
    described: dict[str, dict[str, str]] = defaultdict(dict)
    _add_sample_lines(table, described)
    _add_subsets(table, described)
    return {key: [values.get(sample, "") for sample in samples] for key, values in described.items()}


def _add_sample_lines(table: Table, described: dict[str, dict[str, str]]) -> None:
    lines = [table.split(r.cells[0]) for r in table.preamble if r.cells[0].lstrip('"').startswith("!Sample_")]
    samples = next((cells[1:] for cells in lines if cells[0] == "!Sample_geo_accession"), [])
    for label, *cells in lines:
        name = label.removeprefix("!Sample_").removesuffix("_ch1")
        if _CLERICAL.search(name) or (len(set(cells)) < 2 and not _ALWAYS_KEPT.match(name)):
            continue
        for sample, cell in zip(samples, cells, strict=False):
            # Samples with fewer characteristics move theirs up, so each cell is filed by its own key.
            key, colon, value = cell.partition(":")
            if not (colon and name.startswith("characteristics")):
                key, value = name.replace("_", " "), cell
            elif name.endswith("_ch2"):
                key += " ch2"
            _add(described[key.strip()] if value.strip() else {}, sample, value)


def _add_subsets(table: Table, described: dict[str, dict[str, str]]) -> None:
    subset: dict[str, str] = {}
    for record in table.preamble:
        key, _, value = (part.strip() for part in record.cells[0].partition("="))
        if key.startswith("#GSM"):
            described["title"][key[1:]] = re.sub(r"^Value for \w+: |; src:.*", "", value)
        elif key in ("!subset_type", "!subset_description", "!subset_sample_id"):
            subset[key.removeprefix("!subset_")] = value
        if len(subset) == 3:
            for sample in subset["sample_id"].split(","):
                _add(described[subset["type"]], sample.strip(), subset["description"])
            subset = {}


def _add(values: dict[str, str], sample: str, value: str) -> None:
    values[sample] = "; ".join(filter(None, (values.get(sample), value.strip())))
