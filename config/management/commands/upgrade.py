import shutil
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandError

from config import dumps
from config.data_folder import data_path
from config.management.commands.migrate import only_migrator
from config.postgres.pooling import refuse_a_pooler
from config.schema import read_schema

BACKUPS_KEPT = 3


class Command(BaseCommand):
    help = "Migrate the database to this version, after a backup into the data folder if that changes it."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        (schema := read_schema()).refuse_if_too_new()
        if not schema.needs_upgrade:
            self._migrate(verbosity=0)
            return
        refuse_a_pooler("upgrade")
        with only_migrator():
            schema = read_schema()  # Another upgrade may have had the lock.
            if schema.needs_upgrade and schema.applied:
                # Named by the schema, so that retries of a failing upgrade cannot push the first backup out.
                name = f"before-{settings.VERSION}-at-{len(schema.applied)}.dump"
                self._back_up(data_path() / "backups" / name)
            self._migrate(verbosity=1)

    def _migrate(self, verbosity: int) -> None:
        call_command("migrate", interactive=False, skip_checks=True, verbosity=verbosity)

    def _back_up(self, target: Path) -> None:
        folder = target.parent
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            for unfinished in folder.glob(f"{dumps.UNFINISHED}*"):
                shutil.rmtree(unfinished)
            dumps.dump_to(target)
        except (CommandError, OSError) as error:
            raise CommandError(
                f"Nothing was migrated, since no backup could be taken first. {error} "
                "If you have a backup of your own, run `seabattle migrate`."
            ) from None
        self.stdout.write(f"Backed up to {target}.")
        earlier = sorted(set(folder.glob("before-*.dump")) - {target}, key=lambda file: -file.stat().st_mtime)
        for backup in earlier[BACKUPS_KEPT - 1 :]:
            backup.unlink()
