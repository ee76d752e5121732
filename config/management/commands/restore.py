import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import connection

from accounts.models import Account, Kind
from config import dumps
from config.postgres.pooling import refuse_a_pooler


class Command(BaseCommand):
    help = "Load a backup into a service that has no accounts yet, and migrate it to this version."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", help="a file that `backup` wrote, or - for standard input")

    def handle(self, *args: Any, file: str, **options: Any) -> None:
        refuse_a_pooler("restore")
        # A new service makes house bots by itself. They are told by columns that every release has.
        users = Account.objects.exclude(
            kind=Kind.BOT, password__startswith=UNUSABLE_PASSWORD_PREFIX, deleted_at=None
        )
        tables = set(connection.introspection.table_names())
        if foreign := tables - {*connection.introspection.django_table_names(), "django_migrations"}:
            raise CommandError(f"This database has tables that are not Sea Battle's, such as {min(foreign)}.")
        if Account._meta.db_table in tables and users.exists():
            raise CommandError("This service has accounts already. Restore into an empty one.")
        with tempfile.NamedTemporaryFile() as piped:
            if file == "-":
                shutil.copyfileobj(sys.stdin.buffer, piped)
                piped.flush()
            self._restore(Path(piped.name if file == "-" else file).expanduser().absolute())
        self.stdout.write(f"Restored {users.count()} accounts and their games.")

    def _restore(self, backup: Path) -> None:
        # Reading it through finds a file that is cut short, or no backup, before anything changes.
        dumps.read_through(backup)
        with connection.cursor() as cursor:
            for table in connection.introspection.table_names():
                cursor.execute(f"DROP TABLE {connection.ops.quote_name(table)} CASCADE")
        try:
            dumps.restore(backup)
        finally:
            call_command("migrate", verbosity=0)
