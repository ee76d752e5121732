"""Each fixture here runs on a real Postgres and Redis. A test that asks for none starts nothing."""

import gc
import logging
import os
import sys
from contextlib import ExitStack

import environ
import httpx
import pytest
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import connection

from config.postgres.base import limit_waits
from core import redis_client
from manage import YOUNG_OBJECTS
from tests.support.mail import Mailbox
from tests.support.players import Api, WaitsItsTurn
from tests.support.service import Service, shared_numba_cache
from tests.support.template import keeping_a_template
from tests.support.throwaway import throwaway_services
from tests.support.web import WebThread

os.environ.update(shared_numba_cache())
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Its other threads would spin in each process that loads NumPy.
# Without cached bytecode, every worker and every program that a test starts would compile its imports anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False


def pytest_configure(config):
    if not hasattr(config, "workerinput"):
        stack = ExitStack()
        stack.enter_context(keeping_a_template())
        config.add_cleanup(stack.close)


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """What is imported stays for good, so no collection of garbage need look through it, now or later."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.set_threshold(YOUNG_OBJECTS)
        gc.enable()


def pytest_xdist_auto_num_workers():
    """Many tests mostly wait, for a timer or for another process."""
    return 2 * (os.cpu_count() or 1)


def pytest_collection_modifyitems(items):
    """Those that start services go first, so that the run does not end with one worker on a long test."""
    slow = (
        "tests/e2e",
        "tests/sandbox",
        "tests/tools",
        "tests/compatibility",
        "tests/config",
        "tests/browser",
        "tests/client",
    )
    for item in filter(shares_a_service, items):
        assert pytest.mark.xdist_group("shared_serve").mark in item.iter_markers(), item.nodeid
    items.sort(key=lambda item: (not shares_a_service(item), not item.nodeid.startswith(slow)))


def shares_a_service(item):
    return item is not None and "shared_serve" in item.fixturenames


@pytest.hookimpl(wrapper=True)
def pytest_runtest_teardown(item, nextitem):
    """Left running after its last test, the shared service would take a tenth of a core to the end."""
    shared = item.funcargs.get("shared_serve")
    try:
        return (yield)
    finally:
        if shared and not shares_a_service(nextitem):
            shared[0].stop()


@pytest.fixture(scope="session")
def django_db_setup():
    with throwaway_services(migrated=True) as services:
        address = environ.Env.db_url_config(services.database_url)
        settings.DATABASES["default"].update(
            {key: address[key] for key in ("NAME", "USER", "PASSWORD", "HOST", "PORT")}
        )
        settings.REDIS_URL = services.redis_url
        settings.SECRET_KEY = "for tests"
        limit_waits()
        yield


@pytest.fixture
def database(django_db_setup, django_db_blocker, settings):
    """Real commits, so that locks, constraints and after-commit work are all as in service."""
    logging.getLogger("seabattle.requests").setLevel(logging.WARNING)
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    with django_db_blocker.unblock():
        yield
        # Deleting a few rows is far quicker than the TRUNCATE of Django's own test cases.
        ours = [
            name
            for name in connection.introspection.table_names()
            if not name.startswith(("auth_", "django_"))
        ]
        with connection.cursor() as cursor:
            deletions = ", ".join(
                f"gone_{name} AS (DELETE FROM {name})" for name in [*ours, "django_admin_log"]
            )
            cursor.execute("SET session_replication_role = replica")  # No trigger stands in the way.
            cursor.execute(f"WITH {deletions} SELECT")
            cursor.execute("RESET session_replication_role")
        redis_client.client().flushdb()


@pytest.fixture
def api(database, settings, tmp_path):
    """The API in this process. No worker runs: tests call the tasks themselves."""
    settings.STATIC_ROOT = tmp_path
    with Api("http://testserver", transport=httpx.WSGITransport(get_wsgi_application())) as api:
        yield api


@pytest.fixture
def web(database, settings, tmp_path):
    """The web process's router and server, on a thread of this process. No worker runs."""
    settings.STATIC_ROOT = tmp_path
    with WebThread() as web:
        yield web


@pytest.fixture
def ada(api):
    return api.account("ada")


@pytest.fixture
def bob(api):
    return api.account("bob")


@pytest.fixture
def eve(api):
    return api.account("eve")


@pytest.fixture(scope="session")
def mailbox():
    with Mailbox() as mailbox:
        yield mailbox


@pytest.fixture(scope="session")
def shared_serve(mailbox):
    """One real `serve` and its API, for the tests in `xdist_group("shared_serve")`, which run in turn.

    Each leaves it running and its queue empty, and takes no fixed username that another takes.
    """
    timers = {f"SEABATTLE_{name}_SECONDS": "600" for name in ("PLACE", "SHOT", "AWAY")}
    outside = {"SEABATTLE_WEBHOOK_NETWORKS": "127.0.0.0/8", "EMAIL_URL": mailbox.url}
    with Service(timers | outside) as service, Api(service.url, auth=WaitsItsTurn()) as api:
        yield service, api


@pytest.fixture(scope="module")
def serve():
    """Starts the real `serve` with these settings, until the module ends. Gives it and its API."""
    with ExitStack() as stack:

        def start(*, durable=False, **changed):
            env = {f"SEABATTLE_{name}": str(value) for name, value in changed.items()}
            service = stack.enter_context(Service(env, durable=durable))
            return service, stack.enter_context(Api(service.url, auth=WaitsItsTurn()))

        yield start
