"""The two ways to follow a log: a stream, and a request whose reply is held."""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import dataclass
from http import HTTPStatus

import orjson

from core.api.replies import to_json
from core.asgi import Reply, Scope
from core.exchange import Hold
from core.problems import Problem
from core.scheduling.bridge import Answer, Bridge
from core.shapes import Event
from core.streams.listener import Batch, Listener
from core.streams.outlet import Outlet
from core.streams.presence import PresenceKeeper

RETRY_AFTER_FAILURE = 1

_NO_MORE = Reply(HTTPStatus.NO_CONTENT, [], b"")


@dataclass(slots=True)
class Stream:
    _bridge: Bridge
    _presence: PresenceKeeper
    _scope: Scope
    _outlet: Outlet
    _listener: Listener
    _why_ended: Reply | None = None

    async def open(self, first: Answer) -> None:
        await self._presence.arrive(self._listener)
        await self._outlet.open(first.reply)
        await self._write_page(first)

    async def follow(self) -> None:
        listener = self._listener
        while not listener.closed:
            # Access may be what changed, so asking again comes before passing anything on.
            if listener.stale:
                await self._catch_up()
            elif listener.inbox:
                await self._pass_on()
            await listener.wait(await self._outlet.keep_alive())
        await self._outlet.end(self._why_ended)

    async def _pass_on(self) -> None:
        listener, following = self._listener, []
        for batch in listener.inbox:
            if batch.first == listener.cursor + 1:
                following.append(batch)
                listener.cursor = batch.last
            elif batch.last > listener.cursor:
                listener.stale = True
        listener.inbox.clear()
        if following:
            await self._write_batches(*following)

    async def _catch_up(self) -> None:
        listener = self._listener
        listener.stale = False
        headers = [header for header in self._scope["headers"] if header[0] != b"last-event-id"]
        headers.append((b"last-event-id", b"%d" % listener.cursor))
        answer = await self._bridge.ask_again({**self._scope, "headers": headers}, listener.hold)
        if answer.hold:
            if answer.hold.presence_in and not listener.hold.presence_in:
                await self._become_presence(answer.hold)
            await self._write_page(answer)
        elif answer.reply.status >= HTTPStatus.INTERNAL_SERVER_ERROR:
            # Stay open: a browser's EventSource that came back to a 503 would give up for good.
            await asyncio.sleep(RETRY_AFTER_FAILURE)
            listener.stale = True
        else:
            self._end(answer.reply)

    async def _become_presence(self, hold: Hold) -> None:
        """Its reader has joined the game that they were watching."""
        self._listener.hold = hold
        try:
            await self._presence.arrive(self._listener)
        except Problem:
            self._listener.close()

    async def _write_page(self, answer: Answer) -> None:
        assert answer.hold is not None
        if events := orjson.loads(answer.reply.body)["events"]:
            await self._write_batches(Batch(events))
        self._listener.stale |= answer.hold.more

    async def _write_batches(self, *batches: Batch) -> None:
        self._listener.cursor = batches[-1].last
        await self._outlet.write(batches)
        if batches[-1].ends_game:
            self._end(_NO_MORE)

    def _end(self, why: Reply) -> None:
        self._why_ended = why
        self._listener.close()


async def hold_request(bridge: Bridge, scope: Scope, first: Answer, listener: Listener) -> Reply:
    """The view's first reply that needs no holding, or things as they are when the time is up."""
    reply, hold, _ = first
    until = time.monotonic() + (listener.hold.seconds or 0)
    while hold and (left := until - time.monotonic()) > 0:
        listener.cursor = hold.cursor
        await listener.wait(min(left, hold.every or left))
        if listener.closed:
            break
        if hold.onlooker and hold.for_events and (batch := _only_news(listener)):
            headers = [header for header in reply.headers if header[0] != b"content-length"]
            page = batch.encoded(_as_page)
            return Reply(reply.status, [*headers, (b"content-length", b"%d" % len(page))], page)
        listener.stale = False
        listener.inbox.clear()
        reply, hold, _ = await bridge.ask_again(scope, hold)
    return reply


def _only_news(listener: Listener) -> Batch | None:
    """The next events, if they are all that the listener has heard."""
    inbox = listener.inbox
    return (
        inbox[0] if len(inbox) == 1 and inbox[0].first == listener.cursor + 1 and not listener.stale else None
    )


def _as_page(events: Sequence[Event]) -> bytes:
    return to_json({"events": events, "last_event": events[-1]["id"]})
