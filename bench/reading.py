"""Reading and writing matrices, beside polars doing the bare parse."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from analysis.dataset import Axis, Dataset
from analysis.formats import read, write
from analysis.scale import Scale
from bench.harness import MEGABYTE, Row, best_of, in_fresh_process, real_file

GENES, ARRAYS = 60_000, 500


def rows() -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        yield from _large(Path(folder, "large.tsv"))
        if gasch := real_file("matrices/gasch2000_6152x173.tsv.gz"):
            yield from _small(gasch, Path(folder))


def _large(path: Path) -> Iterator[Row]:
    rng = np.random.default_rng(0)
    values = rng.normal(size=(GENES, ARRAYS)).round(4)
    values[rng.random(values.shape) < 0.03] = np.nan
    genes, arrays = Axis.of([f"g{i}" for i in range(GENES)]), Axis.of([f"a{j}" for j in range(ARRAYS)])
    write(Dataset(values, genes, arrays, Scale.LOG_RATIO), path)
    case = f"read {GENES:,} × {ARRAYS}, 3% missing"
    bare = best_of(lambda: pl.read_csv(path, separator="\t"))
    yield Row(case, best_of(lambda: read(path)), peers={"polars, bare": bare}, speedup=1 / 1.5)
    _, peak = in_fresh_process(read, path)
    yield Row(f"{case}, peak memory", peak, "MB", limit=3 * values.nbytes / MEGABYTE)


def _small(gasch: Path, folder: Path) -> Iterator[Row]:
    bare = best_of(lambda: pl.read_csv(gasch, separator="\t"))
    yield Row("read Gasch, gzipped", best_of(lambda: read(gasch)), peers={"polars, bare": bare})
    dataset = read(gasch)
    yield Row("write Gasch as PCL", best_of(lambda: write(dataset, folder / "gasch.pcl")), limit=0.1)
