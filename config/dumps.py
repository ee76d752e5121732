"""Running Postgres's own pg_dump and pg_restore on the service's database."""

import os
import shutil
import subprocess
from pathlib import Path
from typing import IO

from django.core.management.base import CommandError
from django.db import connection

_VARIABLES = {
    "NAME": "PGDATABASE",
    "USER": "PGUSER",
    "PASSWORD": "PGPASSWORD",
    "HOST": "PGHOST",
    "PORT": "PGPORT",
}
_OPTIONS = ("sslmode", "sslrootcert", "sslcert", "sslkey")


def run(program: str, *arguments: str | Path, output: IO[bytes] | int = subprocess.DEVNULL) -> None:
    """The password goes in the environment, where other users cannot read it."""
    settings = connection.settings_dict
    address = {variable: settings[key] for key, variable in _VARIABLES.items()}
    address |= {f"PG{option.upper()}": settings["OPTIONS"].get(option) for option in _OPTIONS}
    environment = os.environ | {variable: str(value) for variable, value in address.items() if value}
    done = subprocess.run(
        [_find(program), *arguments], env=environment, stdout=output, stderr=subprocess.PIPE
    )
    if done.returncode:
        raise CommandError(f"{program} failed: {done.stderr.decode(errors='replace').strip()}")


def _find(program: str) -> str:
    """`serve` adds its own Postgres last on the path, and only the server's own version is sure to fit."""
    major = connection.pg_version // 10_000  # type: ignore[attr-defined]
    found = [path for folder in os.get_exec_path() if (path := shutil.which(program, path=folder))]
    for path in found:
        if f") {major}." in subprocess.run([path, "--version"], capture_output=True, text=True).stdout:
            return path
    if not found:
        raise CommandError(f"{program} is not installed. Install the client programs of PostgreSQL {major}.")
    return found[0]
