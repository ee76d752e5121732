"""Tell whoever is listening, in any process, that something has been committed.

A wake-up may be lost: listeners also look for themselves. It may carry the new events, ready to
be sent as they are; without them a listener reads again.
"""

import secrets
import threading
import time
from collections.abc import Callable, Sequence
from functools import cache, partial
from queue import SimpleQueue

import orjson
from django.db import transaction

from core import redis_client
from core.shapes import Event

CHANNEL = "seabattle.wakeups"
ORIGIN = secrets.token_hex(8).encode()
SEND_AT_MOST_EVERY = 0.02
# For a web process whose last message reached only itself. It is how late a second one may first hear.
SEND_ALONE_EVERY = 0.25

Events = Sequence[Event]

# This process's own listeners hear at once, with or without Redis.
local_listeners: list[Callable[[str, Events], None]] = []
_outbox: SimpleQueue[tuple[str, Events]] = SimpleQueue()


def access_topic(account_id: str) -> str:
    """Woken when an account's tokens may have stopped working."""
    return f"access:{account_id}"


def wake(topic: str, events: Events = ()) -> None:
    # Not a `partial`: Django cannot log the failure of one, and would raise after all.
    transaction.on_commit(lambda: publish(topic, events), robust=True)


def publish(topic: str, events: Events) -> None:
    for listener in local_listeners:
        listener(topic, events)
    _outbox.put((topic, events))
    _start_sending()


@cache
def _start_sending() -> None:
    threading.Thread(target=_send_forever, name="wakeups", daemon=True).start()


def _send_forever() -> None:
    """No move waits for Redis. A lone wake-up goes at once, and those of a busy moment go together."""
    while True:
        waiting = [_outbox.get()]
        waiting += [_outbox.get() for _ in range(_outbox.qsize())]
        subscribers = redis_client.attempt(partial(_send, ORIGIN + orjson.dumps(waiting)))
        time.sleep(SEND_ALONE_EVERY if local_listeners and subscribers == 1 else SEND_AT_MOST_EVERY)


def _send(message: bytes) -> object:
    return redis_client.client().publish(CHANNEL, message)


def from_elsewhere(message: bytes) -> list[tuple[str, Events]]:
    """The wake-ups in a message, unless this process sent it."""
    return [] if message.startswith(ORIGIN) else orjson.loads(message[len(ORIGIN) :])
