"""Finding Postgres and Redis on this machine, or else downloading them."""

import os
import re
import shutil
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from config.data_folder import CannotStart, cache_path, make_folders
from tools.serve.processes import SystemUser, module_command
from tools.serve.supervisor import ChildSpec, Supervisor, note, wait_for_lock

OLDEST_POSTGRES = 14  # Django's own limit.
OLDEST_REDIS = 6

# Debian, Red Hat, Homebrew and Postgres.app all keep the server off the PATH.
POSTGRES_PATHS = [
    "usr/lib/postgresql/*/bin",
    "usr/pgsql-*/bin",
    "opt/homebrew/opt/postgresql*/bin",
    "usr/local/opt/postgresql*/bin",
    "Applications/Postgres.app/Contents/Versions/*/bin",
]

# A download is built in place, since its files contain their own path. This file marks it as finished.
COMPLETE = "complete"


@dataclass(frozen=True)
class Requirement:
    title: str
    names: list[str]
    search_paths: list[str]
    accepts: Callable[[Path, int], bool]
    package: str
    versions: str
    prefix: str
    setting: str


def find_postgres(supervisor: Supervisor, user: SystemUser, major: int | None) -> Path:
    """The folder of Postgres's programs. No other major version can read a database's files."""

    def accepts(program: Path, found: int) -> bool:
        return program.with_name("initdb").exists() and (
            found == major if major else found >= OLDEST_POSTGRES
        )

    needed = Requirement(
        title=f"Postgres {major}, which made this data folder" if major else "Postgres",
        names=["postgres"],
        search_paths=POSTGRES_PATHS,
        accepts=accepts,
        package="postgresql",
        versions=f"{major}.*" if major else f">={OLDEST_POSTGRES}",
        prefix=f"postgresql-{major}" if major else "postgresql",
        setting="DATABASE_URL",
    )
    return _find_or_download(supervisor, needed, user).resolve().parent


def find_redis(supervisor: Supervisor) -> Path:
    needed = Requirement(
        title="Redis",
        names=["redis-server", "valkey-server"],
        search_paths=[],
        accepts=lambda _, found: found >= OLDEST_REDIS,
        package="redis-server",
        versions=f">={OLDEST_REDIS}",
        prefix="redis-server",
        setting="REDIS_URL",
    )
    return _find_or_download(supervisor, needed, SystemUser(os.geteuid(), os.getegid()))


def _find_or_download(supervisor: Supervisor, needed: Requirement, user: SystemUser) -> Path:
    policy = os.environ.get("SEABATTLE_DOWNLOAD", "").lower() or "auto"
    if policy not in ("auto", "always", "never"):
        raise CannotStart(f"SEABATTLE_DOWNLOAD is {policy!r}. It can be auto, always or never.")

    def search() -> Path | None:
        candidates = [*(_installed(needed) if policy != "always" else []), *_downloaded(needed)]
        return next((path for path in candidates if needed.accepts(path.resolve(), _major(path, user))), None)

    if program := search():
        return program
    advice = (
        f"Install {needed.package} {needed.versions} with your package manager (apt, dnf, brew), "
        f"or set {needed.setting} to a server that is running."
    )
    if policy == "never":
        raise CannotStart(f"Found no {needed.title}, and SEABATTLE_DOWNLOAD is never. {advice}")
    cache = cache_path()
    try:
        make_folders(cache, 0o755)
        lock = wait_for_lock(cache / "download.lock")
    except OSError as error:
        raise CannotStart(
            f"Cannot download to {cache}: {error.strerror}. "
            "Set SEABATTLE_CACHE to a folder that you can write to."
        ) from error
    with lock:
        user.require_access(cache, "SEABATTLE_CACHE")
        if not search():  # Whoever had the lock may have been fetching the same.
            _download(supervisor, needed, advice)
    if program := search():
        return program
    raise CannotStart(f"The {needed.package} downloaded to {cache} does not run on this machine. {advice}")


def _download(supervisor: Supervisor, needed: Requirement, advice: str) -> None:
    note(f"Downloading {needed.title} (from conda-forge, once)...")
    prefix = cache_path() / needed.prefix
    shutil.rmtree(prefix, ignore_errors=True)
    command = module_command("tools.serve.download", f"{needed.package} {needed.versions}", str(prefix))
    child = supervisor.start(ChildSpec("download", command))
    supervisor.finish(child, f"Found no {needed.title}, and the download failed. {advice}")
    (prefix / COMPLETE).touch()


def _installed(needed: Requirement) -> Iterator[Path]:
    folders = [Path(folder).absolute() for folder in os.get_exec_path() if folder]
    for pattern in needed.search_paths:
        folders += sorted(Path("/").glob(pattern), reverse=True)
    for name in needed.names:
        yield from (Path(found) for folder in folders if (found := shutil.which(name, path=folder)))


def _downloaded(needed: Requirement) -> Iterator[Path]:
    if os.access(cache_path(), os.R_OK | os.X_OK):
        for mark in sorted(cache_path().glob(f"{needed.package}*/{COMPLETE}")):
            yield mark.parent / "bin" / needed.names[0]


def _major(program: Path, user: SystemUser) -> int:
    """The program's major version, or 0 if this user cannot run it."""
    try:
        answer = subprocess.run(
            [program, "--version"], capture_output=True, text=True, cwd="/", timeout=30, **user.run_as
        )
    except (OSError, subprocess.TimeoutExpired):
        return 0
    found = re.search(r"(?:\(PostgreSQL\) |v=)(\d+)", answer.stdout)
    return int(found[1]) if found else 0
