"""Running Postgres's own pg_dump and pg_restore on the service's database."""

import os
import re
import shutil
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import IO

from django.core.management.base import CommandError
from django.db import connection

_WHOLE = ("--single-transaction", "--clean", "--if-exists", "--no-owner", "--no-privileges")
# From version 17 on, pg_restore always sends this, and an older server refuses it.
_SINCE_17 = b"SET transaction_timeout = 0;\n"
UNFINISHED = ".unfinished-"


def dump(output: IO[bytes]) -> None:
    """With the oldest pg_dump that can read this server, since no older pg_restore reads what it writes."""
    found = _installed("pg_dump")
    major = min((major for major in found if major >= _server_major()), default=max(found))
    # The usual level takes longer, for a file that is hardly smaller.
    _run([found[major], "--format=custom", "--compress=1", "--no-owner", "--no-privileges"], output)


def dump_to(target: Path) -> None:
    """An earlier backup is replaced only by a whole one. It holds live fleets, so it is private."""
    try:
        with tempfile.TemporaryDirectory(prefix=UNFINISHED, dir=target.parent) as scratch:
            unfinished = Path(scratch) / "dump"
            unfinished.touch(0o600)
            with unfinished.open("wb") as output:
                dump(output)
                os.fsync(output.fileno())
            unfinished.replace(target)
    except OSError as error:
        raise CommandError(f"Cannot write {target}: {error.strerror}.") from None


def read_through(backup: Path) -> None:
    found = _installed("pg_restore")
    _run([found[max(found)], "--file=-", backup])


def restore(backup: Path) -> None:
    """All or nothing, with the newest pg_restore, which reads what any of the others can."""
    major, program = max(_installed("pg_restore").items())
    if _server_major() < 17 <= major:
        _restore_through_psql(program, backup)
    else:
        _run([program, *_WHOLE, f"--dbname={connection.settings_dict['NAME']}", backup])


def _restore_through_psql(pg_restore: Path, backup: Path) -> None:
    """The script has its own BEGIN and COMMIT, so one that breaks off changes nothing."""
    psql = max(_installed("psql").items())[1]
    with (
        tempfile.TemporaryFile() as errors,
        subprocess.Popen(
            [pg_restore, *_WHOLE, "--file=-", backup], stdout=subprocess.PIPE, stderr=errors
        ) as reader,
        subprocess.Popen(
            [psql, "--no-psqlrc", "--set=ON_ERROR_STOP=on"],
            env=_environment(),
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=errors,
        ) as writer,
    ):
        assert reader.stdout is not None
        assert writer.stdin is not None
        with suppress(BrokenPipeError), reader.stdout, writer.stdin:  # psql stops at its first error.
            writer.stdin.writelines(line for line in reader.stdout if line != _SINCE_17)
        if any([writer.wait(), reader.wait()]):
            errors.seek(0)
            raise _failure(pg_restore, errors.read())


def _run(command: list[str | Path], output: IO[bytes] | int = subprocess.DEVNULL) -> None:
    done = subprocess.run(command, env=_environment(), stdout=output, stderr=subprocess.PIPE)
    if done.returncode:
        raise _failure(Path(command[0]), done.stderr)


def _failure(program: Path, errors: bytes) -> CommandError:
    return CommandError(f"{program.name} failed: {errors.decode(errors='replace').strip()}")


def _environment() -> dict[str, str]:
    """The password goes here, where other users cannot read it."""
    settings = connection.settings_dict
    _, secrets = connection.client.settings_to_cmd_args_env(settings, [])
    connection.ensure_connection()
    reached = connection.connection.info  # Of several hosts, the primary.
    address = {"PGUSER": reached.user, "PGHOST": reached.host, "PGPORT": str(reached.port)}
    return os.environ | address | {"PGDATABASE": settings["NAME"]} | (secrets or {})


def _installed(program: str) -> dict[int, Path]:
    """By major version, from the whole path: `serve` adds its own Postgres last."""
    found: dict[int, Path] = {}
    for folder in os.get_exec_path():
        if path := shutil.which(program, path=folder):
            answer = subprocess.run([path, "--version"], capture_output=True, text=True).stdout
            if major := re.search(r"\) (\d+)", answer):
                found.setdefault(int(major[1]), Path(path))
    if not found:
        raise CommandError(
            f"{program} is not installed. Install the client programs of PostgreSQL {_server_major()}."
        )
    return found


def _server_major() -> int:
    return int(connection.pg_version) // 10_000  # type: ignore[attr-defined]
