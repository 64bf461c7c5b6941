import hashlib
import json
import os
import tarfile
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from concolor.main import main
from tests.portal.fixtures import table
from tests.server import PASSWORD, PATIENCE, concolor, environment, serving, wait_for


def checksums(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder): hashlib.sha256(path.read_bytes()).hexdigest() for path in files}


def rows_in(backup):
    with tarfile.open(backup) as tar:
        return {
            Path(entry.name).stem: sorted(
                map(json.loads, tar.extractfile(entry)), key=lambda row: json.dumps(row, sort_keys=True)
            )
            for entry in tar
            if entry.name.startswith("database/")
        }


def delete(portal, path):
    request = Request(portal.url + path, headers={"Authorization": f"Bearer {portal.token}"}, method="DELETE")
    build_opener(ProxyHandler({})).open(request, timeout=PATIENCE).close()


@contextmanager
def under_load(portal):
    """Uploads, clusters and deletes for good, without pause. Yields the checksums of all that was made."""
    data, made, stop = Path(portal.variables["CONCOLOR_DATA_DIR"]), {}, threading.Event()

    def work(genes):
        earlier = []
        while not stop.is_set():
            dataset = portal.upload("yeast.txt", table(genes := genes + 2))[1]["id"]
            job = portal.call("/api/jobs", {"method": "cluster", "dataset": dataset})[1]["id"]
            assert portal.ended(f"/api/jobs/{job}")["state"] == "done"
            made.update({home: checksums(data / home) for home in (f"uploads/{dataset}", f"jobs/{job}")})
            for path in earlier:
                delete(portal, path)
            earlier = [f"/api/jobs/{job}", f"/api/trash/jobs/{job}"]
            earlier += [f"/api/datasets/{dataset}", f"/api/trash/datasets/{dataset}"]

    with ThreadPoolExecutor() as pool:
        users = [pool.submit(work, genes) for genes in (30, 31)]
        try:
            wait_for(lambda: len(made) >= 8 or any(user.done() for user in users))
            yield made
        finally:
            stop.set()
    for user in users:
        user.result()


@pytest.mark.parametrize(
    ("source", "targets"),
    [
        ("sqlite", ["sqlite"]),
        pytest.param("postgres", ["postgres", "sqlite"], marks=pytest.mark.server_stack),
    ],
)
def test_a_backup_taken_under_load_restores_to_the_same_checksums(tmp_path, source, targets):
    backup = tmp_path / "backup.tar.gz"
    with environment(tmp_path / "live", source) as variables, serving(variables) as portal:
        portal.add_user("ada")
        with under_load(portal) as made:
            assert concolor(variables, "backup", backup).stderr == ""
        assert "Concolor is running" in concolor(variables, "restore", backup).stderr
    assert backup.stat().st_mode & 0o777 == 0o600
    assert "exists already" in concolor(variables, "backup", backup).stderr

    rows = rows_in(backup)
    done = [job for job in rows["jobs_job"] if job["state"] == "done"]
    results = [f"jobs/{job['id']}" for job in done if job["kind"] == "method"]
    assert results
    for job in rows["jobs_job"]:
        if job["state"] == "running":
            job |= {"state": "queued", "stage": "", "share": None}
    for target in targets:
        folder = tmp_path / target
        with environment(folder, target) as restored:
            assert concolor(restored, "restore", backup).stderr == ""
            assert concolor(restored, "backup", backup, "--overwrite").stderr == ""
        again = rows_in(backup)
        assert again.keys() == rows.keys()
        assert all(len(again[name]) == len(rows[name]) for name in rows)
        assert [row for name in rows for row in rows[name] if row not in again[name]] == []
        assert {home: checksums(folder / home) for home in results} == {home: made[home] for home in results}
        assert {path.name for path in folder.glob("jobs/*")} == {job["id"] for job in done}
        for home in (f"uploads/{dataset['id']}" for dataset in rows["datasets_dataset"]):
            assert checksums(folder / home)[Path("0/yeast.txt")] == made[home][Path("0/yeast.txt")]


def test_a_mistyped_folder_is_not_made_and_an_empty_file_is_filled(tmp_path):
    backup = tmp_path / "backup"
    backup.touch()
    with environment(tmp_path / "data") as variables:
        assert "no portal to back up" in concolor(variables, "backup", backup).stderr
        assert not (tmp_path / "data").exists()
        concolor(variables, "user", "add", "ada", "--password-stdin", stdin=PASSWORD)
        assert concolor(variables, "backup", backup).stderr == ""
    assert [user["username"] for user in rows_in(backup)["accounts_user"]] == ["ada"]


def test_root_is_refused_another_users_folder_before_it_leaves_anything_there(tmp_path, monkeypatch):
    (backup := tmp_path / "backup").touch()
    (folder := tmp_path / "theirs").mkdir()
    os.chown(folder, os.geteuid() or 1000, -1)
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    with pytest.raises(SystemExit, match="Run this as the owner"):
        main(["restore", str(backup), "--data-dir", str(folder)])
    assert not any(folder.iterdir())
