from pathlib import Path

import pytest

from analysis.formats import write
from concolor.main import main
from tests.analysis.running import table
from tests.samples import dataset_of, random_values


@pytest.mark.parametrize(
    ("line", "name", "columns"),
    [
        ("som --grid 3x2 --metric uncentered --seed 4", "partitions.tsv", ["gene", "partition", "x", "y"]),
        ("som --grid 2X2 --randomize-seed --schedule genecluster --axis arrays", "partitions.tsv", ["array"]),
        ("kmeans -k 3 --metric euclidean", "in_K_G3.kgg", ["ID", "GROUP"]),
        ("kmeans -k auto --max-k 3", "gap.tsv", ["k", "gap"]),
        ("kmeans --centroids 1,2,3,4,5,6 -1,0,0,0,0,0", "in_K_G2.kgg", ["ID", "GROUP"]),
        ("correlate --gene g3 --threshold -0.5 --limit 2", "correlated.tsv", ["gene", "r", "shared"]),
        ("pca --components 2", "components.tsv", ["array", "PC1", "PC2"]),
    ],
)
def test_each_command_writes_its_table(tmp_path, monkeypatch, line, name, columns):
    monkeypatch.chdir(tmp_path)
    write(dataset_of(random_values(40, 6, 0.03)), "in.tsv")
    command, *options = line.split()
    main([command, "in.tsv", "-o", "out", *options])
    written = table(Path("out", name))
    assert written.columns[: len(columns)] == columns and len(written) > 1


def test_the_files_of_many_partitions_are_named_once(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write(dataset_of(random_values(40, 6)), "in.tsv")
    main(["kmeans", "in.tsv", "-o", "out", "-k", "4"])
    assert "in_K_G4.kgg, in_partition*.cdt, in_partition*.gtr, partitions.tsv" in capsys.readouterr().out
