"""A real `concolor serve`, and a script's way of talking to it."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
import uuid
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, Request, build_opener

import psutil
import psycopg
import pytest

COMMAND = [sys.executable, "-m", "concolor"]
PASSWORD = "tawny cat of one colour"
PATIENCE = 180  # seconds; only a failing test waits so long, or a first start, which compiles the kernels
STACKS = ["sqlite", pytest.param("postgres", marks=pytest.mark.server_stack)]


def chromium_path():
    """The Chromium on PATH; None leaves Playwright to use its own."""
    names = ("chromium", "chromium-browser", "google-chrome", "chrome")
    return next(filter(None, map(shutil.which, names)), None)


def wait_for(condition, seconds=PATIENCE):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.03)
    return found


def running(module, ancestor):
    """The descendants of a process that were started as `python -m module`, the nearest first."""
    found = []
    for process in psutil.Process(ancestor.pid).children(recursive=True):
        with suppress(psutil.Error):
            found += [process] * (module in process.cmdline())
    return found


@contextmanager
def environment(folder, stack="sqlite"):
    """The variables of an empty installation."""
    variables = {
        name: value for name, value in os.environ.items() if name not in ("DATABASE_URL", "REDIS_URL")
    }
    variables["CONCOLOR_DATA_DIR"] = str(folder)
    if stack == "sqlite":
        yield variables
        return
    url, name = os.environ["DATABASE_URL"], f"concolor_{uuid.uuid4().hex}"
    own = url.replace(f"{urlsplit(url).netloc}{urlsplit(url).path}", f"{urlsplit(url).netloc}/{name}", 1)
    with psycopg.connect(url, autocommit=True) as database:
        database.execute(f"CREATE DATABASE {name}")
        try:
            yield variables | {"DATABASE_URL": own, "REDIS_URL": os.environ["REDIS_URL"]}
        finally:
            database.execute(f"DROP DATABASE {name} WITH (FORCE)")


def concolor(variables, *arguments, stdin=""):
    return subprocess.run([*COMMAND, *arguments], env=variables, input=stdin, capture_output=True, text=True)


@dataclass
class Portal:
    url: str
    process: subprocess.Popen
    variables: dict
    token: str = ""

    def add_user(self, name):
        made = concolor(self.variables, "user", "add", name, "--password-stdin", stdin=PASSWORD)
        assert made.returncode == 0, made.stderr
        self.token = made.stdout.splitlines()[-1]

    def call(self, path, body=None, headers=()):
        """The status and the JSON answer. A dict is sent as JSON."""
        headers = {
            "Authorization": f"Bearer {self.token}",
            "Content-Type": "application/json",
            **dict(headers),
        }
        data = json.dumps(body).encode() if isinstance(body, dict) else body
        try:
            response = build_opener(ProxyHandler({})).open(
                Request(self.url + path, data, headers), timeout=PATIENCE
            )
        except HTTPError as refusal:
            response = refusal
        with response:
            return response.status, json.load(response)

    def upload(self, name, content):
        head = f'--cut\r\nContent-Disposition: form-data; name="file"; filename="{name}"\r\n\r\n'
        body = head.encode() + content + b"\r\n--cut--\r\n"
        return self.call("/api/datasets", body, {"Content-Type": "multipart/form-data; boundary=cut"})

    def ended(self, path):
        wait_for(lambda: self.call(path)[1]["state"] not in ("queued", "running"))
        return self.call(path)[1]


@contextmanager
def serving(variables, *options):
    command = [*COMMAND, "serve", "--port", "0", *options]
    with subprocess.Popen(command, env=variables, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield Portal(re.search(r"http://[\d.:]+", process.stdout.readline())[0], process, variables)
        finally:
            process.terminate()
