"""How a subject's `tasks.py` declares background work. Any of it may run twice, late or not at all."""

from collections.abc import Callable
from enum import StrEnum
from typing import NamedTuple

from celery import shared_task

Work = Callable[[], None]
Step = Callable[[], bool]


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


SCHEDULE: dict[str, Periodic] = {}
# By the name of their thread, with the seconds that it rests when there is nothing to do.
SENDERS: dict[str, list[tuple[Step, float]]] = {}


def periodic(name: str, *, every: float, queue: Queue = Queue.CLOCK) -> Callable[[Work], Work]:
    """A Celery task that beat sends every so many seconds."""

    def declare(work: Work) -> Work:
        SCHEDULE[name] = Periodic(every, queue)
        shared_task(name=name)(work)
        return work

    return declare


def sender(thread: str, *, rest: float) -> Callable[[Step], Step]:
    """Work that waits on other people's servers, and so would hold up a worker's one task at a time.

    A thread of the `analysis` worker calls it over and over, and rests whenever it finds nothing to do.
    It works from rows in Postgres, and needs neither Redis nor beat.
    """

    def declare(step: Step) -> Step:
        SENDERS.setdefault(thread, []).append((step, rest))
        return step

    return declare
