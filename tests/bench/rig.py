"""What the benchmarks of the whole service share. Importing this sets Django up."""

import os
from contextlib import contextmanager
from statistics import median

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
django.setup()

from django.conf import settings  # noqa: E402
from django.db import connection  # noqa: E402
from environ import Env  # noqa: E402

from config.web import allow_many_connections  # noqa: E402
from tests.support.players import Api  # noqa: E402
from tests.support.service import ROLES, Service  # noqa: E402
from tools.bench.load import Usage  # noqa: E402


@contextmanager
def service(**changed):
    """The real `serve` with its rate limits off. This process's own Django then uses its database."""
    allow_many_connections()
    environment = {
        f"SEABATTLE_{name}": str(value) for name, value in {"RATE_LIMITS": "off", **changed}.items()
    }
    with Service(environment) as running, Api(running.url) as api:
        use_database_of(running)
        yield running, api


def use_database_of(running):
    connection.close()
    address = Env.db_url_config(running.database_url)
    settings.DATABASES["default"].update(
        {key: address[key] for key in ("NAME", "USER", "PASSWORD", "HOST", "PORT")}
    )
    settings.REDIS_URL = running.redis_url


def usage_of(running, roles=ROLES):
    return Usage({role: running.pid(role) for role in roles})


def spread(values):
    """The median of several runs, and their range."""
    return f"{median(values):.4g} ({min(values):.4g} to {max(values):.4g})"


def percentile(values, share):
    return sorted(values)[min(int(share * len(values)), len(values) - 1)]
