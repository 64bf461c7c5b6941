"""The administrator's commands, against a mirror on this machine that holds made-up files."""

import gzip
import io
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from analysis.annotation.sources import ORGANISMS, sources_of
from concolor import server
from concolor.main import main
from portal.references.models import Reference
from tests.analysis.annotation.test_reading import OBO, gaf


def zipped(name, text):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr(name, text)
    return packed.getvalue()


FILES = {
    ".gaf.gz": gzip.compress(gaf(("a", "", 3)).encode()),
    ".obo": OBO.encode(),
    ".gene_info.gz": gzip.compress(
        b"#tax_id\tGeneID\tSymbol\tLocusTag\tSynonyms\tdbXrefs\tchromosome\tmap_location\tdescription\n"
        b"9\t1\tsyma\t-\tx|y\tMIM:7|Ensembl:ENSG01\t19\t19q13.43\tthe first\n"
    ),
    "xref_pfam": gzip.compress(
        b"Entry\tGene Names (primary)\tGene Names (ordered locus)\tPfam\n"
        b"P1\tsyma\t\tPF00001;PF00002;\nP2\t\tYb\tPF00001;\n"
    ),
    ".gmt.zip": zipped("ReactomePathways.gmt", "Glycolysis\tR-HSA-70171\tsyma\n"),
    "_jaspar.txt": b">MA1.1\tone\nA [ 1 ]\nC [ 2 ]\nG [ 3 ]\nT [ 4 ]\n",
    ".fna.gz": gzip.compress(b">NC_1.1 chromosome 1\nACGTACGTAC\n"),
    ".gff.gz": gzip.compress(
        b"##gff-version 3\nNC_1.1\tRefSeq\tgene\t6\t8\t.\t+\t.\tID=gene-syma;Dbxref=GeneID:1;gene=syma\n"
    ),
}


@pytest.fixture
def mirror():
    """Its address, and the files that it serves, by a part of their addresses."""
    files = dict(FILES)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            content = next((content for sign, content in files.items() if sign in self.path), None)
            self.send_response(404 if content is None else 200)
            self.end_headers()
            self.wfile.write(content or b"")

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as local:
        threading.Thread(target=local.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{local.server_port}", files
        local.shutdown()


@pytest.fixture(autouse=True)
def in_the_test_database(db, monkeypatch):
    monkeypatch.setattr(server, "set_up", lambda folder: None)
    monkeypatch.setattr(server, "migrate", lambda: None)
    monkeypatch.setenv("no_proxy", "127.0.0.1")


def test_every_address_is_one_that_a_mirror_replaces():
    addresses = [
        at for name in ORGANISMS for source in sources_of(name).values() for at in source.files.values()
    ]
    assert all(address.startswith("https://") for address in addresses)


@pytest.mark.parametrize("organism", ORGANISMS)
def test_one_command_adds_all_of_an_organisms_references(organism, mirror):
    main(["reference", "fetch", organism, "--mirror", mirror[0]])
    added = {
        each.name.partition(" ")[2]: each.load()
        for each in Reference.objects.filter(owner=None, organism=organism)
    }
    assert len(added) == (6 if organism == "human" else 5)
    assert added["Gene Ontology"].annotations.names == ["root", "child", "part"]
    assert added["NCBI genes"].id_map.translate(["ENSG01.2"])["Symbol"] == ["syma"]
    assert added["NCBI genes"].annotations.ids == ["19q", "19q13", "19q13.43"]
    assert added["Pfam domains"].annotations.genes.find(["syma", "Yb"]).tolist() == [0, 1]
    assert added["upstream sequences"].sequences.genes.find(["1", "syma"]).tolist() == [0, 0]


def test_a_new_release_replaces_the_old_and_a_failed_one_does_not(mirror, capsys):
    address, files = mirror
    command = ["reference", "fetch", "yeast", "--mirror", address, "--only", "go", "motifs"]
    main(command)
    before = dict(Reference.objects.values_list("name", "id"))
    del files[".obo"]
    with pytest.raises(SystemExit, match=r"--only go\."):
        main(command)
    assert "go-basic.obo could not be downloaded: HTTP Error 404" in capsys.readouterr().err
    after = {each.name: each.id == before[each.name] for each in Reference.objects.all()}
    assert (after, Reference.objects.count()) == (
        {"Yeast Gene Ontology": True, "Yeast JASPAR motifs": False},
        2,
    )


def test_files_are_added_listed_and_removed(tmp_path, capsys):
    (tmp_path / "sets.gmt").write_text("one\tna\ta\tb\n")
    (tmp_path / "bad.txt").write_text("no\nreference\n")
    main(["reference", "add", str(tmp_path / "sets.gmt"), "--name", "Lab sets"])
    with pytest.raises(SystemExit, match=r"bad\.txt, line 1"):
        main(["reference", "add", str(tmp_path / "bad.txt")])
    capsys.readouterr()
    main(["reference", "list"])
    id, name, _ = capsys.readouterr().out.split("\t")
    assert name == "Lab sets"
    main(["reference", "remove", id])
    assert not Reference.objects.exists()
