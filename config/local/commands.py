"""Gives a command other than `serve` the database, Redis and secret key that `serve` uses."""

import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from config.local.cluster import cluster_path
from config.local.console import note
from config.local.errors import CannotStart
from config.local.folder import data_path
from config.local.interrupts import pause
from config.local.ledger import Ledger
from config.local.locks import try_lock, wait_for_lock
from config.local.postgres import has_tables
from config.local.private import prepare_folder
from config.local.provisions import migrate, provide_secret_key, provide_servers
from config.local.python import module_command, module_environment
from config.local.supervisor import Supervisor, supervising, try_claim

NEED_NO_SERVICE = {
    "arena",
    "bench",
    "check",
    "collectstatic",
    "findstatic",
    "help",
    "secrets",
    "serve",  # It starts its own.
    "spectacular",
    "version",
}
# These must see the database as it is, even if it is empty.
MIGRATION_COMMANDS = {"makemigrations", "migrate", "showmigrations", "sqlmigrate", "squashmigrations"}


def needs_service(arguments: list[str]) -> bool:
    if not arguments or arguments[0].startswith("-") or {"-h", "--help"} & set(arguments):
        return False
    if arguments[0] == "check":
        return any(argument.startswith("--database") for argument in arguments)
    return arguments[0] not in NEED_NO_SERVICE


@contextmanager
def services_for(arguments: list[str]) -> Iterator[None]:
    """Fill in the environment. Enter this before Django reads its settings."""
    folder = data_path()
    if not needs_service(arguments):
        yield
    elif os.environ.get("DATABASE_URL"):
        provide_secret_key(folder)
        _share_redis(folder)
        yield
    elif _is_unknown(arguments[0], folder):
        yield  # Django will say so. A slip of the finger should not download and create a database.
    else:
        prepare_folder(folder)
        provide_secret_key(folder)
        with _borrowed_or_started(folder, arguments[0]):
            yield


def _share_redis(folder: Path) -> None:
    """A `serve` that was given this same database may be running a Redis of its own for it."""
    if not os.environ.get("REDIS_URL") and os.access(folder / "run", os.R_OK):
        ledger = Ledger.of_living_holder(folder)
        if ledger and ledger.urls.get("DATABASE_URL") == os.environ["DATABASE_URL"]:
            _adopt(ledger)


def _is_unknown(command: str, folder: Path) -> bool:
    if os.access(cluster_path(folder), os.F_OK):
        return False  # Starting an existing database costs less than asking.
    # Asked in another process, because listing the commands would fix this one's settings.
    listing = subprocess.run(
        module_command("manage", "help", "--commands"),
        env=module_environment(),
        capture_output=True,
        text=True,
    )
    return command not in listing.stdout.split()


@contextmanager
def _borrowed_or_started(folder: Path, command: str) -> Iterator[None]:
    deadline = time.monotonic() + 600  # The holder may be downloading.
    while (lock := try_claim(folder)) is None:
        if loan := try_lock(_loans(folder), shared=True):
            with loan:
                if (ledger := Ledger.of_living_holder(folder)) and ledger.urls:
                    _adopt(ledger)
                    yield
                    return
        if time.monotonic() > deadline:
            raise CannotStart(f"The data folder {folder} is in use, but its database has not come up.")
        pause()
    with supervising(folder, lock, command) as supervisor:
        urls = provide_servers(supervisor)
        if command not in MIGRATION_COMMANDS and not has_tables(urls["DATABASE_URL"]):
            migrate(supervisor)
        supervisor.publish(urls)
        _adopt(supervisor.ledger)
        try:
            yield
        finally:
            _wait_for_borrowers(supervisor)


def _adopt(ledger: Ledger) -> None:
    for name, url in ledger.urls.items():
        os.environ[name] = os.environ.get(name) or url
    if ledger.postgres_programs:  # `dbshell` looks for psql.
        os.environ["PATH"] = os.pathsep.join([*os.get_exec_path(), ledger.postgres_programs])


def _wait_for_borrowers(supervisor: Supervisor) -> None:
    loans = _loans(supervisor.folder)
    if (lock := try_lock(loans)) is None:
        note("Waiting for another command to finish with the database...")
        lock = wait_for_lock(loans)
    with lock:
        supervisor.publish({})


def _loans(folder: Path) -> Path:
    """A lock shared by every command that is using servers which it did not start."""
    return folder / "run" / "borrowers.lock"
