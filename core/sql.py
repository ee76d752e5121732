"""Hand-written statements, for the paths on which the ORM would cost more than Postgres does."""

import threading
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

import orjson
from django.db import DEFAULT_DB_ALIAS, InterfaceError, OperationalError, connections
from django.db.models import Model
from psycopg.errors import IdleInTransactionSessionTimeout, LockNotAvailable, ReadOnlySqlTransaction
from psycopg.rows import namedtuple_row

from core.drafts import require_a_thread

_cursors = threading.local()


def run(statement: str, values: Sequence[Any] | Mapping[str, Any] = ()) -> list[Any]:
    """Its rows, as named tuples. `statement` must be a constant, since each thread keeps a cursor for it.

    A new cursor has to look up how to convert each value and column, which is an eighth of a shot's CPU.
    """
    require_a_thread()
    database = connections[DEFAULT_DB_ALIAS]
    database.close_if_health_check_failed()
    kept, key = vars(_cursors), f"{statement} logged" if database.queries_logged else statement
    cursor = kept.get(key)
    if cursor is None or cursor.connection is not database.connection:
        cursor = kept[key] = database.cursor()
        cursor.cursor.row_factory = namedtuple_row
    cursor.execute(statement, values)
    return [] if cursor.rownumber is None else cursor.fetchall()


def as_json(value: object) -> str:
    """For a placeholder written `%s::text::jsonb`."""
    return orjson.dumps(value).decode()


def insert(rows: Sequence[Model]) -> None:
    """`bulk_create` with less work in Python, for rows of one model whose keys and values are all given."""
    if rows:
        table, fields = rows[0]._meta.db_table, rows[0]._meta.concrete_fields
        values = [{field.column: getattr(row, field.attname) for field in fields} for row in rows]
        columns, source = ", ".join(values[0]), f"jsonb_populate_recordset(NULL::{table}, %s::text::jsonb)"
        statement = f"INSERT INTO {table} ({columns}) SELECT {columns} FROM {source}"
        run(statement, [as_json(values)])


def is_lock_timeout(error: BaseException) -> bool:
    return isinstance(error.__cause__, LockNotAvailable)


def is_database_failure(error: BaseException) -> bool:
    """Whether Postgres is away, slow, full or read-only, and no one row or statement is to blame."""
    if isinstance(error, OperationalError | InterfaceError):
        return not is_lock_timeout(error)
    return isinstance(error.__cause__, IdleInTransactionSessionTimeout | ReadOnlySqlTransaction)


def database_time() -> datetime:
    """The one clock that all processes share, in whole milliseconds."""
    now: datetime = run("SELECT date_trunc('milliseconds', clock_timestamp()) AS now")[0].now
    return now
