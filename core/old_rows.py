"""Clearing away rows that are no longer needed. Each subject's `tasks.py` says which are its own."""

from collections.abc import Callable, Iterable
from datetime import datetime
from typing import Any

from django.db.models import QuerySet

from core.background import Queue, Work, periodic
from core.sql import database_time

BATCH = 500
EVERY_SECONDS = 900


def old_rows(name: str) -> Callable[[Callable[[datetime], Iterable[QuerySet[Any]]]], Work]:
    """Declares a periodic task that deletes the rows which a function, given the time, finds too old."""

    def declare(find: Callable[[datetime], Iterable[QuerySet[Any]]]) -> Work:
        @periodic(name, every=EVERY_SECONDS, queue=Queue.UPKEEP)
        def clear() -> None:
            for rows in find(database_time()):
                # A batch at a time, so that no lock is held for long.
                while batch := list(rows.values_list("pk", flat=True)[:BATCH]):
                    rows.model.objects.filter(pk__in=batch).delete()

        return clear

    return declare
