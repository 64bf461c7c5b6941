"""The commands that run and look after a portal. Django is imported only once one of them is run."""

import argparse
import errno
import fcntl
import os
import socket
import sys
from getpass import getpass
from pathlib import Path
from typing import Any

import analysis
from analysis.errors import InputError
from portal import installation


def add_commands(commands: Any) -> None:
    data = argparse.ArgumentParser(add_help=False)
    data.add_argument("--data-dir", metavar="DIR", help="where everything is kept (or CONCOLOR_DATA_DIR)")

    serve = commands.add_parser("serve", parents=[data], help="Run the portal: web server and worker.")
    serve.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: 127.0.0.1)")
    serve.add_argument("--port", type=int, default=8000, help="0 takes any free port (default: 8000)")
    serve.add_argument("--no-worker", action="store_true", help="leave the jobs to `concolor worker`")
    serve.set_defaults(run=_serve)

    commands.add_parser("worker", parents=[data], help="Run a further worker.").set_defaults(run=_work)

    # No option of its own, so that even --help goes through to Django.
    django = commands.add_parser(
        "manage", help="Run one of Django's commands.", add_help=False, prefix_chars="\0"
    )
    django.add_argument("arguments", nargs=argparse.REMAINDER)
    django.set_defaults(run=lambda given: manage(given.arguments))

    user = commands.add_parser("user", help="Look after accounts.").add_subparsers(
        required=True, dest="action"
    )
    add = user.add_parser("add", parents=[data], help="Make an account, and print an API token for it.")
    add.add_argument("name")
    add.add_argument("--password-stdin", action="store_true", help="read the password instead of asking")
    add.add_argument("--admin", action="store_true", help="an administrator can invite others")
    add.set_defaults(run=_add_user)


def manage(arguments: list[str]) -> None:
    from django.core.management import execute_from_command_line

    set_up(None)
    execute_from_command_line(["concolor manage", *arguments])


def _serve(given: argparse.Namespace) -> None:
    from concolor.supervisor import supervise

    with _listen(given.host, given.port) as listener:
        os.environ["CONCOLOR_HOST"] = given.host
        set_up(given.data_dir)
        migrate()
        _announce(given.host, listener.getsockname()[1])
        supervise({"concolor.web": (listener.fileno(),), **({} if given.no_worker else {"workers": ()})})


def _work(given: argparse.Namespace) -> None:
    from concolor.supervisor import supervise

    set_up(given.data_dir)
    migrate()
    print(f"A worker is running on {installation.data_folder()}. Ctrl-C stops it.", flush=True)
    supervise({"workers": ()})


def _add_user(given: argparse.Namespace) -> None:
    password = sys.stdin.readline().rstrip("\r\n") if given.password_stdin else getpass()
    set_up(given.data_dir)
    migrate()
    from portal.accounts.models import Token, add_user

    user = add_user(given.name, password, given.admin)
    print(f"Made the account {user.username}. Its API token is shown only this once:")
    print(Token.issue(user, "Made with the account"))


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=1024)
    except OverflowError:
        raise InputError(f"A port is a number from 0 to 65535, not {port}.") from None
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(
                f"Port {port} is in use. Stop what is using it, or choose another port."
            ) from None
        raise InputError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from None


def set_up(data_dir: str | None) -> None:
    """Settles the environment, which child processes inherit, and starts Django."""
    import django
    from django.core.exceptions import ImproperlyConfigured

    os.umask(0o077)  # a data folder that was there before may be open to everyone
    os.environ["DJANGO_SETTINGS_MODULE"] = "portal.settings"
    if data_dir:
        os.environ["CONCOLOR_DATA_DIR"] = data_dir
    try:
        folder = installation.data_folder()
        # The system's own temporary folder is often small, or held in memory.
        os.environ |= {"CONCOLOR_DATA_DIR": str(folder), "TMPDIR": str(folder / "tmp")}
        if not os.access(Path(analysis.__file__).parent, os.W_OK):
            os.environ.setdefault("NUMBA_CACHE_DIR", str(folder / "kernels"))
        django.setup()
    except OSError as error:
        raise InputError(f"Cannot keep data in {error.filename}: {error.strerror}.") from None
    except ImproperlyConfigured as error:
        raise InputError(str(error)) from None


def migrate() -> None:
    from django.core.management import call_command
    from django.db import OperationalError, connection

    with (installation.data_folder() / "migration.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # a web server and its workers often start together
        try:
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
        except OperationalError as error:
            raise InputError(f"Cannot use the database: {str(error).splitlines()[0]}") from None
    connection.close()


def _announce(host: str, port: int) -> None:
    from django.conf import settings

    local = "127.0.0.1" if host in ("0.0.0.0", "::") else installation.url_host(host)
    print(f"Concolor is at {settings.PUBLIC_URL or f'http://{local}:{port}'}/")
    print(f"Its data is in {settings.DATA_DIR}. Ctrl-C stops it.")
    if settings.SIGNUP != "open":
        print("Sign-up is by invitation. To make an administrator: concolor user add NAME --admin")
    sys.stdout.flush()
