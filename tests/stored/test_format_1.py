"""Data stored by the first release opens in this one. The archive is never to be made again."""

import hashlib
import json
import lzma
import sqlite3
from contextlib import closing
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from concolor.main import main
from tests.archives import untar
from tests.server import STACKS, concolor, environment, serving


@pytest.fixture
def stored(tmp_path):
    untar(lzma.decompress(Path(__file__).with_name("format-1.tar.xz").read_bytes()), tmp_path)
    with environment(tmp_path / "data") as variables:
        yield variables


def fetch(portal, path):
    request = Request(portal.url + path, headers={"Authorization": "Bearer not-a-secret"})
    with build_opener(ProxyHandler({})).open(request, timeout=180) as response:
        assert response.url == portal.url + path
        return response.read()


def listed(portal, kind):
    return json.loads(fetch(portal, f"/api/{kind}"))["items"]


def check_everything(portal, answers):
    portal.token = "not-a-secret"
    recipe = next(at for at in answers if at.endswith("recipe.json"))
    del answers[recipe]  # PostgreSQL keeps a JSON object's keys in an order of its own
    assert json.loads(fetch(portal, recipe)) == [{"step": "top", "n": 20}]
    assert {at: hashlib.sha256(fetch(portal, at)).hexdigest() for at in answers} == answers
    counts = {"datasets": 3, "jobs": 11, "gene-lists": 2, "references": 2, "arrays": 1, "recipes": 1}
    things = {kind: listed(portal, kind) for kind in counts}
    assert {kind: len(found) for kind, found in things.items()} == counts
    # One of them was running when the folder was stored.
    assert {portal.ended(f"/api/jobs/{job['id']}")["state"] for job in things["jobs"]} == {"done"}
    for kind in counts.keys() - {"recipes"}:
        for thing in things[kind]:
            assert thing["name"] in fetch(portal, thing["page"]).decode()
    assert b"yeast" in fetch(portal, "/")

    yeast = next(dataset["id"] for dataset in things["datasets"] if dataset["name"] == "yeast")
    groups = {"by": "strain", "baseline": "wild", "experiment": "Δsnf2"}
    runs = [
        {"method": "compare", "dataset": yeast, "params": groups, "recipe": things["recipes"][0]["recipe"]},
        {"method": "enrich", "inputs": {"gene_list": things["gene-lists"][0]["id"]}},
    ]
    for run in runs:
        ended = portal.ended(f"/api/jobs/{portal.call('/api/jobs', run)[1]['id']}")
        assert ended["state"] == "done", ended
    retrieved = portal.call(f"/api/arrays/{things['arrays'][0]['id']}/datasets", {"name": "Again"})[1]
    assert portal.ended(f"/api/datasets/{retrieved['id']}")["arrays"] == 3


def check_replays(portal, folder):
    """The files that are offered today pass for those that the old records name."""
    replayed = []
    for job in listed(portal, "jobs"):
        told = json.loads(fetch(portal, f"/api/jobs/{job['id']}/provenance"))
        assert "Concolor" in told["methods"]
        if job["method"] in ("cluster", "motifs") and told["bundle"]:
            inputs = untar(fetch(portal, told["bundle"]), folder / job["id"])
            main(["replay", str(next(inputs.glob("*/run.json"))), str(inputs), "-o", str(inputs / "out")])
            replayed.append(job["method"])
    assert {*replayed} == {"cluster", "motifs"}


@pytest.mark.parametrize("stack", STACKS)
def test_it_opens_where_it_lies_or_through_a_backup_in_postgresql(stored, tmp_path, stack):
    with environment(tmp_path / "new", stack) as new:
        if stack == "postgres":
            assert concolor(stored, "backup", tmp_path / "backup").stderr == ""
            assert concolor(new, "restore", tmp_path / "backup").stderr == ""
        with serving(new if stack == "postgres" else stored) as portal:
            check_everything(portal, json.loads((tmp_path / "answers.json").read_bytes()))
            check_replays(portal, tmp_path)


def test_a_folder_from_a_newer_release_is_refused_and_left_alone(stored, tmp_path):
    with closing(sqlite3.connect(tmp_path / "data/concolor.sqlite3", isolation_level=None)) as database:
        database.execute("INSERT INTO django_migrations VALUES (999, 'jobs', '0999_later', '2040-01-01')")
        before = list(database.iterdump())
        refused = concolor(stored, "serve", "--port", "0")
        assert list(database.iterdump()) == before
    assert refused.returncode == 1
    assert refused.stderr.startswith("concolor: This data has been opened by a newer Concolor")
