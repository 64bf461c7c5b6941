import numpy as np
import pytest

from analysis.errors import InputError
from analysis.heatmap import Heatmap
from analysis.render.tiles import Bins, Tiles
from analysis.render.view import View
from tests.portal.viewer.results import chain, sample_heatmap, store_view
from tests.samples import dataset_of, random_values

HEATMAP = sample_heatmap(50, 11)
VALUES = HEATMAP.dataset.values


@pytest.fixture
def tiles(tmp_path):
    return Tiles(store_view(HEATMAP, tmp_path))


def block_means(drawn, genes, arrays):
    cells = np.ma.masked_invalid(drawn[genes.start : genes.stop, arrays.start : arrays.stop])
    blocks = [
        [cells[i : i + genes.size, j : j + arrays.size] for j in range(0, cells.shape[1], arrays.size)]
        for i in range(0, len(cells), genes.size)
    ]
    return [[block.mean() if block.count() else np.nan for block in row] for row in blocks]


@pytest.mark.parametrize("seed", range(12))
def test_a_tile_is_the_mean_of_its_cells_after_scaling_and_ordering(tiles, seed):
    rng = np.random.default_rng(seed)
    scaling = ("none", "center", "z-score")[seed % 3]
    drawn = VALUES - (scaling != "none") * np.nanmean(VALUES, axis=1, keepdims=True)
    if scaling == "z-score":
        drawn /= np.nanstd(VALUES, axis=1, ddof=1, keepdims=True)
    flips = rng.choice(49, seed % 4, replace=False).tolist()
    array_view, columns = [
        ({}, HEATMAP.array_order),
        ({"order": "file"}, np.arange(11)),
        ({"order": "annotation", "sort_by": "minutes"}, np.arange(11)[::-1]),
    ][seed // 4]
    view = View.parse({"row_scaling": scaling, "genes": {"flips": flips}, "arrays": array_view})
    genes = Bins(*sorted(rng.choice(51, 2, replace=False)), rng.integers(1, 9))
    arrays = Bins(*sorted(rng.choice(12, 2, replace=False)), rng.integers(1, 4))
    expected = block_means(drawn[HEATMAP.gene_tree.flipped(flips).order][:, columns], genes, arrays)
    np.testing.assert_allclose(tiles.tile(view, genes, arrays), expected, atol=1e-6)


@pytest.mark.parametrize("flips", [[], [197]])
@pytest.mark.parametrize("genes", [Bins(0, 199, 16), Bins(64, 199, 64), Bins(32, 96, 32), Bins(8, 199, 16)])
def test_a_large_maps_summary_gives_the_same_tiles(tmp_path, monkeypatch, genes, flips):
    heatmap = sample_heatmap(199, 11)
    heatmap.dataset.values[heatmap.gene_order[60:130], 4] = np.nan
    plain = Tiles(store_view(heatmap, tmp_path / "plain"))
    monkeypatch.setattr("analysis.render.tiles.LEAST_CELLS", 1)
    summarised = Tiles(store_view(heatmap, tmp_path / "summarised"))
    if not flips and genes.start != 8:
        summarised.values[:] = 0  # so only the summary can give the right answer
    for scaling, arrays in (("none", Bins(0, 11, 1)), ("z-score", Bins(2, 11, 4))):
        view = View.parse({"row_scaling": scaling, "genes": {"flips": flips}})
        np.testing.assert_allclose(
            summarised.tile(view, genes, arrays), plain.tile(view, genes, arrays), atol=1e-6
        )


def test_a_tile_in_the_usual_order_reads_neither_labels_nor_trees(tmp_path):
    store_view(HEATMAP, tmp_path)
    for name in ("dataset.json", "gene_tree.npz", "array_tree.npz"):
        (tmp_path / name).unlink()
    tile = Tiles(tmp_path).tile(View(), Bins(0, 50, 1), Bins(0, 11, 1))
    np.testing.assert_array_equal(tile, VALUES[HEATMAP.gene_order][:, HEATMAP.array_order].astype("f4"))
    assert np.isnan(tile).any()


def test_a_chain_sixty_thousand_deep_is_flipped_at_its_root(tmp_path):
    values = random_values(60_000, 1)
    tiles = Tiles(store_view(Heatmap(dataset_of(values), chain(60_000)), tmp_path))
    tile = tiles.tile(View.parse({"genes": {"flips": [59_998]}}), Bins(0, 2, 1), Bins(0, 1, 1))
    np.testing.assert_array_equal(tile, values[[-1, 0]].astype("f4"))


def test_profiles_are_the_mean_and_then_each_line(tiles):
    expected = [np.nanmean(VALUES[[3, 9, 20]], axis=0), VALUES[9]]
    np.testing.assert_allclose(tiles.profiles("none", [3, 9, 20], [9]), expected, atol=1e-6)


@pytest.mark.parametrize("genes", [Bins(-1, 5, 1), Bins(0, 51, 1), Bins(5, 5, 1), Bins(0, 5, 0)])
def test_a_tile_off_the_map_is_refused(tiles, genes):
    with pytest.raises(InputError, match="within 0 to 50"):
        tiles.tile(View(), genes, Bins(0, 11, 1))


@pytest.mark.parametrize("genes", [[], [-1], [50]])
def test_genes_off_the_map_are_refused(tiles, genes):
    with pytest.raises(InputError, match="from 0 to 49"):
        tiles.profiles("none", genes, [])
