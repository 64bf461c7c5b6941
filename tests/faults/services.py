"""The servers of a fault run. All are its own, so it may crash them."""

import os
import random
import shutil
import socket
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

from tests.server import COMMAND, PATIENCE, wait_for

# Below the ports that the system hands out, so that nobody is given one while its server is down.
_PORTS = iter(random.sample(range(20_000, 32_000), 1000))


def is_free(port):
    with suppress(OSError), socket.create_server(("127.0.0.1", port)):
        return True


def free_port():
    return next(filter(is_free, _PORTS))


class Service:
    def __init__(self, command, log, variables=None):
        self._command, self._log, self._variables = command, log, variables
        self.start()

    def start(self):
        with self._log.open("a") as log:
            self.process = subprocess.Popen(self._command, env=self._variables, stdout=log, stderr=log)

    def crash(self):
        self.process.kill()
        self.process.wait()

    def stop(self):
        self.process.terminate()
        self.process.wait(PATIENCE)


class Portal(Service):
    def __init__(self, log, variables):
        self.port = free_port()
        super().__init__([*COMMAND, "serve", "--port", str(self.port)], log, variables)

    def crash(self):
        """Its children stop by themselves, and the port is free once they have."""
        super().crash()
        wait_for(lambda: is_free(self.port))


class Redis(Service):
    def __init__(self, folder):
        port = free_port()
        self.url = f"redis://127.0.0.1:{port}/0"
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", "", "--dir", folder]
        super().__init__(command, folder / "redis.log")


class Postgres:
    def __init__(self):
        self._user = "postgres" if os.getuid() == 0 else None  # it refuses to run as root
        self._folder, self._port = Path(tempfile.mkdtemp(prefix="concolor-faults-")), free_port()
        self.url = f"postgres://concolor@127.0.0.1:{self._port}/postgres"
        if self._user:
            shutil.chown(self._folder, self._user)
        self._run(
            "initdb", "--username=concolor", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync"
        )
        self.start()

    def start(self):
        options = f"-h 127.0.0.1 -p {self._port} -k {self._folder} -c fsync=off"  # the machine stays up
        self._run("pg_ctl", "start", "--log", "log", "-o", options)

    def crash(self):
        self._run("pg_ctl", "stop", "--mode", "immediate")

    def stop(self):
        with suppress(subprocess.CalledProcessError):
            self.crash()
        shutil.rmtree(self._folder)

    def _run(self, program, *arguments):
        found = shutil.which(program) or max(Path("/usr/lib/postgresql").glob(f"*/bin/{program}"))
        command = [found, "--pgdata", "data", *arguments]
        subprocess.run(command, cwd=self._folder, user=self._user, check=True, stdout=subprocess.DEVNULL)
