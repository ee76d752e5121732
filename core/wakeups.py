"""Tell whoever is listening, in any process, that something has been committed.

A wake-up may be lost: listeners also look for themselves. It may carry the new events, ready to
be sent as they are; without them a listener reads again. Each topic has a channel in Redis, to which
a web process subscribes while it has listeners for it.
"""

import secrets
import threading
import time
from collections.abc import Callable, Sequence
from functools import cache, partial
from queue import SimpleQueue
from typing import Any

import orjson
from django.db import transaction

from core import redis_client
from core.shapes import Event

_PREFIX = "seabattle.wakeups."
# Every web process listens to these two.
STALLS_TOPIC = "stalls"
PEERS_TOPIC = "peers"
ORIGIN = secrets.token_hex(8).encode()
SEND_AT_MOST_EVERY = 0.02
# For a web process that last found itself the only one. It is how late a second one may first hear.
SEND_ALONE_EVERY = 0.25

Events = Sequence[Event]

# This process's own listeners hear at once, with or without Redis.
local_listeners: list[Callable[[str, Events], None]] = []
# The topics for which Redis counts this process among the subscribers.
subscribed: set[str] = set()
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
        web_processes = redis_client.attempt(partial(_send, waiting))
        time.sleep(SEND_ALONE_EVERY if local_listeners and web_processes == 1 else SEND_AT_MOST_EVERY)


def _send(waiting: Sequence[tuple[str, Events]]) -> int:
    """Only what another process listens for. Gives the number of web processes."""
    topics = list({STALLS_TOPIC, *(topic for topic, _ in waiting)})
    client, own = redis_client.client(), subscribed.intersection(topics)
    counted: Any = client.pubsub_numsub(*map(channel_of, topics))
    subscribers = {topic: count for topic, (_, count) in zip(topics, counted, strict=True)}
    with client.pipeline(transaction=False) as pipeline:
        for topic, events in waiting:
            if subscribers[topic] > (topic in own):
                pipeline.publish(channel_of(topic), ORIGIN + orjson.dumps(events))
        pipeline.execute()
    return int(subscribers[STALLS_TOPIC])


def channel_of(topic: str) -> str:
    return _PREFIX + topic


def topic_of(channel: bytes) -> str:
    return channel.decode().removeprefix(_PREFIX)


def from_elsewhere(message: bytes) -> Events | None:
    """The events in a message, or None if this process sent it."""
    return None if message.startswith(ORIGIN) else orjson.loads(message[len(ORIGIN) :])
