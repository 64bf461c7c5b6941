import hashlib
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import analysis
from analysis.formats import read_files, write
from concolor.main import main
from concolor.reference import reference
from tests.samples import dataset_of, random_values


@pytest.fixture
def matrix(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(dataset_of(random_values(40, 8, 0.05)), "my.data.tsv")
    return "my.data.tsv"


def run(line):
    main(line.split())


def refusal(line, capsys):
    with pytest.raises(SystemExit) as stopped:
        run(line)
    assert stopped.value.code
    message = stopped.value.code if isinstance(stopped.value.code, str) else capsys.readouterr().err
    assert len(message.strip().splitlines()) == 1
    return message


def test_cluster_writes_the_tree_that_python_gives_and_a_record(matrix):
    run(f"cluster {matrix} -o out --genes Uncentered --linkage complete --step top:n=30")
    record = json.loads(Path("out/run.json").read_text())
    assert (
        record["inputs"]["matrix"]["files"][0]["sha256"]
        == hashlib.sha256(Path(matrix).read_bytes()).hexdigest()
    )
    assert (record["recipe"], record["params"]["genes"]) == ([{"step": "top", "n": 30}], "uncentered")
    heatmap = read_files([f"out/my.data.{kind}" for kind in ("cdt", "gtr", "atr")]).heatmap
    expected = analysis.linkage(analysis.read("out/my.data.pcl").values, "uncentered", "complete")
    np.testing.assert_allclose(heatmap.gene_tree.heights, expected[:, 2], atol=1e-6)
    with Image.open("out/heatmap.png") as picture:
        assert min(picture.size) > 100


def test_a_run_record_serves_as_a_recipe_and_a_list_narrows_what_it_leaves(matrix):
    run(f"cluster {matrix} -o first --step center:arrays=mean")
    Path("list.txt").write_text("G3\ng5\ng9\ng11\n")
    run(f"cluster {matrix} -o second --recipe first/run.json --gene-list list.txt --arrays none")
    first, second = (analysis.read(f"{folder}/my.data.pcl") for folder in ("first", "second"))
    np.testing.assert_array_equal(second.values, first.values[[3, 5, 9, 11]])


def test_results_go_beside_other_files_but_over_none_unasked(matrix, capsys):
    Path("out").mkdir()
    Path("out/notes.txt").write_text("mine")
    Path("out/heatmap.png").write_text("mine too")
    assert "heatmap.png exists already" in refusal(f"cluster {matrix} -o out", capsys)
    assert sorted(path.name for path in Path("out").iterdir()) == ["heatmap.png", "notes.txt"]
    run(f"cluster {matrix} -o out --overwrite")
    assert "run.json exists already" in refusal(f"cluster {matrix} -o out", capsys)
    run(f"cluster {matrix} -o out --overwrite --arrays none")
    assert not Path("out/my.data.atr").exists()
    assert Path("out/notes.txt").read_text() == "mine"


def test_an_input_is_never_overwritten(matrix, capsys):
    run(f"convert {matrix} data.pcl")
    before = Path("data.pcl").read_bytes()
    assert "is an input" in refusal("cluster data.pcl -o . --overwrite --step top:n=5", capsys)
    assert "is an input" in refusal("convert data.pcl data.pcl --overwrite --step top:n=5", capsys)
    assert Path("data.pcl").read_bytes() == before


def test_convert_applies_a_recipe_that_uses_the_sample_sheet(matrix):
    Path("sheet.csv").write_text("sample,group\n" + "".join(f"A{j},{'xy'[j % 2]}\n" for j in range(8)))
    run(f"convert {matrix} out.gct --samples sheet.csv --step arrays:by=group,names=y")
    np.testing.assert_array_equal(analysis.read("out.gct").values, analysis.read(matrix).values[:, 1::2])


def test_combine_joins_by_id(matrix):
    run(f"convert {matrix} some.csv --step genes:names=g1|g4|g7")
    run(f"combine {matrix} some.csv -o both.tsv --scale log-ratio")
    np.testing.assert_array_equal(
        analysis.read("both.tsv").values, np.tile(analysis.read("some.csv").values, 2)
    )


@pytest.mark.parametrize("source", ["out", "out/my.data.cdt out/my.data.gtr"])
def test_figure_draws_a_result_or_treeview_files(matrix, source):
    run(f"cluster {matrix} -o out")
    Path("view.json").write_text('{"genes": {"order": "file", "span": [0, 5]}}')
    run(f"figure {source} -o part.svg --view view.json --palette blue-yellow")
    assert sum(f">g{gene}<" in Path("part.svg").read_text() for gene in range(40)) == 5


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--genes cosine", "--genes should be 'pearson'"),
        ("--genes manhattan --linkage ward", "Ward linkage is not defined"),
        ("--contrast 0", "--contrast should be greater than 0"),
        ("--step top:m=3", "Step 1 (top)"),
        ("--step level:above=99,count=1", "Step 1 (level)"),
        ("--recipe my.data.tsv", "is not JSON"),
        ("--recipe nowhere.json", "nowhere.json: No such file"),
        ("--samples my.data.tsv", "names none of the arrays"),
        ("--colour red", "unrecognized arguments"),
    ],
)
def test_a_refusal_is_one_line_and_leaves_nothing(matrix, options, words, capsys):
    assert words in refusal(f"cluster {matrix} -o out {options}", capsys)
    assert [path.name for path in Path().iterdir()] == [matrix]


@pytest.mark.parametrize(
    ("line", "unwanted"), [("--help", "numpy"), ("cluster my.data.tsv -o out", "django")]
)
def test_commands_import_only_what_they_need(matrix, line, unwanted):
    command = [sys.executable, "-X", "importtime", "-m", "concolor", *line.split()]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "concolor.main" in imported
    assert f" {unwanted}\n" not in imported


def test_the_reference_page_is_current():
    assert (Path(__file__).parents[2] / "docs/reference.md").read_text() == reference(), "Run `make docs`."
