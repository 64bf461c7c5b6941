"""Every reader of matrices, beside what polars, pyarrow and calamine need to give ids and a NumPy matrix."""

import gzip
import re
import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np
import polars as pl
import polars.selectors as cs

from analysis.formats import read, write
from analysis.formats.cdt import write_treeview
from bench.data import USUAL, real_file, scratch, shape_of, simulated, with_random_trees
from bench.harness import MEGABYTE, Row, Work, in_fresh_process, race, seconds_of, sized


class Text(NamedTuple):
    """What a peer has to be told about a file."""

    top: int = 1  # the lines before the first gene
    separator: str = "\t"
    decimal: str = "."
    quote: str | None = '"'


# Files that we write ourselves.
WRITTEN = {
    ".tsv": Text(),
    ".csv": Text(1, ","),
    ".pcl": Text(2),
    ".cdt": Text(6),
    ".gct": Text(6),
    ".xlsx": None,
}
# Real files, whose genes are repeated until there is enough to time.
REAL = {
    "genepattern/all_aml_train.res": Text(3, quote=None),
    "genepattern/data_set_ALL_AML_train.csv": Text(1, ","),
    "geo/GSE42872_series_matrix.txt.gz": Text(60),
    "geo/GDS507.soft.gz": Text(105),
    "counts/featureCounts_pbpGlpsB_counts.txt": Text(2),
    "matrices/diauxic_raw_ratios.txt": Text(),
    "spreadsheets/farmer_Datos.Normalizados.Filtrados.csv2": Text(1, ";", ","),
}
_REAL_BYTES = 50_000_000


def rows() -> Iterator[Row]:
    with scratch() as folder:
        yield _largest(folder / "large.tsv")
        dataset = simulated(60_000, 200, 0.03)
        for ending, text in WRITTEN.items():
            path = folder / f"written{ending}"
            if ending == ".cdt":
                write_treeview(with_random_trees(dataset), path)
            else:
                write(dataset if text else simulated(*USUAL, 0.03), path)
            yield _text(ending, path, text) if text else _workbook(".xlsx", path)
        path.with_suffix(".gz").write_bytes(gzip.compress(path.with_suffix(".tsv").read_bytes(), 1))
        yield _text(".tsv.gz", path.with_suffix(".gz"), Text())
        write(simulated(2_000, 5_000, 0.03), folder / "wide.tsv")
        yield _text("Wide .tsv", folder / "wide.tsv", Text())
        yield from _by_sample(folder)
        for name, text in REAL.items():
            if source := real_file(name):
                yield _text(f"{source.name}, lengthened", _lengthened(source, text, folder / "real"), text)
        if source := real_file("spreadsheets/12864_2020_6673_MOESM2_ESM.xlsx"):
            yield _workbook(source.name, source)


def _largest(path: Path) -> Row:
    """A bare `read_csv` checks nothing, and gives neither a NumPy matrix nor a list of ids."""
    values = (dataset := simulated(60_000, 500, 0.03)).values
    write(dataset, path)
    bare = {"polars, bare": partial(pl.read_csv, path, separator="\t")}
    memory = {"peak": in_fresh_process(_seconds_to_read, path)[1], "peak_limit": 3 * values.nbytes / MEGABYTE}
    return race(
        f".tsv, {shape_of(values)}", partial(read, path), bare, speedup=1 / 1.5, thin="polars", **memory
    )


def _seconds_to_read(path: Path) -> float:
    return seconds_of(partial(read, path))


def _raced(name: str, files: Path | list[Path], peers: dict[str, Any], parse: Work | None = None) -> Row:
    """A row is a thin call if the peer's parser takes over half of our processor time.

    That is `parse`, or else the very calls that we made of `polars.read_csv`, made again on their own.
    """
    with patch.object(pl, "read_csv", wraps=pl.read_csv) as parser:
        shape = shape_of(values := read(files).values)
    assert len(next(iter(peers.values()))()[1]) == len(values), "the peer reads other rows"

    def again() -> None:
        for call in parser.call_args_list:
            pl.read_csv(*call.args, **call.kwargs)

    ours: list[float] = []
    row = race(
        f"{name}, {shape}", lambda: ours.append(seconds_of(partial(read, files), time.process_time)), peers
    )
    share = min(seconds_of(parse or again, time.process_time) for _ in range(2)) / min(ours)
    return replace(row, thin=f"{next(iter(peers))} ({share:.0%})", speedup=None) if share > 0.5 else row


def _text(name: str, path: Path, text: Text) -> Row:
    peers = {"polars": partial(_with_polars, path, text), "pyarrow": partial(_with_pyarrow, path, text)}
    return _raced(name, path, peers)


def _with_polars(path: Path, text: Text) -> tuple[object, np.ndarray]:
    options = {"separator": text.separator, "decimal_comma": text.decimal == ",", "skip_lines": text.top}
    return _parted(pl.read_csv(path, has_header=False, quote_char=text.quote, **options))


def _with_pyarrow(path: Path, text: Text) -> tuple[object, np.ndarray]:
    from pyarrow import csv

    lines = csv.ReadOptions(skip_rows=text.top, autogenerate_column_names=True, block_size=8 << 20)
    cells = (
        csv.ParseOptions(delimiter=text.separator, quote_char=text.quote or False),
        csv.ConvertOptions(decimal_point=text.decimal),
    )
    return _parted(pl.from_arrow(csv.read_csv(path, lines, *cells), rechunk=False))


def _parted(frame: Any) -> tuple[object, np.ndarray]:
    return frame.select(cs.string())[:, :2].to_dict(as_series=False), frame.select(cs.numeric()).to_numpy()


def _workbook(name: str, path: Path) -> Row:
    from python_calamine import CalamineWorkbook

    def cells() -> list[list[Any]]:
        return CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False).to_python()

    def calamine() -> object:
        header, *body = cells()
        return header, np.array([[np.nan if isinstance(cell, str) else cell for cell in row] for row in body])

    return _raced(name, path, {"calamine": calamine}, cells)


def _by_sample(folder: Path) -> Iterator[Row]:
    """A file for each sample, as counting programs write, and a row for each gene and sample."""
    dataset, paths = simulated(60_000, 24), [folder / f"sample{j}.sf" for j in range(24)]
    samples = [
        pl.DataFrame({"Name": dataset.genes.ids, "TPM": x, "NumReads": x}) for x in abs(dataset.values.T)
    ]
    for sample, path in zip(samples, paths, strict=True):
        sample.write_csv(path, separator="\t")

    def joined() -> object:
        tables = [pl.read_csv(path, separator="\t") for path in paths]
        assert all(table["Name"].equals(tables[0]["Name"]) for table in tables)
        return tables[0]["Name"].to_list(), np.column_stack([table["NumReads"] for table in tables])

    yield _raced("salmon, a file a sample", paths, {"polars": joined})
    long = (s.select(gene="Name", sample=pl.lit(f"s{j}"), value="TPM") for j, s in enumerate(samples))
    pl.concat(long).write_csv(path := folder / "long.csv")
    pivot = {"polars": lambda: _parted(pl.read_csv(path).pivot("sample", index="gene"))}
    yield _raced("A row a gene and sample", path, pivot)


def _lengthened(source: Path, text: Text, path: Path) -> Path:
    content = gzip.decompress(source.read_bytes()) if source.suffix == ".gz" else source.read_bytes()
    lines = content.splitlines(keepends=True)
    genes = [
        line.rstrip(b"\r\n") + b"\n"
        for line in lines[text.top :]
        if line.strip() and not line.startswith(b"!")
    ]
    genes *= sized(_REAL_BYTES) // len(content) + 1
    head = re.sub(rb"(?m)^\d+(?=\s*$)", b"%d" % len(genes), b"".join(lines[: text.top]))  # RES counts them
    path.write_bytes(head + b"".join(genes))
    return path
