"""Gives every command its database, Redis and secret key: those of a running `serve`, or its own."""

import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from config.commands import MIGRATION_COMMANDS, ROLES, needs_service
from config.data_folder import CannotStart, data_path, prepare_folder, secret
from tools.serve.postgres import check_postgres, cluster_path, has_tables, start_postgres
from tools.serve.processes import RunState, module_command, module_environment
from tools.serve.redis import check_redis, start_redis
from tools.serve.supervisor import (
    ChildSpec,
    Supervisor,
    note,
    pause,
    supervising,
    try_lock,
    try_lock_folder,
    wait_for_lock,
)


@contextmanager
def services_for(arguments: list[str]) -> Iterator[None]:
    """Fill in the environment. Enter this before Django reads its settings."""
    folder = data_path()
    if not needs_service(arguments):
        yield
    elif os.environ.get("DATABASE_URL"):
        if not _joins_a_serve(folder) and arguments[0] in ROLES:
            _require_what_roles_share(arguments[0], folder)
        ensure_secret_key(folder)
        yield
    elif arguments[0] in ROLES and not os.access(cluster_path(folder), os.F_OK):
        if not _joins_a_serve(folder):
            raise CannotStart(
                f"Set DATABASE_URL, or `{arguments[0]}` would make an empty database of its own."
            )
        ensure_secret_key(folder)
        yield
    elif _is_unknown(arguments[0], folder):
        yield  # Django will say so. A typo should not download and create a database.
    else:
        prepare_folder(folder)
        ensure_secret_key(folder)
        with _borrowed_or_started(folder, arguments[0]):
            yield


def _joins_a_serve(folder: Path) -> bool:
    """A `serve` that was given this same database has the key, and may be running a Redis for it."""
    state = RunState.read_if_running(folder) if os.access(folder / "run", os.R_OK) else None
    if not (state and state.urls) or os.environ.get("DATABASE_URL", "") not in (
        "",
        state.urls["DATABASE_URL"],
    ):
        return False
    _use_servers(state)
    return True


def _require_what_roles_share(role: str, folder: Path) -> None:
    if not os.environ.get("REDIS_URL"):
        raise CannotStart("Set REDIS_URL too, to the one Redis that all of the service's processes use.")
    if role != "beat" and not os.environ.get("SECRET_KEY"):
        made = folder / "secrets" / "secret-key"
        source = (
            f"To keep the one that was made here, set SECRET_KEY_FILE={made}."
            if os.access(made, os.R_OK)
            else "`openssl rand -hex 32` makes one."
        )
        raise CannotStart(
            "Set SECRET_KEY, to the same value for every web process and worker: "
            f"each checks the links and sessions that the others sign. {source}"
        )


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
    while (lock := try_lock_folder(folder)) is None:
        if borrowed := try_lock(_borrowers_lock(folder), shared=True):
            with borrowed:
                if (state := RunState.read_if_running(folder)) and state.urls:
                    _use_servers(state)
                    yield
                    return
        if time.monotonic() > deadline:
            raise CannotStart(f"The data folder {folder} is in use, but its database has not come up.")
        pause()
    with supervising(folder, lock, command) as supervisor:
        urls = ensure_servers(supervisor)
        if command not in MIGRATION_COMMANDS and not has_tables(urls["DATABASE_URL"]):
            migrate(supervisor)
        supervisor.publish(urls)
        _use_servers(supervisor.state)
        try:
            yield
        finally:
            _wait_for_borrowers(supervisor)


def _use_servers(state: RunState) -> None:
    for name, url in state.urls.items():
        os.environ[name] = os.environ.get(name) or url
    os.environ["PATH"] = _path_with_postgres(state)


def _path_with_postgres(state: RunState) -> str:
    """`dbshell` looks for psql, and a backup for pg_dump."""
    return os.pathsep.join(filter(None, [*os.get_exec_path(), state.postgres_programs]))


def _wait_for_borrowers(supervisor: Supervisor) -> None:
    path = _borrowers_lock(supervisor.folder)
    if (lock := try_lock(path)) is None:
        note("Waiting for another command to finish with the database...")
        lock = wait_for_lock(path)
    with lock:
        supervisor.publish({})


def _borrowers_lock(folder: Path) -> Path:
    """A lock shared by every command that is using servers which it did not start."""
    return folder / "run" / "borrowers.lock"


def ensure_secret_key(folder: Path) -> None:
    if not os.environ.get("SECRET_KEY"):
        prepare_folder(folder)
        os.environ["SECRET_KEY"] = secret(folder, "secret-key")


def ensure_servers(supervisor: Supervisor) -> dict[str, str]:
    """Check the servers that the environment names, start the others, and name those there too."""
    if database_url := os.environ.get("DATABASE_URL"):
        check_postgres(database_url)
    if redis_url := os.environ.get("REDIS_URL"):
        check_redis(redis_url)
    urls = {
        "DATABASE_URL": database_url or start_postgres(supervisor),
        "REDIS_URL": redis_url or start_redis(supervisor),
    }
    os.environ.update(urls)
    return urls


def manage(folder: Path, *arguments: str) -> tuple[list[str], dict[str, str]]:
    """The command line and environment of one of our commands."""
    # The child works in the data folder, where a relative SEABATTLE_DATA would mean another place.
    return module_command("manage", *arguments), module_environment() | {"SEABATTLE_DATA": str(folder)}


def migrate(supervisor: Supervisor) -> None:
    command, environment = manage(supervisor.folder, "upgrade")
    environment["PATH"] = _path_with_postgres(supervisor.state)
    child = supervisor.start(ChildSpec("migrate", command, environment))
    try:
        supervisor.finish(child, "Could not bring the database up to date.")
    finally:
        for line in child.log.lines():
            if line.startswith("Backed up to "):
                note(line)
