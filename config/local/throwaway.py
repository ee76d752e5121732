"""A real Postgres and Redis that last as long as a test run or a benchmark."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from config.local.account import postgres_account
from config.local.postgres import start_postgres
from config.local.private import prepare_folder
from config.local.redis_server import start_redis
from config.local.supervisor import claim, supervising


@dataclass(frozen=True)
class Services:
    database_url: str
    redis_url: str


@contextmanager
def temporary_folder() -> Iterator[Path]:
    """An empty folder that Postgres can reach, even where root's TMPDIR is closed to others."""
    usual = Path(tempfile.gettempdir())
    parent = usual if postgres_account().can_enter(usual) else "/tmp"
    with tempfile.TemporaryDirectory(prefix="seabattle-", dir=parent) as name:
        yield Path(name).resolve()


@contextmanager
def throwaway_services() -> Iterator[Services]:
    """The database is empty, and its user may create others. DATABASE_URL and REDIS_URL play no part."""
    with temporary_folder() as folder:
        prepare_folder(folder)
        with supervising(folder, claim(folder), "throwaway", temporary=True) as supervisor:
            yield Services(start_postgres(supervisor), start_redis(supervisor))
