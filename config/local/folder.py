"""Where Sea Battle keeps its files. The settings import this, so it stays light and creates nothing."""

import os
import sys
from pathlib import Path

import platformdirs

APP = "seabattle"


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
