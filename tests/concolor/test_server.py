import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from concolor.main import main
from tests.portal.fixtures import table
from tests.server import PASSWORD, PATIENCE, STACKS, concolor, environment, running, serving, wait_for


@pytest.fixture
def variables(tmp_path):
    with environment(tmp_path / "data") as made:
        yield made


def refusal(finished):
    assert finished.returncode
    assert len(finished.stderr.splitlines()) == 1, finished.stderr
    return finished.stderr


def family(portal):
    return psutil.Process(portal.process.pid).children(recursive=True)


def all_gone(processes):
    def alive(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return not any(map(alive, processes))


@pytest.mark.parametrize("stack", STACKS)
def test_a_portal_refuses_big_uploads_outlives_its_worker_and_stops_cleanly(tmp_path, stack):
    with (
        environment(tmp_path, stack) as variables,
        serving(variables | {"CONCOLOR_MAX_UPLOAD_BYTES": "1000000"}) as portal,
    ):
        portal.add_user("ada")
        assert portal.call("/healthz")[0] == 200
        # The body is never sent: the answer must come without it.
        status, answer = portal.call("/api/datasets", b"x", {"Content-Length": str(10**10)})
        assert (status, answer["detail"][:29]) == (413, "An upload can be at most 1 MB")

        worker = wait_for(lambda: running("workers", portal.process))[0]
        orphans = wait_for(lambda: running("workers.child", worker))
        worker.kill()
        dataset = portal.upload("yeast.txt", table())[1]
        job = portal.call("/api/jobs", {"method": "cluster", "dataset": dataset["id"]})[1]
        assert portal.ended(f"/api/jobs/{job['id']}")["state"] == "done"
        wait_for(lambda: all_gone(orphans))

        children, processes = psutil.Process(portal.process.pid).children(), family(portal)
        portal.process.send_signal(signal.SIGINT)
        assert portal.process.wait(PATIENCE) == 0
        assert all_gone(children)
        wait_for(lambda: all_gone(processes))  # those of a child that had to be killed follow it


def test_nothing_outlives_a_portal_that_is_killed(variables):
    with serving(variables) as portal:
        processes = wait_for(lambda: len(family(portal)) >= 4 and family(portal))
        portal.process.kill()
        assert wait_for(lambda: all_gone(processes))


def test_a_taken_port_is_refused(variables):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is in use" in refusal(concolor(variables, "serve", "--port", str(port)))


def test_a_data_folder_that_cannot_be_made_is_refused(variables):
    assert "Cannot keep data in" in refusal(concolor(variables, "worker", "--data-dir", f"{os.devnull}/data"))


def test_an_account_needs_a_free_name_and_a_good_password(variables):
    def add(name, password):
        return concolor(variables, "user", "add", name, "--password-stdin", "--admin", stdin=password + "\n")

    assert add("ada", PASSWORD).returncode == 0
    assert Path(variables["CONCOLOR_DATA_DIR"], "concolor.sqlite3").stat().st_mode & 0o077 == 0
    assert "already an account" in refusal(add("Ada", PASSWORD))
    assert "too short" in refusal(add("bob", "x9!"))
    assert "/accounts/link/#" in concolor(variables, "user", "reset", "ADA").stdout.splitlines()[-1]
    script = f"u = User.objects.get(); print(u.is_staff, u.check_password({PASSWORD!r}))"
    assert concolor(variables, "manage", "shell", "-v", "0", "-c", script).stdout == "True True\n"


def test_a_typed_password_is_asked_for_twice(tmp_path, monkeypatch):
    typed = iter([PASSWORD, PASSWORD + "s"])
    monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
    monkeypatch.setattr("concolor.server.getpass", lambda *prompt: next(typed))
    with pytest.raises(SystemExit, match="passwords differ"):
        main(["user", "add", "ada", "--data-dir", str(tmp_path)])
    assert not any(tmp_path.iterdir())


@pytest.mark.server_stack
def test_making_an_account_ties_the_database_to_no_folder(tmp_path):
    with environment(tmp_path / "elsewhere", "postgres") as variables:
        assert concolor(variables, "user", "add", "ada", "--password-stdin", stdin=PASSWORD).stderr == ""
    assert not (tmp_path / "elsewhere/installation.json").exists()


def test_declaring_the_commands_loads_neither_django_nor_numpy():
    script = "import sys, concolor.server; print({'django', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
