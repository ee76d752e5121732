"""A Postgres of our own, or a check of the one that the user named."""

import signal

import environ
import psycopg

from config.local.account import postgres_account
from config.local.child import Recipe
from config.local.cluster import (
    USER,
    cluster_path,
    create_cluster,
    major_version,
    release_cluster,
    server_environment,
)
from config.local.errors import CannotStart
from config.local.ports import LOOPBACK, free_port
from config.local.private import secret
from config.local.programs import find_postgres
from config.local.supervisor import Supervisor

DATABASE = "seabattle"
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
    account = postgres_account(cluster)
    account.must_enter(folder, "SEABATTLE_DATA")
    programs = find_postgres(supervisor, account, major_version(cluster))
    supervisor.ledger.postgres_programs = str(programs)
    password = secret(folder, PASSWORD)
    if not cluster.exists():
        create_cluster(supervisor, programs, account, password)
    elif account.switch and cluster.stat().st_uid == 0:  # Restored by root with a plain copy.
        for path in [cluster, *cluster.rglob("*")]:
            account.take(path)
    cluster.chmod(0o700)

    port = free_port()
    options = [f"--{name}={value}" for name, value in SETTINGS.items()]
    recipe = Recipe(
        "postgres",
        [str(programs / "postgres"), "-D", str(cluster), "-p", str(port), *options],
        server_environment(),
        account.switch,
        stop_signal=signal.SIGINT,  # On SIGTERM it would wait for every client to leave.
        is_server=True,
        before_start=lambda: release_cluster(cluster),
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

    supervisor.start_server(recipe, has_database)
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
