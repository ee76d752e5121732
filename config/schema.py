"""Whether the database's schema is the one that this code was written for."""

from typing import NamedTuple

from django.conf import settings
from django.db import connection
from django.db.migrations.loader import MigrationLoader

from config.data_folder import CannotStart


class Schema(NamedTuple):
    """Migrations, by name."""

    applied: list[str]
    missing: list[str]
    unknown: list[str]

    def refuse_if_newer(self) -> None:
        if self.unknown:
            raise CannotStart(
                f"A later Sea Battle than this {settings.VERSION} has migrated the database "
                f"({self.unknown[0]}). Run that version, or restore the backup from before the upgrade."
            )

    def refuse_unless_it_fits(self) -> None:
        self.refuse_if_newer()
        if self.missing:
            raise CannotStart(
                f"The database is not yet migrated to Sea Battle {settings.VERSION} ({self.missing[0]}). "
                "Stop any processes of an earlier version, and run `seabattle upgrade`."
            )


def read_schema() -> Schema:
    loader = MigrationLoader(connection)
    applied, on_disk = set(loader.applied_migrations), loader.disk_migrations
    squashed = {replaced for migration in on_disk.values() for replaced in migration.replaces}
    # An app that is no longer installed leaves its rows behind.
    unknown = {key for key in applied.difference(on_disk, squashed) if key[0] in loader.migrated_apps}
    missing = loader.graph.nodes.keys() - applied
    return Schema(*(sorted(map(".".join, keys)) for keys in (applied, missing, unknown)))
