"""Asking a worker for something. The request may be lost: the sweep, or whoever wants it, asks again.

Celery's queue is first come, first served. So each job is also listed in Redis with who asked for it,
and a task does whichever job is next in turn, which need not be the one that it was sent for.
"""

import threading
import time
from collections.abc import Callable
from enum import StrEnum
from functools import partial
from typing import Any, NamedTuple

import orjson
from cachetools import LRUCache
from celery import current_app
from django.db import transaction

from core import redis_client
from core.addresses import current_address

EXPIRES_SECONDS = 30

_thread = threading.local()
_served_at: LRUCache[tuple[object, ...], float] = LRUCache(10_000)


class Job(StrEnum):
    COMPUTER_SHOT = "games.computer_shot"
    ANALYSE = "games.analyse"


class Asker(NamedTuple):
    """`address` is empty for the sweep, and `account_id` for someone with no token."""

    address: str
    account_id: str
    asked_at: float
    quick: bool = False

    @property
    def turns(self) -> list[tuple[object, ...]]:
        """Whose turn the job takes, the widest first."""
        return [(self.quick,), (self.quick, self.address), (self.quick, self.address, self.account_id)]


def send_after_commit(job: Job, *arguments: Any, account_id: str | None = None, quick: bool = False) -> None:
    asker = Asker(current_address.get(), account_id or "", time.time(), quick)
    transaction.on_commit(lambda: redis_client.attempt(partial(_send, job, arguments, asker)), robust=True)


def do_next(job: Job, work: Callable[..., None], *sent_for: Any) -> None:
    """Quick jobs take turns with the rest. Within each kind so do addresses, and the accounts at one."""
    arguments, address = redis_client.attempt(partial(_claim_next, job)) or (sent_for, "")
    # What follows from this job, such as another shot after a hit, waits for the same address's turn.
    marked = current_address.set(address)
    try:
        work(*arguments)
    finally:
        current_address.reset(marked)


def is_waiting(job: Job) -> bool:
    """Whether anyone has lately asked for this job, and no worker has begun it."""
    listed: Any = redis_client.attempt(lambda: redis_client.client().hvals(_list_of(job)))
    return any(time.time() - Asker(*orjson.loads(asker)).asked_at < EXPIRES_SECONDS for asker in listed or ())


def _claim_next(job: Job) -> tuple[list[Any], str] | None:
    client, now = redis_client.client(), time.time()
    listed: dict[bytes, bytes] = client.hgetall(_list_of(job))  # type: ignore[assignment]
    waiting = {arguments: Asker(*orjson.loads(asker)) for arguments, asker in listed.items()}

    def place(arguments: bytes) -> tuple[float, ...]:
        asker = waiting[arguments]
        return *(_served_at.get(turn, 0) for turn in asker.turns), asker.asked_at

    for arguments in sorted(waiting, key=place):
        asker = waiting[arguments]
        # Of two workers, only one removes it.
        if client.hdel(_list_of(job), arguments.decode()) and now - asker.asked_at < EXPIRES_SECONDS:
            _served_at.update(dict.fromkeys(asker.turns, now))
            return orjson.loads(arguments), asker.address
    return None


def _list_of(job: Job) -> str:
    return f"seabattle.waiting.{job}"


def _send(job: Job, arguments: tuple[Any, ...], asker: Asker) -> None:
    listed = orjson.dumps(arguments).decode()
    redis_client.client().hsetnx(_list_of(job), listed, orjson.dumps(tuple(asker)).decode())
    # Celery's own connections wait seconds for a frozen Redis, as a worker should and a request must not.
    connection = vars(_thread).pop("connection", None) or current_app.connection_for_write(
        transport_options={**redis_client.TIMEOUTS, "max_retries": 0}
    )
    try:
        current_app.send_task(
            job.value,
            arguments,
            connection=connection,
            expires=EXPIRES_SECONDS,
            retry=False,
            ignore_result=True,
        )
    except BaseException:
        connection.collect()
        raise
    _thread.connection = connection
