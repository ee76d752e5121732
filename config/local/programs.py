"""Finding Postgres and Redis on this machine, or else downloading them."""

import os
import re
import shutil
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from config.local.account import Account
from config.local.child import Recipe
from config.local.console import note
from config.local.errors import CannotStart
from config.local.folder import cache_path
from config.local.locks import wait_for_lock
from config.local.private import make_folders
from config.local.python import module_command
from config.local.supervisor import Supervisor

OLDEST_POSTGRES = 14  # Django's own limit.
OLDEST_REDIS = 6

# Debian, Red Hat, Homebrew and Postgres.app all keep the server off the PATH.
POSTGRES_HOMES = [
    "usr/lib/postgresql/*/bin",
    "usr/pgsql-*/bin",
    "opt/homebrew/opt/postgresql*/bin",
    "usr/local/opt/postgresql*/bin",
    "Applications/Postgres.app/Contents/Versions/*/bin",
]

# A download is built in place, since its files name their own path. This file marks it as whole.
COMPLETE = "complete"


@dataclass(frozen=True)
class Need:
    title: str
    names: list[str]
    homes: list[str]
    suits: Callable[[Path, int], bool]
    package: str
    versions: str
    prefix: str
    setting: str


def find_postgres(supervisor: Supervisor, account: Account, major: int | None) -> Path:
    """The folder of Postgres's programs. No other major version can read a database's files."""

    def suits(program: Path, found: int) -> bool:
        return program.with_name("initdb").exists() and (
            found == major if major else found >= OLDEST_POSTGRES
        )

    need = Need(
        title=f"Postgres {major}, which made this data folder" if major else "Postgres",
        names=["postgres"],
        homes=POSTGRES_HOMES,
        suits=suits,
        package="postgresql",
        versions=f"{major}.*" if major else f">={OLDEST_POSTGRES}",
        prefix=f"postgresql-{major}" if major else "postgresql",
        setting="DATABASE_URL",
    )
    return _obtain(supervisor, need, account).resolve().parent


def find_redis(supervisor: Supervisor) -> Path:
    need = Need(
        title="Redis",
        names=["redis-server", "valkey-server"],
        homes=[],
        suits=lambda _, found: found >= OLDEST_REDIS,
        package="redis-server",
        versions=f">={OLDEST_REDIS}",
        prefix="redis-server",
        setting="REDIS_URL",
    )
    return _obtain(supervisor, need, Account(os.geteuid(), os.getegid()))


def _obtain(supervisor: Supervisor, need: Need, account: Account) -> Path:
    policy = os.environ.get("SEABATTLE_DOWNLOAD", "").lower() or "auto"
    if policy not in ("auto", "always", "never"):
        raise CannotStart(f"SEABATTLE_DOWNLOAD is {policy!r}. It can be auto, always or never.")

    def search() -> Path | None:
        candidates = [*(_installed(need) if policy != "always" else []), *_downloaded(need)]
        return next((path for path in candidates if need.suits(path.resolve(), _major(path, account))), None)

    if program := search():
        return program
    advice = (
        f"Install {need.package} {need.versions} with your package manager (apt, dnf, brew), "
        f"or set {need.setting} to a server that is running."
    )
    if policy == "never":
        raise CannotStart(f"Found no {need.title}, and SEABATTLE_DOWNLOAD is never. {advice}")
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
        account.must_enter(cache, "SEABATTLE_CACHE")
        if not search():  # Whoever had the lock may have been fetching the same.
            _download(supervisor, need, advice)
    if program := search():
        return program
    raise CannotStart(f"The {need.package} downloaded to {cache} does not run on this machine. {advice}")


def _download(supervisor: Supervisor, need: Need, advice: str) -> None:
    note(f"Downloading {need.title} (from conda-forge, once)...")
    prefix = cache_path() / need.prefix
    shutil.rmtree(prefix, ignore_errors=True)
    command = module_command("config.local.download", f"{need.package} {need.versions}", str(prefix))
    child = supervisor.start(Recipe("download", command))
    supervisor.finish(child, f"Found no {need.title}, and the download failed. {advice}")
    (prefix / COMPLETE).touch()


def _installed(need: Need) -> Iterator[Path]:
    folders = [Path(folder).absolute() for folder in os.get_exec_path() if folder]
    for pattern in need.homes:
        folders += sorted(Path("/").glob(pattern), reverse=True)
    for name in need.names:
        yield from (Path(found) for folder in folders if (found := shutil.which(name, path=folder)))


def _downloaded(need: Need) -> Iterator[Path]:
    if os.access(cache_path(), os.R_OK | os.X_OK):
        for mark in sorted(cache_path().glob(f"{need.package}*/{COMPLETE}")):
            yield mark.parent / "bin" / need.names[0]


def _major(program: Path, account: Account) -> int:
    """The program's major version, or 0 if this user cannot run it."""
    try:
        answer = subprocess.run(
            [program, "--version"], capture_output=True, text=True, cwd="/", timeout=30, **account.switch
        )
    except (OSError, subprocess.TimeoutExpired):
        return 0
    found = re.search(r"(?:\(PostgreSQL\) |v=)(\d+)", answer.stdout)
    return int(found[1]) if found else 0
