"""The commands that run and look after a portal. Django is imported only once one of them is run."""

import argparse
import errno
import os
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from getpass import getpass
from pathlib import Path
from typing import Any

from analysis.errors import InputError
from concolor import backup
from concolor.starting import migrate, migrate_once_it_is_up, set_up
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

    save = commands.add_parser("backup", parents=[data], help="Write all that a portal keeps into one file.")
    save.add_argument("file", metavar="FILE", type=Path, help="such as concolor.tar.gz")
    save.add_argument("--overwrite", action="store_true", help="replace FILE, once the new one is whole")
    save.set_defaults(run=backup.back_up)

    load = commands.add_parser("restore", parents=[data], help="Fill an empty installation from a backup.")
    load.add_argument("file", metavar="FILE", type=Path)
    load.set_defaults(run=backup.restore)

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
    add.add_argument("--admin", action="store_true", help="an administrator invites and looks after users")
    add.set_defaults(run=_add_user)
    reset = user.add_parser("reset", parents=[data], help="Print a link with which to set a new password.")
    reset.add_argument("name")
    reset.set_defaults(run=_reset_password)


def manage(arguments: list[str]) -> None:
    from django.core.management import execute_from_command_line

    set_up(None)
    execute_from_command_line(["concolor manage", *arguments])


def _serve(given: argparse.Namespace) -> None:
    from concolor.supervisor import supervise

    with _listen(given.host, given.port) as listener:
        os.environ["CONCOLOR_HOST"] = given.host
        with _running(given.data_dir):
            _announce(given.host, listener.getsockname()[1])
            supervise({"concolor.web": (listener.fileno(),), **({} if given.no_worker else {"workers": ()})})


def _work(given: argparse.Namespace) -> None:
    from concolor.supervisor import supervise

    with _running(given.data_dir, joining=True):
        print(f"A worker is running on {installation.data_folder()}. Ctrl-C stops it.", flush=True)
        supervise({"workers": ()})


@contextmanager
def _running(data_dir: str | None, joining: bool = False) -> Iterator[None]:
    set_up(data_dir)
    with installation.locked(installation.data_folder() / installation.RUNNING_LOCK, shared=True):
        migrate_once_it_is_up(joining)
        yield


def _add_user(given: argparse.Namespace) -> None:
    is_piped = given.password_stdin or not sys.stdin.isatty()
    password = sys.stdin.readline().rstrip("\r\n") if is_piped else _ask_password()
    set_up(given.data_dir)
    migrate(uses_files=False)
    from portal.accounts.models import Token, add_user

    user = add_user(given.name, password, given.admin)
    print(f"Made the account {user.username}. Its API token is shown only this once:")
    print(Token.issue(user, "Made with the account"))


def _ask_password() -> str:
    try:
        password, again = getpass(), getpass("Password (again): ")
    except EOFError:
        raise InputError("No password was given, so no account was made.") from None
    if password != again:
        raise InputError("The two passwords differ, so no account was made.")
    return password


def _reset_password(given: argparse.Namespace) -> None:
    set_up(given.data_dir)
    migrate(uses_files=False)
    from django.conf import settings

    from portal.accounts.models import PasswordReset, User

    if (user := User.objects.filter(username__iexact=given.name).first()) is None:
        raise InputError(f"There is no account named {given.name}.")
    link = PasswordReset.link_for(user, settings.PUBLIC_URL or "http://127.0.0.1:8000")
    moved = "" if settings.PUBLIC_URL else " If the portal is at another address, put that in its place."
    print(f"With this link {user.username} can set a new password, once, within a day.{moved}\n{link}")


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


def _announce(host: str, port: int) -> None:
    from django.conf import settings

    local = "127.0.0.1" if host in ("0.0.0.0", "::") else installation.url_host(host)
    print(f"Concolor is at {settings.PUBLIC_URL or f'http://{local}:{port}'}/")
    print(f"Its data is in {settings.DATA_DIR}. Ctrl-C stops it.")
    if settings.SIGNUP != "open":
        print("Sign-up is by invitation. To make an administrator: concolor user add NAME --admin")
    sys.stdout.flush()
