"""A Postgres of our own, or a check of the one that the user named."""

import os
import pwd
import shutil
import signal
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import environ
import psutil
import psycopg

from config.data_folder import CannotStart, is_root, secret
from tools.serve.ports import LOOPBACK, free_port
from tools.serve.processes import SystemUser, is_alive, kill
from tools.serve.programs import find_postgres
from tools.serve.supervisor import ChildSpec, Supervisor

DATABASE = "seabattle"
USER = "seabattle"
PASSWORD = "postgres-password"

SETTINGS = {
    "listen_addresses": LOOPBACK,
    "unix_socket_directories": "",  # The usual folder may be closed to us, and ours may be too long a path.
    "timezone": "UTC",
    "log_timezone": "UTC",
}


def start_postgres(supervisor: Supervisor) -> str:
    """Start it, creating the database if need be, and return its URL."""
    folder = supervisor.folder
    cluster = cluster_path(folder)
    user = postgres_user(cluster)
    user.require_access(folder, "SEABATTLE_DATA")
    programs = find_postgres(supervisor, user, major_version(cluster))
    supervisor.state.postgres_programs = str(programs)
    password = secret(folder, PASSWORD)
    if not cluster.exists():
        create_cluster(supervisor, programs, user, password)
    elif user.run_as and cluster.stat().st_uid == 0:  # Restored by root with a plain copy.
        for path in [cluster, *cluster.rglob("*")]:
            user.chown(path)
    cluster.chmod(0o700)

    port = free_port()
    options = [f"--{name}={value}" for name, value in SETTINGS.items()]
    spec = ChildSpec(
        "postgres",
        [str(programs / "postgres"), "-D", str(cluster), "-p", str(port), *options],
        server_environment(),
        user.run_as,
        stop_signal=signal.SIGINT,  # On SIGTERM it would wait for every client to leave.
        is_server=True,
        before_start=lambda: clear_crash_leftovers(cluster),
    )
    server = f"postgresql://{USER}:{password}@{LOOPBACK}:{port}"

    def has_database() -> bool:
        try:
            with psycopg.connect(f"{server}/postgres", autocommit=True, connect_timeout=5) as connection:
                if not connection.execute("SELECT FROM pg_database WHERE datname = %s", [DATABASE]).rowcount:
                    connection.execute(f"CREATE DATABASE {DATABASE}")
        except psycopg.OperationalError as error:
            if "password authentication failed" in str(error):
                raise CannotStart(
                    f"Postgres refuses the password in {folder / 'secrets' / PASSWORD}. "
                    "Restore that file from the same backup as the database."
                ) from error
            return False
        return True

    supervisor.start_server(spec, has_database)
    return f"{server}/{DATABASE}"


def check_postgres(url: str) -> None:
    # Read as the settings read it, which is more freely than libpq would.
    parts = environ.Env.db_url_config(url)
    if "postgresql" not in parts.get("ENGINE", ""):
        raise CannotStart("DATABASE_URL must name a Postgres database: postgresql://user:password@host/name.")
    names = {"NAME": "dbname", "USER": "user", "PASSWORD": "password", "HOST": "host", "PORT": "port"}
    options = {"connect_timeout": 5, **parts.get("OPTIONS", {})}
    options |= {name: parts[key] for key, name in names.items() if parts.get(key)}
    try:
        psycopg.connect(**options).close()
    except psycopg.Error as error:
        raise CannotStart(
            "Cannot reach the Postgres that DATABASE_URL names. Start it, or unset DATABASE_URL to have one "
            f"run for you.\n    {str(error).splitlines()[0]}"
        ) from error


def has_tables(url: str) -> bool:
    with psycopg.connect(url) as connection:
        return bool(connection.execute("SELECT FROM pg_tables WHERE schemaname = 'public'").rowcount)


def postgres_user(cluster: Path | None = None) -> SystemUser:
    if not is_root():
        return SystemUser(os.geteuid(), os.getegid())
    if cluster and cluster.exists() and (owner := cluster.stat()).st_uid != 0:
        return SystemUser(owner.st_uid, owner.st_gid)
    for name in ("postgres", "nobody"):
        with suppress(KeyError):
            entry = pwd.getpwnam(name)
            return SystemUser(entry.pw_uid, entry.pw_gid)
    raise CannotStart(
        "Postgres will not run as root, and there is no user `postgres` or `nobody` to run it as. "
        "Add one of them, or run this as an ordinary user."
    )


@contextmanager
def temporary_folder() -> Iterator[Path]:
    """An empty folder that Postgres can reach, even where root's TMPDIR is closed to others."""
    usual = Path(tempfile.gettempdir())
    parent = usual if postgres_user().can_enter(usual) else "/tmp"
    with tempfile.TemporaryDirectory(prefix="seabattle-", dir=parent) as name:
        yield Path(name).resolve()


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


def create_cluster(supervisor: Supervisor, programs: Path, user: SystemUser, password: str) -> None:
    # Made aside and then moved, so that an interrupted first start leaves no half of a database.
    scratch = supervisor.folder / "postgres.new"
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir(mode=0o700)
    (scratch / "password").write_text(password)
    user.chown(scratch)
    user.chown(scratch / "password")
    command = [
        str(programs / "initdb"),
        f"--pgdata={scratch / 'cluster'}",
        f"--username={USER}",
        f"--pwfile={scratch / 'password'}",
        "--auth=scram-sha-256",
        "--encoding=UTF8",
        "--locale=C",  # Any other order of text can change with the system's libraries, and spoil indexes.
    ]
    initdb = supervisor.start(ChildSpec("initdb", command, server_environment(), user.run_as))
    supervisor.finish(initdb, "Could not create the database.")
    (scratch / "cluster").rename(cluster_path(supervisor.folder))
    shutil.rmtree(scratch)


def clear_crash_leftovers(cluster: Path) -> None:
    """Clear away what a killed Postgres leaves, any of which would keep the next from starting."""
    pid_file = cluster / "postmaster.pid"
    if not pid_file.exists():
        return
    with suppress(ValueError, psutil.NoSuchProcess):
        named = psutil.Process(int(pid_file.read_text().partition("\n")[0]))
        if is_alive(named) and named.name() == "postgres":
            return  # It may be another server, so leave Postgres to say whether the files are in use.
        pid_file.unlink()  # Postgres would take a zombie, or the id's next owner, for a running server.
    # A backend in the middle of a query outlives its server. All of them work in the cluster's folder.
    processes = psutil.process_iter(["name", "cwd"])
    kill([process for process in processes if process.info == {"name": "postgres", "cwd": str(cluster)}])
