"""Whether this code can run on the database as it is. `docs/developing/migrations.md` has the rules."""

from typing import NamedTuple

from django.conf import settings
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from packaging.version import Version

from config.data_folder import CannotStart

# The oldest release whose processes can run beside this one's. A test holds it to the changelog.
OLDEST_BESIDE = "0.3.0"
# `migrate` records that among the applied migrations, under this label, for earlier releases to read.
# Django's own table is there before any migration, and Django passes over a label that is no app's.
OLDEST_LABEL = "oldest_release"


class Schema(NamedTuple):
    """Migrations, by name, and the oldest release that may run on them."""

    applied: list[str]
    missing: list[str]
    unknown: list[str]
    oldest_release: Version

    @property
    def needs_upgrade(self) -> bool:
        return bool(self.missing) or self.oldest_release < Version(OLDEST_BESIDE)

    def refuse_if_too_new(self) -> None:
        if self.oldest_release > Version(settings.VERSION):
            raise CannotStart(
                f"A later Sea Battle has migrated the database, which now needs {self.oldest_release} or "
                f"later. This is {settings.VERSION}. Run the later version, or restore the backup from "
                "before the upgrade."
            )
        if self.needs_upgrade:
            self.refuse_if_ahead()

    def refuse_if_ahead(self) -> None:
        """Only code that knows every applied migration may change the schema."""
        if self.unknown:
            raise CannotStart(
                f"A later Sea Battle than this {settings.VERSION} has migrated the database "
                f"({self.unknown[0]}). Run that version, or restore the backup from before the upgrade."
            )

    def refuse_unless_it_fits(self) -> None:
        self.refuse_if_too_new()
        if self.needs_upgrade:
            raise CannotStart(
                f"The database is not yet migrated to Sea Battle {settings.VERSION}. "
                f"Stop any processes of a version before {OLDEST_BESIDE}, and run `seabattle upgrade`."
            )


def read_schema() -> Schema:
    loader = MigrationLoader(connection)
    applied = {key for key in loader.applied_migrations if key[0] != OLDEST_LABEL}
    releases = [Version(name) for label, name in loader.applied_migrations if label == OLDEST_LABEL]
    squashed = {replaced for migration in loader.disk_migrations.values() for replaced in migration.replaces}
    known = loader.disk_migrations.keys() | squashed
    # An app that is no longer installed leaves its rows behind.
    unknown = {key for key in applied - known if key[0] in loader.migrated_apps}
    return Schema(
        applied=sorted(map(".".join, applied)),
        missing=sorted(map(".".join, loader.graph.nodes.keys() - applied)),
        unknown=sorted(map(".".join, unknown)),
        oldest_release=max(releases, default=Version("0")),
    )


def shut_out_older_releases() -> None:
    if read_schema().oldest_release < Version(OLDEST_BESIDE):
        MigrationRecorder(connection).record_applied(OLDEST_LABEL, OLDEST_BESIDE)
