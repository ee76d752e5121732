"""Postgres's files: making them, and freeing them after a crash."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

import psutil

from config.local.account import Account
from config.local.child import Recipe
from config.local.errors import CannotStart
from config.local.ledger import is_alive
from config.local.stopping import kill
from config.local.supervisor import Supervisor

USER = "seabattle"


def cluster_path(folder: Path) -> Path:
    return folder / "postgres"


def major_version(cluster: Path) -> int | None:
    """The version that made the cluster, or None if there is none yet."""
    if not cluster.exists():
        return None
    try:
        return int((cluster / "PG_VERSION").read_text())
    except (OSError, ValueError) as error:
        raise CannotStart(
            f"{cluster} is not a database that you can read. "
            "Move it away, or set SEABATTLE_DATA to another folder."
        ) from error


def server_environment() -> dict[str, str]:
    """Without the user's settings for some other Postgres, or a locale that the machine may lack."""
    return {name: value for name, value in os.environ.items() if not name.startswith("PG")} | {"LC_ALL": "C"}


def create_cluster(supervisor: Supervisor, programs: Path, account: Account, password: str) -> None:
    # Made aside and then moved, so that an interrupted first start leaves no half of a database.
    draft = supervisor.folder / "postgres.new"
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(mode=0o700)
    (draft / "password").write_text(password)
    account.take(draft)
    account.take(draft / "password")
    command = [
        str(programs / "initdb"),
        f"--pgdata={draft / 'cluster'}",
        f"--username={USER}",
        f"--pwfile={draft / 'password'}",
        "--auth=scram-sha-256",
        "--encoding=UTF8",
        "--locale=C",  # Any other order of text can change with the system's libraries, and spoil indexes.
    ]
    initdb = supervisor.start(Recipe("initdb", command, server_environment(), account.switch))
    supervisor.finish(initdb, "Could not create the database.")
    (draft / "cluster").rename(cluster_path(supervisor.folder))
    shutil.rmtree(draft)


def release_cluster(cluster: Path) -> None:
    """Clear away what a killed Postgres leaves, any of which would keep the next from starting."""
    pid_file = cluster / "postmaster.pid"
    if not pid_file.exists():
        return
    with suppress(ValueError, psutil.NoSuchProcess):
        named = psutil.Process(int(pid_file.read_text().partition("\n")[0]))
        if is_alive(named) and named.name() == "postgres":
            return  # Not ours to judge: Postgres will say whether the files are in use.
        pid_file.unlink()  # Postgres would take a zombie, or the id's next owner, for a running server.
    # A backend in the middle of a query outlives its server. All of them work in the cluster's folder.
    processes = psutil.process_iter(["name", "cwd"])
    kill([process for process in processes if process.info == {"name": "postgres", "cwd": str(cluster)}])
