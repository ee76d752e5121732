"""One open stream or held request, waiting to be woken."""

import asyncio
from collections.abc import Callable, Sequence

from core.exchange import Hold
from core.scheduling.requesters import Requester
from core.shapes import Event
from core.wakeups import access_topic

MAX_BATCHES = 256

Encoder = Callable[[Sequence[Event]], bytes]


class Batch:
    """Consecutive events of one log. Each transport encodes them once, however many get them."""

    __slots__ = ("_encodings", "events", "first", "last")

    def __init__(self, events: Sequence[Event]) -> None:
        self.events = events
        self.first: int = events[0]["id"]
        self.last: int = events[-1]["id"]
        self._encodings: dict[Encoder, bytes] = {}

    @property
    def ends_game(self) -> bool:
        """An account's log also has `game_ended` events, each naming its game, and goes on after them."""
        last = self.events[-1]
        return last["type"] in ("game_ended", "result_corrected") and "game" not in last

    def encoded(self, encode: Encoder) -> bytes:
        if encode not in self._encodings:
            self._encodings[encode] = encode(self.events)
        return self._encodings[encode]


class Listener:
    """`stale` means that the view must be asked again. A listener that falls behind keeps only that flag."""

    __slots__ = ("_signal", "closed", "cursor", "hold", "inbox", "requester", "stale")

    def __init__(self, hold: Hold, requester: Requester) -> None:
        self.hold = hold
        self.requester = requester
        self.cursor = hold.cursor
        self.inbox: list[Batch] = []
        self.stale = False
        self.closed = False
        self._signal: asyncio.Future[None] | None = None

    @property
    def topics(self) -> list[str]:
        hold = self.hold
        return [topic for topic in (hold.topic, hold.account_id and access_topic(hold.account_id)) if topic]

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
