"""What we write must read back unchanged, here and in the programs that labs already use."""

import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from Bio import Cluster
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from scipy.cluster.hierarchy import linkage

from analysis.dataset import Axis
from analysis.errors import InputError
from analysis.formats import read, read_files, write, write_table
from analysis.formats.cdt import write_treeview
from analysis.heatmap import Heatmap
from analysis.tree import Tree
from tests.samples import dataset_of, random_values

ENDINGS = [".pcl", ".tsv", ".csv", ".gct", ".xlsx"]
RISKY = ["=1+1", "+cmd|x", "-2+3", "@SUM(A1)", "'=kept", "-1.5", '"quoted", text', "a;b", "<b>&_x0041_"]


def annotated():
    described = {"NAME": RISKY[::-1], "k": list("123456789")}
    genes = Axis.of(RISKY, "ORF", described, np.arange(9) / 3)
    samples = Axis.of(["=a", "b", "b"], "Array", {"dose": ["1", "", "@2"]}, np.array([1, 0.1, 2]))
    return dataset_of(random_values(9, 3, missing=0.2), genes=genes, arrays=samples)


@pytest.mark.parametrize("ending", ENDINGS)
def test_names_weights_and_annotations_read_back(tmp_path, ending):
    dataset = annotated()
    write(dataset, tmp_path / f"out{ending}")
    back = read(tmp_path / f"out{ending}")
    assert_array_equal(back.values, dataset.values)
    for ours, theirs in ((dataset.genes, back.genes), (dataset.arrays, back.arrays)):
        assert (theirs.ids, theirs.weights.tolist()) == (ours.ids, ours.weights.tolist())
    assert back.genes.annotations == (
        {"NAME": RISKY[::-1]} if ending == ".pcl" else dataset.genes.annotations
    )
    assert back.arrays.annotations == (dataset.arrays.annotations if ending in (".gct", ".xlsx") else {})


def test_no_cell_starts_like_a_formula(tmp_path):
    write(annotated(), tmp_path / "out.tsv")
    write_table({"=gene": RISKY, "p": np.array([np.nan, *[-0.5] * 8])}, tmp_path / "table.tsv")
    for name in ("out.tsv", "table.tsv"):
        for cell in (tmp_path / name).read_text().replace("\n", "\t").split("\t"):
            assert not cell.startswith(("=", "+", "@", "-")) or float(cell) < 0
    assert (tmp_path / "table.tsv").read_text().splitlines()[:3] == ["'=gene\tp", "'=1+1\t", "'+cmd|x\t-0.5"]


NAMES = st.text("abXY019 .,;'\"=+-@#|é中", min_size=1, max_size=6).map(str.strip).filter(bool)
NUMBERS = st.floats(allow_infinity=False)


@settings(
    max_examples=100, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
@given(
    arrays(float, (3, 2), elements=NUMBERS), st.lists(NAMES, min_size=5, max_size=5), st.sampled_from(ENDINGS)
)
def test_any_names_and_every_digit_survive(tmp_path, values, names, ending):
    values[0, 0] = 0.1
    dataset = dataset_of(
        values, genes=Axis.of(names[:3]), arrays=Axis.of([f"{name}_s" for name in names[3:]])
    )
    write(dataset, tmp_path / f"out{ending}")
    back = read(tmp_path / f"out{ending}")
    assert (back.genes.ids, back.arrays.ids) == (dataset.genes.ids, dataset.arrays.ids)
    assert_array_equal(back.values, values)


def test_an_unknown_extension_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"\.pcl, \.tsv"):
        write(annotated(), tmp_path / "out.doc")


def test_bio_cluster_reads_our_pcl(tmp_path):
    dataset = annotated()
    write(dataset, tmp_path / "out.pcl")
    with (tmp_path / "out.pcl").open() as file:
        record = Cluster.read(file)
    assert_array_equal(np.where(record.mask, record.data, np.nan), dataset.values)
    assert_array_equal(record.gweight, dataset.genes.weights)
    assert_array_equal(record.eweight, dataset.arrays.weights)


@pytest.fixture
def clustered(tmp_path):
    def tree(values, metric):
        merges = linkage(values, "average", metric)
        return Tree(merges[:, :2].astype(int), merges[:, 2], metric == "correlation")

    values = random_values(30, 8) * 2
    samples = Axis.of([f"a{j}" for j in range(8)], annotations={"group": list("xxxxyyyy")})
    heatmap = Heatmap(
        dataset_of(values, arrays=samples), tree(values, "correlation"), tree(values.T, "euclidean")
    )
    write_treeview(heatmap, tmp_path / "run.cdt")
    return heatmap


def test_treeview_files_read_back_as_the_same_picture(tmp_path, clustered):
    back = read_files(sorted(tmp_path.glob("run.*"))).heatmap
    drawn = clustered.dataset.take_genes(clustered.gene_order).take_arrays(clustered.array_order)
    assert_array_equal(back.dataset.values, drawn.values)
    assert back.dataset.arrays.annotations == drawn.arrays.annotations
    assert_array_equal(back.gene_tree.starts[30:], clustered.gene_tree.starts[30:])
    assert_allclose(back.gene_tree.heights, clustered.gene_tree.heights, atol=1e-6)
    heights = clustered.array_tree.heights
    assert_allclose(back.array_tree.heights, heights / heights.max(), atol=1e-6)


@pytest.mark.treeview
def test_java_treeview_draws_our_matrix_with_both_trees(tmp_path, clustered):
    jar = Path(shutil.which("treeview")).parents[1] / "share/treeview/TreeView.jar"
    picture = tmp_path / "picture.png"
    # On first start it waits for an answer to "Register?". This is the setting for "Do Not Register".
    declined = '<Registration><Entry jtv_version="1.2.0" status="declined"/></Registration>'
    (tmp_path / ".javaTreeViewXmlrc").write_text(f"<ProgramConfig>{declined}</ProgramConfig>")
    java = ["xvfb-run", "-a", "timeout", "60", "java", f"-Duser.home={tmp_path}", "-jar", jar]
    export = ["-r", tmp_path / "run.cdt", "-x", "Dendrogram", "--", "-o", picture, "-s", "10x10"]
    subprocess.run([*java, *export], check=True, capture_output=True)
    with Image.open(picture) as image:
        red, green, blue = np.asarray(image.convert("RGB"), dtype=int).transpose(2, 0, 1)
    rows, columns = np.nonzero(red != green)
    top, left = rows.min(), columns.min()
    cells = (red - green)[top + 5 :: 10, left + 5 :: 10][:30, :8]
    drawn = clustered.dataset.values[clustered.gene_order][:, clustered.array_order]
    assert np.corrcoef(cells.ravel(), drawn.ravel())[0, 1] > 0.97
    assert (blue[top:, : left - 2] < 100).sum() > 300 and (blue[: top - 2, left:] < 100).sum() > 80


@pytest.mark.parametrize(
    ("ending", "lost"),
    [(".pcl", ["“k”", "“dose”", "calls"]), (".csv", ["“dose”", "calls"]), (".gct", ["calls"])],
)
def test_what_a_format_has_no_place_for_is_noted(tmp_path, ending, lost):
    notes = write(replace(annotated(), calls=np.ones((9, 3), bool)), tmp_path / f"out{ending}")
    assert all(what in note for what, note in zip(lost, notes, strict=True))
