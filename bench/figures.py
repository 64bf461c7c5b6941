"""How long still pictures take: every job's overview, and the largest exports."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from analysis.dataset import Axis, Dataset
from analysis.heatmap import Heatmap
from analysis.render.figure import check_figure, write_figure, write_overview
from analysis.render.figure_options import FigureOptions
from analysis.render.view import Colouring, View
from analysis.scale import Scale
from analysis.tree import Tree
from bench.harness import Row, best_of


def rows() -> Iterator[Row]:
    with TemporaryDirectory() as name:
        folder = Path(name)
        for genes, arrays, limit in ((6_152, 173, 0.15), (60_000, 500, None)):
            heatmap = _heatmap(genes, arrays)
            draw = partial(write_overview, heatmap, Colouring(), folder / "map.png", folder / "small.png")
            yield Row(f"Overview picture, {genes:,} × {arrays}", best_of(draw), limit=limit)
        heatmap, book = _heatmap(60_000, 100), FigureOptions(format="pdf", many_pages=True)
        exports = {kind.upper(): FigureOptions.parse({"format": kind}) for kind in ("png", "svg", "pdf")}
        for kind, options in (exports | {"Many-page PDF": book}).items():
            export = partial(write_figure, heatmap, View(), options, folder / "figure")
            yield Row(f"{kind} export, 60,000 × 100", best_of(export, runs=1 if options.many_pages else 3))
        yield Row("Checking that export's size", best_of(partial(check_figure, heatmap, View(), book)))


def _heatmap(genes: int, arrays: int) -> Heatmap:
    rng = np.random.default_rng(0)
    values = rng.normal(size=(genes, arrays))
    values[rng.random(values.shape) < 0.03] = np.nan
    gene_axis = Axis.of([f"ENSG{i:011}" for i in range(genes)])
    array_axis = Axis.of([f"heat shock, series 1, {j} minutes" for j in range(arrays)])
    dataset = Dataset(values, gene_axis, array_axis, Scale.LOG_RATIO)
    return Heatmap(dataset, _random_tree(genes, rng), _random_tree(arrays, rng))


def _random_tree(leaves: int, rng: np.random.Generator) -> Tree:
    roots, children = list(range(leaves)), []
    for node in range(leaves, 2 * leaves - 1):
        children.append([roots.pop(rng.integers(len(roots))) for _ in range(2)])
        roots.append(node)
    return Tree(np.array(children), np.sort(rng.random(leaves - 1)), correlation=True)
