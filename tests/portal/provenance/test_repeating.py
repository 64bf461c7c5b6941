import hashlib
import json
import shutil

import pytest
from django.core.files.base import ContentFile

from analysis.methods import METHODS
from analysis.selection import Recipe
from concolor.main import main
from portal.datasets.combining import start_combining
from portal.datasets.models import Dataset
from portal.datasets.revisions import read_again
from portal.datasets.sheets import add_array_column, editing
from portal.datasets.uploads import add_dataset
from portal.genelists.lists import save_list
from portal.recipes.work import start_keeping
from portal.references.indexing import upload_reference
from portal.results.work import start_method
from tests.portal.comparisons.studies import analysed, study
from tests.portal.fixtures import make_dataset, make_result, run_jobs, table
from tests.portal.provenance.repeating import check_repeats, provenance, result_files, unpack_inputs
from tests.portal.references.making import EARLY, GMT, SYMBOLS, fasta, make_reference, run_on_list
from tests.portal.spots.arrays import make_set, retrieved_dataset, scanned_files

HOSTILE = "-a'b\" $(touch pwned);`x` <i>&é|*, n=1"
ON_MATRICES = {
    "cluster": ({"bootstrap": 3, "randomize_seed": True}, ["top:n=40", "center:genes=mean,arrays=median"]),
    "som": ({"grid": "2x2", "steps": 500, "randomize_seed": True}, ["present:percent=90"]),
    "kmeans": ({"k": 2, "centroids": ["-1," * 15 + "0", "1," * 15 + "0"], "metric": "euclidean"}, []),
    "correlate": ({"gene": "SYM3", "all_genes": False, "threshold": -0.5}, []),
    "pca": ({"components": 3}, ["impute"]),
    "compare": ({"by": "treatment", "baseline": "untreated", "batch": ["site"]}, ["top:n=9", "quantile"]),
    "timecourse": ({"by": "treatment", "time": "time"}, ["center"]),
    "network": ({"time": "time"}, ["top:n=12", "center:genes=median", "center:genes=mean"]),
}  # fmt: skip


def finished(job):
    run_jobs()
    job.refresh_from_db()
    assert job.is_done, job.error
    return job


def read(dataset):
    run_jobs()
    return Dataset.objects.get(pk=dataset.pk)


def selection_of(dataset, *steps):
    return read(start_keeping(dataset.owner, dataset, Recipe.from_json(steps), "Kept"))


@pytest.mark.parametrize("method", [name for name, method in METHODS.items() if method.takes_matrix])
def test_both_commands_repeat_every_method_on_a_matrix(method, owner, as_owner, tmp_path):
    params, recipe = ON_MATRICES[method]
    check_repeats(as_owner, analysed(study(owner), method, recipe, **params), tmp_path)


def test_both_commands_repeat_the_methods_on_a_list_with_its_background(result, owner, as_owner, tmp_path):
    files = [ContentFile(GMT.encode(), "run.json"), ContentFile(SYMBOLS.encode(), "names.tsv")]
    together = upload_reference(owner, files)
    make_reference(owner, fasta(), "upstream.fa")
    enriched = run_on_list(owner, "enrich", source=result, annotations=together.id)
    assert "background.txt" in provenance(as_owner, enriched)["replay"]
    check_repeats(as_owner, enriched, tmp_path)
    check_repeats(
        as_owner, run_on_list(owner, "motifs", source=result, params={"word": "tgacgtca"}), tmp_path
    )


def test_a_dataset_as_background_and_id_map_is_given_as_it_was_then(owner, as_owner, tmp_path):
    rows = "".join(f"p{i % 29}\tg{i}\t{i}.5\t-1.5\n" for i in range(30))
    probes = make_dataset(owner, f"probe\tSymbol\ta\tb\n{rows}".encode())
    make_reference(owner)
    job = run_on_list(owner, "enrich", [f"p{i}" for i in range(1, 9)], background=probes.id, id_map=probes.id)
    read_again(probes, {"id_column": "Symbol"})
    run_jobs()
    check_repeats(as_owner, job, tmp_path)


def test_the_upload_and_the_record_are_enough_even_after_a_correction(owner, tmp_path, capsys):
    dataset = make_dataset(owner)
    read_again(dataset, {"ignored_columns": ["a1"], "scale": "log-intensity"})
    Dataset.objects.update(name="Another name")
    job = make_result(read(dataset), ["top:n=20"])
    (tmp_path / "renamed").write_bytes(table())
    main(["replay", str(job.folder / "run.json"), str(tmp_path / "renamed"), "-o", str(tmp_path / "out")])
    assert "outputs match the record" in capsys.readouterr().out
    assert result_files(tmp_path / "out") == result_files(job.folder)


def test_hostile_names_stay_text_in_the_commands(owner, as_owner, tmp_path):
    dataset = make_dataset(owner, table().replace(b"g3\t", b"# g, 3\t"), f"{HOSTILE}.txt")
    add_array_column(dataset, HOSTILE, dict(enumerate([HOSTILE, "-1", "=2+2"] * 2)))
    with editing(dataset, "genes") as draft:
        draft.remove("NAME")
    genes = save_list(owner, "../" + HOSTILE, ["gene", "# g, 3", *EARLY], "")
    recipe, inputs = (
        [{"step": "arrays", "by": HOSTILE, "names": [HOSTILE, "-1"]}],
        {"gene_list": str(genes.id)},
    )
    groups = {"by": HOSTILE, "baseline": HOSTILE, "experiment": "-1"}
    for method, params in (("cluster", {}), ("compare", groups)):
        check_repeats(
            as_owner, finished(start_method(owner, dataset, method, params, recipe, inputs)), tmp_path
        )
    assert not [*tmp_path.rglob("pwned")]


def test_samples_that_are_named_by_their_folders_keep_their_names(owner, as_owner, tmp_path):
    counts = ("".join(f"g{i}\t{(i + 2) ** k % 97}\n" for i in range(40)) for k in (1, 2, 3))
    dataset = read(add_dataset(owner, [ContentFile(text.encode(), "counts.txt") for text in counts]))
    check_repeats(as_owner, make_result(dataset), tmp_path)


def test_derived_datasets_are_given_out_exactly(dataset, owner, as_owner, tmp_path):
    kept = selection_of(dataset, "standardize", "top:n=25")
    joined = read(start_combining(owner, [kept, make_dataset(owner, table(20, 4), "more.txt")], "all"))
    read_again(joined, {"scale": "log-intensity"})
    add_array_column(read(joined), "Group", {0: "control"})
    spotted = retrieved_dataset(make_set(owner, *scanned_files(tmp_path)))
    for derived in (kept, read(joined), spotted):
        check_repeats(as_owner, make_result(derived), tmp_path)


def test_a_replay_from_the_upload_behind_a_derived_dataset_says_what_to_fetch(dataset, tmp_path, capsys):
    record = make_result(selection_of(dataset, "center")).folder / "run.json"
    with pytest.raises(SystemExit) as refusal:
        main(["replay", str(record), str(dataset.paths[0]), "-o", str(tmp_path / "out")])
    message = str(refusal.value) + capsys.readouterr().err
    assert "“dataset.tar”" in message and "Methods page" in message
    assert "Changed" not in message


def test_each_offered_file_has_the_recorded_checksum(dataset, as_owner):
    kept = selection_of(dataset, "center")
    add_array_column(kept, "Group", {0: "control"})
    offered = provenance(as_owner, make_result(kept))["inputs"]
    assert [file["name"] for file in offered] == ["dataset.tar", "sample-sheet.json"]
    for file in offered:
        assert hashlib.sha256(as_owner.get(file["url"]).getvalue()).hexdigest() == file["sha256"]


def test_a_record_of_the_first_form_replays_from_what_its_page_offers(dataset, as_owner, tmp_path, capsys):
    kept = selection_of(dataset, "center")
    add_array_column(kept, "Group", {0: "control"})
    job = make_result(kept)
    record = json.loads((job.folder / "run.json").read_text())
    held = {
        "Kept": (job.revision.reading.folder / "matrix/values.npy").read_bytes(),
        "sample sheet": json.dumps(job.revision.sheets["arrays"]).encode(),
    }
    files = [{"name": name, "sha256": hashlib.sha256(content).hexdigest()} for name, content in held.items()]
    first = {
        key: record[key] for key in ("format", "version", "method", "recipe", "params", "notes", "files")
    }
    (job.folder / "run.json").write_text(json.dumps(first | {"inputs": {"matrix": {"files": files}}}))
    assert "clustered hierarchically" in provenance(as_owner, job)["methods"]
    check_repeats(as_owner, job, tmp_path)
    assert "nothing could be compared" in capsys.readouterr().out
    inputs = unpack_inputs(as_owner, job, tmp_path / "again")
    stored = shutil.copytree(job.folder, tmp_path / "stored")
    main(["replay", str(stored / "run.json"), str(inputs), "-o", str(tmp_path / "out")])
    assert "outputs match the record" in capsys.readouterr().out
