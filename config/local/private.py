"""Files that only their owner can read: the data folder itself, and the secrets in it."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from config.local.errors import CannotStart
from config.local.folder import is_root

OUR_NAMES = {"logs", "numba", "postgres", "postgres.new", "run", "secrets", "static"}


def owner_only(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def prepare_folder(folder: Path) -> None:
    # Under root, Postgres's user has to pass through to its own subfolder.
    mode = 0o711 if is_root() else 0o700
    try:
        make_folders(folder, mode)
        # A folder that holds other things is the user's, and its permissions are theirs to choose.
        if folder.stat().st_uid == os.geteuid() and {path.name for path in folder.iterdir()} <= OUR_NAMES:
            folder.chmod(mode)
        for name in ("logs", "run", "secrets"):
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
    with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as draft:
        draft.write(text)
    Path(draft.name).replace(path)


def secret(folder: Path, name: str) -> str:
    """The data folder's secret of this name, made on first use."""
    path = folder / "secrets" / name
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
            draft.write(secrets.token_hex(32))
            draft.flush()
            os.fsync(draft.fileno())
            # Of two commands racing here, the first one's secret stands.
            with suppress(FileExistsError):
                path.hardlink_to(draft.name)
    return path.read_text().strip()
