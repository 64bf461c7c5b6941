"""What every command does before it touches a portal: settle the environment, and update the database."""

import os
import platform
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import analysis
from analysis.errors import InputError
from portal import installation

DATABASE_PATIENCE = 60  # seconds


class DatabaseAway(InputError):
    pass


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
        _place_kernels(folder)
        django.setup()
    except OSError as error:
        raise InputError(f"Cannot keep data in {error.filename}: {error.strerror}.") from None
    except ImproperlyConfigured as error:
        raise InputError(str(error)) from None


def migrate(joining: bool = False, uses_files: bool = True) -> None:
    """A command that uses no files may be run beside any folder, and does not claim it for the database."""
    from django.core.management import call_command

    from portal.operations import pairing, restore

    # A web server and its workers often start together.
    with installation.locked(installation.data_folder() / installation.MIGRATION_LOCK), using_database():
        pairing.check_release()
        pairing.check_database()
        if uses_files:
            pairing.check_folder(joining)
        call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
        if uses_files:
            pairing.pair()
        restore.forget_unfinished()


def migrate_once_it_is_up(joining: bool) -> None:
    """After a power cut the portal may start before its database. A first start's address may be mistyped."""
    from portal.operations.pairing import MARK

    has_run = (installation.data_folder() / MARK).exists()
    deadline, told = time.monotonic() + DATABASE_PATIENCE * has_run, False
    while True:
        try:
            return migrate(joining)
        except DatabaseAway as away:
            if time.monotonic() >= deadline:
                raise
            if not told:
                print(f"{away}. Trying again for {DATABASE_PATIENCE} seconds.", file=sys.stderr)
            told = True
        time.sleep(0.5)


@contextmanager
def using_database() -> Iterator[None]:
    from django.db import OperationalError, connection

    try:
        yield
    except OperationalError as error:
        raise DatabaseAway(f"Cannot use the database: {str(error).splitlines()[0]}") from None
    finally:
        connection.close()


def _place_kernels(folder: Path) -> None:
    """numba needs to write to its cache. Machines may not share one, nor may releases."""
    cache = Path(os.environ.get("NUMBA_CACHE_DIR") or Path(analysis.__file__).parent)
    if cache.exists() and not os.access(cache, os.W_OK):
        os.environ["NUMBA_CACHE_DIR"] = str(folder / "kernels" / f"{analysis.__version__}-{platform.node()}")
