"""Calls that race each other."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Barrier

import psycopg
from django.db import connection


def at_once(*calls):
    """Each call's result, from a thread and a database connection of its own, all let go together."""
    barrier = Barrier(len(calls))

    def run(call):
        try:
            connection.ensure_connection()
            barrier.wait(30)
            return call()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(calls)) as threads:
        return list(threads.map(run, calls))


@contextmanager
def holding(statement, *values, url=None):
    """The statement's locks, held by another session: in the tests' database, or in the one at `url`."""
    with psycopg.connect(url or "", **({} if url else _address())) as session:
        session.execute(statement, values or None)
        yield session


def _address():
    parts = connection.get_connection_params()
    return {name: parts[name] for name in ("dbname", "user", "password", "host", "port")}
