"""File locks. The kernel drops them with their process, so no crash leaves a stale one."""

import fcntl
from pathlib import Path
from typing import IO

from config.local.interrupts import pause
from config.local.private import owner_only


def try_lock(path: Path, *, shared: bool = False) -> IO[bytes] | None:
    """The lock, as a file that releases it on closing, or None if it is taken."""
    file = open(path, "ab", opener=owner_only)  # noqa: SIM115
    try:
        fcntl.flock(file, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
    except BlockingIOError:
        file.close()
        return None
    return file


def wait_for_lock(path: Path) -> IO[bytes]:
    while (lock := try_lock(path)) is None:
        pause()
    return lock
