"""How a subject's `tasks.py` declares background work. Any of it may run twice, late or not at all.

Work that is wanted often says `when` there is any: in querysets, of which one then has a row. A look at
those costs far less than a task does, so the workers of an idle service sleep.
"""

from collections.abc import Callable, Iterable
from enum import StrEnum
from functools import cache
from typing import Any, NamedTuple

from celery import shared_task
from django.db import connection
from django.db.models import QuerySet, Value

from core import sql

# It gives True if it has stopped with more to do, which an idle worker can then take up at once.
Work = Callable[[], bool | None]
Step = Callable[[], bool]
# Each queryset is compiled once, so it tells the time by `Now()`. Order it by the index that it should use.
When = Callable[[], Iterable[QuerySet[Any]]]


class Queue(StrEnum):
    """The first three have a worker each, so that thinking never delays a timer, nor analysis a move."""

    CLOCK = "clock"
    COMPUTER = "computer"
    ANALYSIS = "analysis"
    # The `analysis` worker takes from this and its own in turn, so a crowd of analyses never holds it up.
    UPKEEP = "upkeep"


class Periodic(NamedTuple):
    seconds: float
    queue: Queue
    when: When | None


class Sender(NamedTuple):
    step: Step
    rest: float
    when: When | None


SCHEDULE: dict[str, Periodic] = {}
# By the name of their thread.
SENDERS: dict[str, list[Sender]] = {}


def periodic(
    name: str, *, every: float, queue: Queue = Queue.CLOCK, when: When | None = None
) -> Callable[[Work], Work]:
    """A Celery task that beat sends every so many seconds, or with `when`, only if there is work for it."""

    def declare(work: Work) -> Work:
        SCHEDULE[name] = Periodic(every, queue, when)
        shared_task(name=name)(work)
        return work

    return declare


def sender(thread: str, *, rest: float, when: When | None = None) -> Callable[[Step], Step]:
    """Work that waits on other people's servers, and so would hold up a worker's one task at a time.

    A thread of the `analysis` worker calls it over and over, and rests whenever it finds nothing to do.
    It works from rows in Postgres, and needs neither Redis nor beat.
    """

    def declare(step: Step) -> Step:
        SENDERS.setdefault(thread, []).append(Sender(step, rest, when))
        return step

    return declare


def has_work(when: When | None) -> bool:
    return when is None or bool(sql.run(_look_for(when))[0].found)


@cache
def _look_for(when: When) -> str:
    """Not EXISTS, which drops the order, and may then read a whole table. Values are written in, so that
    one plan serves for good, even with a partial index.
    """
    firsts = [rows.values_list(Value(1))[:1].query.sql_with_params() for rows in when()]
    found = " OR ".join(f"({connection.ops.compose_sql(*first)}) IS NOT NULL" for first in firsts)  # type: ignore[attr-defined]
    return f"SELECT {found.replace('%', '%%')} AS found"
