"""Public files, exactly as they were published."""

import csv
import os
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from analysis.errors import InputError
from analysis.formats import read, read_files, write
from analysis.sheets import attach, read_gene_list, read_sheet

pytestmark = pytest.mark.real_data

SCALES = {
    "ratio": ["diauxic"],
    "log-intensity": ["GSE13494", "ALL_12625", "l1000", "GSE42872", "farmer", "60x19.cdt"],
    "intensity": ["_train", "60x19.gct", "GDS507"],
    "count": ["counts/"],
    "tpm": ["MOESM2"],
}


def shapes():
    folder = os.environ.get("CONCOLOR_TEST_DATA")
    lines = Path(folder, "shapes.tsv").read_text().splitlines() if folder else ["file", "shapes.tsv"]
    return list(csv.DictReader(lines, delimiter="\t"))


@pytest.mark.parametrize("known", shapes(), ids=lambda known: known["file"])
def test_a_file_reads_to_its_shape_and_survives_every_writer(real_data, tmp_path, known):
    dataset = read(real_data / known["file"])
    assert dataset.shape == (int(known["genes"]), int(known["arrays"]))
    assert 100 * np.isnan(dataset.values).mean() == pytest.approx(float(known["missing_percent"]), abs=0.006)
    scales = [scale for scale, parts in SCALES.items() if any(part in known["file"] for part in parts)]
    assert dataset.scale == (scales[0] if scales else "log-ratio")
    for ending in (".pcl", ".tsv", ".csv", ".gct", ".xlsx"):
        # Workbooks are slow to read, so they get genes from all through the file rather than all of them.
        step = dataset.values.size // 30_000 + 1 if ending == ".xlsx" else 1
        written = dataset.take_genes(np.arange(0, dataset.shape[0], step))
        write(written, tmp_path / f"out{ending}")
        back = read(tmp_path / f"out{ending}")
        assert_array_equal(back.values, written.values)
        assert (back.genes.ids, back.arrays.ids) == (written.genes.ids, written.arrays.ids)


@pytest.mark.parametrize(
    "stem", ["threshold", "spellman", "P12AllSpots", "cyano_result", "n335*5", "BRCA*19"]
)
def test_published_trees_draw_in_their_files_order(real_data, stem):
    files = sorted(real_data.glob(f"treeview/{stem}.*"))
    heatmap = read_files(files).heatmap
    trees = [tree for tree in (heatmap.gene_tree, heatmap.array_tree) if tree]
    assert len(trees) == len(files) - 1
    for tree in trees:
        assert_array_equal(tree.order, np.arange(tree.leaf_count))


def test_an_empty_geo_table_says_where_the_counts_are_and_serves_as_a_sample_sheet(real_data):
    path = real_data / "geo/GSE99709_series_matrix.txt.gz"
    with pytest.raises(InputError, match=r"RNA-seq.*Supplementary file"):
        read(path)
    assert read_sheet(path).column("treated with")[0] == "Vehicle"


def test_a_second_sheet_keeps_its_lengths_apart(real_data):
    dataset = read(real_data / "spreadsheets/12864_2020_6673_MOESM2_ESM.xlsx", sheet="estimated counts")
    assert (dataset.shape, dataset.scale) == ((6685, 24), "count")


def test_companion_files_annotate_their_matrices(real_data):
    golub = read([real_data / "genepattern/all_aml_train.gct", real_data / "genepattern/all_aml_train.cls"])
    assert golub.arrays.annotations["class"] == [name[:3] for name in golub.arrays.ids]
    renal = read([real_data / "geo/GDS507.soft.gz", real_data / "geo/GPL97.annot.gz"])
    assert renal.genes.annotations["Gene symbol"][0] == "PRPF8"
    assert set(renal.arrays.annotations["disease state"]) == {"RCC", "normal"}


@pytest.mark.parametrize(
    ("matrix", "sheet"),
    [
        ("matrices/ALL_12625x128.tsv.gz", "matrices/ALL_12625x128.samples.tsv"),
        ("counts/airway_counts_writecsv.csv", "counts/airway_samples.tsv"),
        ("spreadsheets/farmer_Datos.Normalizados.Filtrados.csv2", "spreadsheets/farmer_targets.txt"),
    ],
)
def test_published_sample_sheets_match(real_data, matrix, sheet):
    samples = read(real_data / matrix).arrays
    assert attach(samples, read_sheet(real_data / sheet)).matched == len(samples)


def test_pasillas_names_are_suggested_but_not_guessed(real_data):
    samples = read(real_data / "counts/pasilla_gene_counts.tsv").arrays
    attached = attach(samples, read_sheet(real_data / "counts/pasilla_sample_annotation.csv"))
    assert (attached.matched, attached.suggestions) == (0, {name: f"{name}fb" for name in samples.ids})


def test_published_gene_lists_read(real_data):
    assert len(read_gene_list(real_data / "truth/orf800.txt")) == 800
    assert len(read_gene_list(real_data / "truth/gasch_esr_genes.tsv")) == 868
