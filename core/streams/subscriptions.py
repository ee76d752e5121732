"""Other processes' wake-ups, for the topics to which this one has listeners."""

import asyncio
import logging
from collections.abc import Callable, Collection

import redis.asyncio
from django.conf import settings
from redis.asyncio.client import PubSub

from core import redis_client, wakeups

# A topic is dropped once two looks running have found it idle, since held requests come and go.
LOOK_FOR_IDLE_EVERY = 15
ALWAYS = (wakeups.STALLS_TOPIC, wakeups.PEERS_TOPIC)

logger = logging.getLogger(__name__)


class Subscriptions:
    """`in_use` is the topics that have listeners, and changes with them."""

    def __init__(self, in_use: Collection[str]) -> None:
        self._in_use = in_use
        self._topics = set(ALWAYS)
        self._idle: set[str] = set()
        self._unconfirmed: set[str] = set()
        self._changed = asyncio.Event()
        self._changes: set[str] = set()

    def want(self, topic: str) -> None:
        self._idle.discard(topic)
        if topic not in self._topics:
            self._topics.add(topic)
            self._unconfirmed.add(topic)
            self._changes.add(topic)
            self._changed.set()

    async def drop_the_idle(self) -> None:
        self._topics -= self._idle
        self._changes |= self._idle
        self._changed.set()
        self._idle = self._topics.difference(self._in_use, ALWAYS)

    async def follow(self, hear: Callable[[str, wakeups.Events], None]) -> None:
        while True:
            client = redis.asyncio.Redis.from_url(
                settings.REDIS_URL, socket_timeout=5, health_check_interval=10, **redis_client.keepalives()
            )
            try:
                async with client, client.pubsub() as pubsub, asyncio.TaskGroup() as tasks:
                    await pubsub.connect()
                    # What was missed without Redis is left to the hub's look, which is one query for all.
                    self._unconfirmed.clear()
                    self._changes = set(self._topics)
                    self._changed.set()
                    tasks.create_task(self._send_changes(pubsub))
                    await self._receive(pubsub, hear)
            except* (redis.RedisError, OSError) as lost:
                logger.info("Lost the subscription to Redis: %s", lost.exceptions[0])
            except* Exception:
                logger.exception("A wake-up could not be passed on")
            finally:
                wakeups.subscribed.clear()
            await asyncio.sleep(0.5)

    async def _send_changes(self, pubsub: PubSub) -> None:
        while await self._changed.wait():
            self._changed.clear()
            changes, self._changes = self._changes, set()
            wanted, dropped = changes & self._topics, changes - self._topics
            wakeups.subscribed.difference_update(dropped)
            if wanted:
                await pubsub.subscribe(*map(wakeups.channel_of, wanted))
            if dropped:
                await pubsub.unsubscribe(*map(wakeups.channel_of, dropped))

    async def _receive(self, pubsub: PubSub, hear: Callable[[str, wakeups.Events], None]) -> None:
        while True:
            message = await pubsub.get_message(timeout=4)
            if message is None or message["type"] not in ("message", "subscribe"):
                continue
            topic = wakeups.topic_of(message["channel"])
            if message["type"] == "message":
                if (events := wakeups.from_elsewhere(message["data"])) is not None:
                    hear(topic, events)
            elif topic in self._topics:
                wakeups.subscribed.add(topic)
                if topic in self._unconfirmed:
                    # Until now, other processes could not know that anyone here was listening.
                    self._unconfirmed.remove(topic)
                    hear(topic, ())
