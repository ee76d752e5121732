"""The data folder and its secrets. The settings import this, so importing is cheap and creates nothing."""

import os
import secrets
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import platformdirs

APP = "seabattle"

OUR_SUBFOLDERS = {"backups", "logs", "mail", "numba", "postgres", "postgres.new", "run", "secrets", "static"}


class CannotStart(Exception):
    """Says, in whole sentences, what is wrong and what to do about it."""


def is_root() -> bool:
    return os.geteuid() == 0


def data_path() -> Path:
    """The data folder: the database, the secrets and the logs."""
    if chosen := os.environ.get("SEABATTLE_DATA"):
        return Path(chosen).expanduser().resolve()
    if is_root():
        # Postgres then runs as another user, to whom root's home is closed.
        return Path("/var/lib" if sys.platform == "linux" else "/Library/Application Support") / APP
    return platformdirs.user_data_path(APP)


def cache_path() -> Path:
    """Where downloaded programs are kept, for all of this user's data folders."""
    if chosen := os.environ.get("SEABATTLE_CACHE"):
        return Path(chosen).expanduser().resolve()
    if is_root():
        return Path("/var/cache" if sys.platform == "linux" else "/Library/Caches") / APP
    return platformdirs.user_cache_path(APP)


def open_private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def prepare_folder(folder: Path) -> None:
    # Under root, Postgres's user has to pass through to its own subfolder.
    mode = 0o711 if is_root() else 0o700
    try:
        make_folders(folder, mode)
        # A folder that holds other things is the user's, and its permissions are theirs to choose.
        if (
            folder.stat().st_uid == os.geteuid()
            and {path.name for path in folder.iterdir()} <= OUR_SUBFOLDERS
        ):
            folder.chmod(mode)
        for name in ("logs", "mail", "run", "secrets"):
            (folder / name).mkdir(mode=0o700, exist_ok=True)
        tempfile.TemporaryFile(dir=folder / "run").close()
    except OSError as error:
        raise CannotStart(
            f"Cannot use {folder} as the data folder: {error.strerror}. "
            "Set SEABATTLE_DATA to a folder that you can write to."
        ) from error


def make_folders(folder: Path, mode: int) -> None:
    """Create the folder and its missing parents with this mode, whatever the umask."""
    for path in reversed([folder, *folder.parents]):
        if not path.exists():
            path.mkdir(exist_ok=True)
            path.chmod(mode)


def write_private(path: Path, text: str) -> None:
    """Replace the file in one step, so that no reader sees half of it."""
    with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as scratch:
        scratch.write(text)
    Path(scratch.name).replace(path)


def secret(folder: Path, name: str) -> str:
    """The data folder's secret of this name, made on first use."""
    path = folder / "secrets" / name
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as scratch:
            scratch.write(secrets.token_hex(32))
            scratch.flush()
            os.fsync(scratch.fileno())
            # Of two commands racing here, the first one's secret stands.
            with suppress(FileExistsError):
                path.hardlink_to(scratch.name)
    return path.read_text().strip()
