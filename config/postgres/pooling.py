"""Telling whether DATABASE_URL leads to a pooler in transaction mode, such as PgBouncer."""

from contextlib import closing

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.base.base import BaseDatabaseWrapper

from config.data_folder import CannotStart

LOOKS = 3


def refuse_a_pooler(command: str) -> None:
    """Its bounds would cut a migration short, and pg_dump would leave its own settings to other clients."""
    with (
        closing(connections.create_connection(DEFAULT_DB_ALIAS)) as first,
        closing(connections.create_connection(DEFAULT_DB_ALIAS)) as second,
    ):
        seen = {(_backend(first), _backend(second)) for _ in range(LOOKS)}
    # With sessions of their own, two clients have two backends, and keep them.
    if len(seen) > 1 or len(set(seen.pop())) == 1:
        raise CannotStart(
            f"DATABASE_URL leads to a pooler in transaction mode, which `{command}` cannot work through. "
            f"Run `seabattle {command}` with a DATABASE_URL that goes straight to Postgres."
        )


def _backend(database: BaseDatabaseWrapper) -> int:
    with database.cursor() as cursor:
        cursor.execute("SELECT pg_backend_pid()")
        return int(cursor.fetchone()[0])
