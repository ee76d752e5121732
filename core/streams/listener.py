"""One open stream or held request, waiting to be woken."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

import orjson

from core.exchange import Hold
from core.shapes import Event
from core.streams.shares import Share
from core.wakeups import access_topic

MAX_BATCHES = 256


class Batch(NamedTuple):
    """Consecutive events, encoded once for all who get them: as a stream's frames, and as a reply's body."""

    first: int
    last: int
    ends_game: bool
    frames: bytes
    page: bytes

    @classmethod
    def of(cls, events: Sequence[Event]) -> "Batch":
        encoded = {event["id"]: orjson.dumps(event) for event in events}
        frames = b"".join(b"id: %d\ndata: %b\n\n" % each for each in encoded.items())
        last = events[-1]
        page = b'{"events":[%b],"last_event":%d}\n' % (b",".join(encoded.values()), last["id"])
        # An account's log also has `game_ended` events, each naming its game, and goes on after them.
        ends_game = last["type"] == "game_ended" and "game" not in last
        return cls(events[0]["id"], last["id"], ends_game, frames, page)


class Listener:
    """`stale` means that the view must be asked again. A listener that falls behind keeps only that flag."""

    __slots__ = ("_signal", "closed", "cursor", "hold", "inbox", "share", "stale")

    def __init__(self, hold: Hold, share: Share) -> None:
        self.hold = hold
        self.share = share
        self.cursor = hold.cursor
        self.inbox: list[Batch] = []
        self.stale = False
        self.closed = False
        self._signal: asyncio.Future[None] | None = None

    @property
    def topics(self) -> list[str]:
        hold = self.hold
        return [hold.topic, access_topic(hold.account_id)] if hold.account_id else [hold.topic]

    @property
    def heard(self) -> int:
        return self.inbox[-1].last if self.inbox else self.cursor

    def hear(self, batch: Batch | None) -> None:
        """It is acted on once the listener is woken."""
        if batch and len(self.inbox) < MAX_BATCHES:
            self.inbox.append(batch)
        else:
            self.inbox.clear()
            self.stale = True

    def close(self) -> None:
        self.closed = True
        self.wake()

    async def wait(self, seconds: float) -> None:
        """Until there is news, or the time is up."""
        if self.closed or self.stale or self.inbox:
            return
        loop = asyncio.get_running_loop()
        self._signal = loop.create_future()
        timer = loop.call_later(max(seconds, 0), self.wake)
        try:
            await self._signal
        finally:
            timer.cancel()

    def wake(self) -> None:
        if self._signal and not self._signal.done():
            self._signal.set_result(None)
