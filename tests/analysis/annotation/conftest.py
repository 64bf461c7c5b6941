import csv

import pytest

from analysis.annotation.reading import read_reference


@pytest.fixture
def reference(tmp_path):
    """Reads a reference from texts: `reference(text)`, or `reference(genes_gff=..., genome_fa=...)`."""

    def read(text=None, **named):
        paths = []
        for name, content in (named or {"given_txt": text}).items():
            paths.append(tmp_path / name.replace("_", "."))
            paths[-1].write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_reference(paths)

    return read


@pytest.fixture(scope="session")
def yeast_go(real_data):
    return read_reference(
        [real_data / "annotation" / name for name in ("sgd_converted.gaf.gz", "go-basic.obo.gz")]
    ).annotations


@pytest.fixture(scope="session")
def yeast_upstream(real_data):
    return read_reference([real_data / "sequences/upstream500.fa.gz"]).sequences


@pytest.fixture(scope="session")
def stress_genes(real_data):
    with (real_data / "truth/gasch_esr_genes.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    return {way: [row["ORF"] for row in rows if row["Direction"] == way] for way in ("induced", "repressed")}
