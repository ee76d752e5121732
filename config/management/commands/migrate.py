"""Django's `migrate`, made safe to run during play, and twice at once."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any

from django.contrib.postgres.operations import AddIndexConcurrently
from django.core.management.commands import migrate
from django.db import OperationalError, connection

from config.postgres.pooling import refuse_a_pooler
from config.schema import read_schema, shut_out_older_releases
from core.sql import is_lock_timeout

# While a migration waits for a table's lock, every later query of that table waits behind it.
LOCK_MILLISECONDS = 100
RETRY_SECONDS = 1
ADVISORY_LOCK = int.from_bytes(b"migrate")


@contextmanager
def only_migrator() -> Iterator[None]:
    """It polls, since a concurrent index waits for every running statement, even one that waits for this."""
    while not _select("pg_try_advisory_lock(%s)", ADVISORY_LOCK):
        time.sleep(RETRY_SECONDS)
    try:
        yield
    finally:
        if connection.is_usable():
            _select("pg_advisory_unlock(%s)", ADVISORY_LOCK)


class Command(migrate.Command):
    def handle(self, *args: Any, **options: Any) -> None:
        (schema := read_schema()).refuse_if_too_new()
        chosen = options["app_label"] or options["prune"]
        if options["plan"] or options["check_unapplied"]:
            super().handle(*args, **options)
        elif schema.needs_upgrade or chosen:
            refuse_a_pooler("migrate")
            with only_migrator():
                (schema := read_schema()).refuse_if_too_new()
                schema.refuse_if_ahead()
                shut_out_older_releases()  # First, so that it holds if a migration fails.
                self._migrate_between_moves(*args, **options)
        elif not schema.unknown:
            super().handle(*args, **options)  # It still adds any missing permission.
        elif options["verbosity"]:
            self.stdout.write("No migrations to apply. The next release has migrated the database.")

    def _migrate_between_moves(self, *args: Any, **options: Any) -> None:
        """A migration that cannot get a lock at once is rolled back, and tried again until it can."""
        for tries in count():
            try:
                super().handle(*args, **options)
                return
            except OperationalError as error:
                if not is_lock_timeout(error):
                    raise
            if not tries:
                self.stderr.write("\nWaiting for a table that is in long use, as by a backup or a vacuum.")
            time.sleep(RETRY_SECONDS)

    def migration_progress_callback(self, action: str, migration: Any = None, fake: bool = False) -> None:
        super().migration_progress_callback(action, migration, fake)
        if action in ("apply_start", "unapply_start"):
            # A migration with no transaction only builds or drops an index. That waits, but blocks nobody.
            _select(
                "set_config('lock_timeout', %s, false)", str(LOCK_MILLISECONDS if migration.atomic else 0)
            )
        elif action in ("apply_success", "unapply_success"):
            _select("set_config('lock_timeout', '0', false)")
        if action == "apply_start" and not (fake or migration.atomic):
            _drop_unfinished_indexes(migration.operations)


def _drop_unfinished_indexes(operations: list[Any]) -> None:
    """A concurrent build that was interrupted leaves an invalid index, in the way of the next try."""
    with connection.cursor() as cursor:
        for operation in operations:
            if isinstance(operation, AddIndexConcurrently):
                name = connection.ops.quote_name(operation.index.name)
                cursor.execute(f"DROP INDEX CONCURRENTLY IF EXISTS {name}")


def _select(call: str, *values: Any) -> Any:
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {call}", values)
        return cursor.fetchone()[0]
