"""Tell whoever is listening, in any process, that something has been committed.

A wake-up may be lost: listeners also look for themselves. It may carry the new events, ready to
be sent as they are; without them a listener reads again.
"""

import secrets
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import orjson
from django.db import transaction

from accounts import redis_link

CHANNEL = "seabattle.wakeups"
ORIGIN = secrets.token_hex(8)

Events = Sequence[dict[str, Any]]

# This process's own listeners hear at once, with or without Redis.
local_listeners: list[Callable[[str, Events], None]] = []


def access_topic(account_id: str) -> str:
    """Woken when an account's tokens may have stopped working."""
    return f"access:{account_id}"


def wake(topic: str, events: Events = ()) -> None:
    transaction.on_commit(partial(_publish, topic, events), robust=True)


def _publish(topic: str, events: Events) -> None:
    for listener in local_listeners:
        listener(topic, events)
    message = orjson.dumps([ORIGIN, topic, events])
    redis_link.attempt(lambda: redis_link.client().publish(CHANNEL, message))
