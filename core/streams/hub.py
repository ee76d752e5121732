"""All of a process's listeners, and the ways in which they are woken."""

import asyncio
from collections import OrderedDict, defaultdict, deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice

from core import wakeups
from core.backend import Backend
from core.scheduling.lanes import Threads
from core.streams.caps import Caps
from core.streams.listener import Batch, Listener
from core.streams.peers import Peers
from core.streams.subscriptions import Subscriptions

LOOK_EVERY = 2
LOOKED_AT_TOGETHER = 250
# So many of a topic's listeners are woken at once. Spectators and the rest are woken a few at a time,
# with pauses in which moves get through.
WOKEN_AT_ONCE = 6
CROWD_STEP = 10
CROWD_PAUSE = 0.002


class Hub:
    def __init__(self) -> None:
        self.listeners: set[Listener] = set()
        self._by_topic: defaultdict[str, set[Listener]] = defaultdict(set)
        self.subscriptions = Subscriptions(self._by_topic)
        self.peers = Peers()
        self.caps = Caps(self.peers)
        self._recent: deque[str] = deque(maxlen=4096)
        self._crowd: OrderedDict[Listener, None] = OrderedDict()
        self._crowd_timer: asyncio.TimerHandle | None = None
        self._closed = False
        # Counts wake-ups. Read it before asking a view, and pass it to `listening`.
        self.mark = 0

    @contextmanager
    def listening(self, listener: Listener, since: int) -> Iterator[None]:
        """Only the view knows the topic, so wake-ups from before it answered are looked up afterwards."""
        topics, missed = listener.topics, self.mark - since
        if missed > len(self._recent) or any(
            topic in topics for topic in islice(reversed(self._recent), missed)
        ):
            listener.hear(None)
        if self._closed:
            listener.close()
        self.listeners.add(listener)
        for topic in topics:
            self._by_topic[topic].add(listener)
            self.subscriptions.want(topic)
        try:
            with self.caps.counting(listener):
                yield
        finally:
            self._forget(listener)

    def _forget(self, listener: Listener) -> None:
        self.listeners.remove(listener)
        for topic in listener.topics:
            self._by_topic[topic].remove(listener)
            if not self._by_topic[topic]:
                del self._by_topic[topic]

    def wake(self, topic: str, events: wakeups.Events) -> None:
        self.mark += 1
        self._recent.append(topic)
        if listeners := self._by_topic.get(topic):
            self._tell(listeners, Batch(events) if events else None)

    def _tell(self, listeners: Iterable[Listener], batch: Batch | None) -> None:
        woken = 0
        for listener in listeners:
            listener.hear(batch)
            if listener.hold.onlooker or woken == WOKEN_AT_ONCE:
                self._crowd[listener] = None
            else:
                woken += 1
                listener.wake()
        self._wake_the_crowd_soon()

    def _wake_the_crowd_soon(self) -> None:
        if self._crowd and not self._crowd_timer:
            self._crowd_timer = asyncio.get_running_loop().call_later(CROWD_PAUSE, self._wake_some)

    def _wake_some(self) -> None:
        for _ in range(min(CROWD_STEP, len(self._crowd))):
            self._crowd.popitem(last=False)[0].wake()
        self._crowd_timer = None
        self._wake_the_crowd_soon()

    def close(self) -> None:
        self._closed = True
        for listener in self.listeners:
            listener.close()

    async def look_for_lost_wakeups(self, backend: Backend, threads: Threads) -> None:
        """So that a lost wake-up only delays. It takes a few at a time, and moves get through in between."""
        listeners = list(self.listeners)
        for start in range(0, len(listeners), LOOKED_AT_TOGETHER):
            await self._look_at(listeners[start : start + LOOKED_AT_TOGETHER], backend, threads)
            await asyncio.sleep(CROWD_PAUSE)

    async def _look_at(self, listeners: list[Listener], backend: Backend, threads: Threads) -> None:
        # Of a topic's listeners, the one that has heard least is put in last.
        listeners.sort(key=lambda each: -each.heard)
        heard = {each.hold.topic: each.heard for each in listeners if each.hold.topic}
        tokens = [each.hold.token_id for each in listeners if each.hold.token_id]
        ahead = await threads.run(backend.logs_ahead, heard)
        stopped = await threads.run(backend.stopped_tokens, tokens)

        def missed_one(listener: Listener) -> bool:
            hold = listener.hold
            return hold.token_id in stopped or (hold.topic in ahead and ahead[hold.topic] > listener.heard)

        self._tell(filter(missed_one, listeners), None)
