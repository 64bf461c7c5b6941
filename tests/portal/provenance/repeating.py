"""Doing what a result's page says, as its reader would."""

import contextlib
import html
import re
import subprocess
from pathlib import Path

from django.urls import reverse

from concolor.main import main
from tests.archives import untar


def page_of(client, job):
    answer = client.get(reverse("provenance:result", args=[job.id]))
    assert answer.status_code == 200
    return answer.text


def provenance(client, job):
    return client.get(f"/api/jobs/{job.id}/provenance").json()


def run_as_shown(page, id):
    """A real shell takes the command apart."""
    command = html.unescape(re.search(rf'(?s)<pre id="{id}">(.*?)</pre>', page)[1])
    echo = "concolor() { printf '%s\\0' \"$@\"; }\n"
    words = subprocess.run(["sh", "-c", echo + command], capture_output=True, check=True).stdout
    main(words.decode().split("\0")[:-1])


def result_files(folder):
    files = {path.name: path.read_bytes() for path in Path(folder).iterdir() if path.is_file()}
    del files["run.json"]
    assert files
    return files


def unpack_inputs(client, job, folder):
    packed = client.get(provenance(client, job)["bundle"]).getvalue()
    (unpacked,) = untar(packed, folder / str(job.id)).iterdir()
    return unpacked


def check_repeats(client, job, folder):
    page = page_of(client, job)
    with contextlib.chdir(unpack_inputs(client, job, folder)):
        for id, written in (("replay", "replayed"), ("command", "repeated")):
            run_as_shown(page, id)
            assert result_files(written) == result_files(job.folder)
