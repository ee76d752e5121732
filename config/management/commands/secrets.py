import secrets
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

# Tasks pile up while a worker is down, and anything in Redis may be lost.
REDIS_MEMORY = "maxmemory 256mb\nmaxmemory-policy allkeys-lru\n"


class Command(BaseCommand):
    help = "Write the passwords and keys that docker-compose.yml needs to a folder, keeping any there."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("folder", type=Path)

    def handle(self, *args: Any, folder: Path, **options: Any) -> None:
        def keep(name: str, text: str | None = None) -> str:
            file = folder / name
            if not file.exists():
                unfinished = file.with_name(name + ".new")
                unfinished.write_text(text or secrets.token_hex(32))
                # Postgres and Redis read them as other users. Only the service's containers mount the folder.
                unfinished.chmod(0o644)
                unfinished.replace(file)
            return file.read_text().strip()

        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            postgres, redis = keep("postgres_password"), keep("redis_password")
            keep("database_url", f"postgres://seabattle:{postgres}@postgres:5432/seabattle")
            keep("redis_url", f"redis://:{redis}@redis:6379/0")
            keep("redis.conf", f'requirepass {redis}\nsave ""\n{REDIS_MEMORY}')
            keep("secret_key")
            keep("metrics_token")
        except OSError as error:
            raise CommandError(f"Cannot write to {folder}: {error}") from None
