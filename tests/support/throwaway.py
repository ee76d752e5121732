"""A real Postgres and Redis that last as long as a test run or a benchmark."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from config.data_folder import prepare_folder
from tests.support.service import clean_environment
from tests.support.template import copy_template
from tools.serve.postgres import start_postgres, temporary_folder
from tools.serve.redis import start_redis
from tools.serve.supervisor import lock_folder, supervising


@dataclass(frozen=True)
class Services:
    database_url: str
    redis_url: str


@contextmanager
def throwaway_services(*, migrated: bool = False) -> Iterator[Services]:
    """The database is empty, or a copy of the run's `migrated` template. Its user may create others.

    DATABASE_URL and REDIS_URL play no part.
    """
    with temporary_folder() as folder:
        prepare_folder(folder)
        if migrated:
            copy_template(folder, clean_environment())
        with supervising(folder, lock_folder(folder), "throwaway", temporary=True) as supervisor:
            yield Services(start_postgres(supervisor), start_redis(supervisor))
