"""Jobs: work that a caller asks a worker for. The request may be lost, so whoever wants it asks again.

Celery's queue is first come, first served. So each job is also queued in Redis, by the rule of `core.turns`,
and a task does whichever job is next in turn, which need not be the one that it was sent for.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial, wraps
from typing import Any, TypeVar, cast

import orjson
from celery import current_app, shared_task
from django.db import transaction

from core import redis_client, shared_turns
from core.addresses import current_address
from core.background import Queue
from core.turns import Asker

EXPIRES_SECONDS = 30

_thread = threading.local()

Work = TypeVar("Work", bound=Callable[..., None])

QUEUES: dict[str, Queue] = {}


def job(name: str, *, queue: Queue) -> Callable[[Work], Work]:
    """Declares, in a subject's `tasks.py`, work that `send_after_commit` can ask for by this name."""

    def declare(work: Work) -> Work:
        @wraps(work)
        def next_in_turn(*sent_for: Any) -> None:
            _do_next(name, work, sent_for)

        QUEUES[name] = queue
        shared_task(name=name)(next_in_turn)
        return cast(Work, next_in_turn)

    return declare


def send_after_commit(
    name: str, *arguments: Any, account_id: str | None = None, quick: bool = False, may_be_lost: bool = True
) -> None:
    """Quick jobs take turns with the rest. The sweep has no address, and a visitor no account.

    Unless an earlier task `may_be_lost`, none is sent for a job that this caller has waiting already.
    """
    send = partial(_send, name, arguments, Asker(current_address.get(), account_id or ""), quick, may_be_lost)
    transaction.on_commit(lambda: redis_client.attempt(send), robust=True)


def _do_next(name: str, work: Callable[..., None], sent_for: tuple[Any, ...]) -> None:
    taken = redis_client.attempt(partial(shared_turns.take, name))
    arguments, address = (orjson.loads(taken[0]), taken[1]) if taken else (sent_for, "")
    # What follows from this job, such as another shot after a hit, waits for the same address's turn.
    marked = current_address.set(address)
    try:
        work(*arguments)
    finally:
        current_address.reset(marked)


def is_waiting(name: str) -> bool:
    """Whether anyone has lately asked for this job, and no worker has begun it."""
    return bool(redis_client.attempt(partial(shared_turns.has_work, name)))


@contextmanager
def claimed(work: str) -> Iterator[bool]:
    """False while another worker is at it. For work that may be repeated, and is too long to hold a lock."""
    key, client = f"seabattle.claims.{work}", redis_client.client()
    ours = not redis_client.attempt(lambda: not client.set(key, 1, nx=True, ex=EXPIRES_SECONDS))
    try:
        yield ours
    finally:
        if ours:
            redis_client.attempt(lambda: client.delete(key))


def _send(name: str, arguments: tuple[Any, ...], asker: Asker, quick: bool, may_be_lost: bool) -> None:
    added = shared_turns.put(
        name, orjson.dumps(arguments).decode(), "quick" if quick else "slow", asker, EXPIRES_SECONDS
    )
    if not (added or may_be_lost):
        return
    # Celery's own connections wait seconds for a frozen Redis, as a worker should and a request must not.
    connection, failure = vars(_thread).pop("connection", (None, None))
    if connection and failure != redis_client.last_failure():
        connection.collect()  # Finding it dead would make the whole process go without Redis once more.
        connection = None
    connection = connection or current_app.connection_for_write(
        transport_options={**redis_client.TIMEOUTS, "max_retries": 0}
    )
    try:
        current_app.send_task(
            name,
            arguments,
            connection=connection,
            expires=EXPIRES_SECONDS,
            retry=False,
            ignore_result=True,
        )
    except BaseException:
        connection.collect()
        raise
    _thread.connection = connection, redis_client.last_failure()
