"""Time and concurrency, for tests with no worker."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

from django.db import connection
from django.utils import timezone

from games import tasks
from games.models import Heartbeat


def let_pass(moment):
    """Put the heartbeat ahead, so that whatever is due by then can expire."""
    Heartbeat.objects.update_or_create(defaults={"beat_at": moment})


def sweep_after(seconds):
    let_pass(timezone.now() + timedelta(seconds=seconds))
    tasks.sweep()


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
