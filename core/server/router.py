"""The ASGI application: every request goes to Django, and stays here only if its view asks."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any

from django.db import DatabaseError, InterfaceError, OperationalError

from core import counters, wakeups
from core.api.gateway import is_api
from core.asgi import Gone, Receive, Reply, Scope, Send, own_reply, read_body, refusal, send_download
from core.backend import Backend
from core.problems import Problem, unavailable
from core.scheduling.bridge import Answer, Bridge
from core.scheduling.heartbeat import BEAT_EVERY, Heartbeat
from core.scheduling.lanes import CpuThrottle, Threads
from core.scheduling.requesters import RequestHead
from core.streams.following import Stream, hold_request
from core.streams.hub import LOOK_EVERY, Hub
from core.streams.last_seen import LOOK_FOR_CALLERS_EVERY, LastSeenRecorder
from core.streams.listener import Listener
from core.streams.presence import RENEW_EVERY, PresenceKeeper
from core.streams.subscriptions import LOOK_FOR_IDLE_EVERY

READY_WITHIN = 1.5
_JSON = {"Content-Type": "application/json"}

logger = logging.getLogger(__name__)


class Router:
    def __init__(self, django: Callable[..., Any], backend: Backend) -> None:
        self._backend = backend
        self.hub = Hub()
        self._bridge = bridge = Bridge(django)
        self._heartbeat = Heartbeat(backend, bridge.lanes.moves.threads, bridge.stalls)
        self._upkeep = Threads("upkeep")
        self._presence = PresenceKeeper(backend.presence, self.hub, bridge.lanes.ordinary, self._upkeep)
        self._last_seen = LastSeenRecorder(backend, self.hub, bridge.callers, bridge.lanes.background.threads)
        self._own_replies = CpuThrottle()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._live(receive, send)
            return
        head = self._bridge.requesters.head(scope)
        try:
            await self._serve(scope, head, receive, send)
        except Problem as problem:
            counters.count("refusals", problem.code)
            await self._reply_without_django(head, refusal(problem), send)
        except Gone:
            pass

    def begin_shutdown(self) -> None:
        """End every stream and answer every held request, so that the server has nothing to wait for."""
        self._presence.leaving = True
        self.hub.close()

    async def _reply_without_django(self, head: RequestHead, reply: Reply, send: Send) -> None:
        """Even these are paced, or a caller who loops them would fill the event loop."""
        self._own_replies.charge(head.requester.caller)
        await self._own_replies.rest(head.requester.caller)
        await reply.send(send)

    async def _serve(self, scope: Scope, head: RequestHead, receive: Receive, send: Send) -> None:
        path = scope["path"].rstrip("/")
        # These are answered without a thread, since all may be waiting for a frozen Postgres.
        if path == "/healthz":
            return await self._reply_without_django(head, own_reply({"up": True}, 200, _JSON), send)
        if (
            self._heartbeat.postgres_down
            and scope["method"] != "OPTIONS"
            and (is_api(path) or path == "/readyz")
        ):
            self._bridge.stalls.refused(head, time.monotonic())
            raise unavailable()

        body = await read_body(scope, receive)
        if path == "/readyz":
            return await (await self._readiness(scope, head)).reply.send(send)
        since = self.hub.mark
        first = await self._bridge.ask(scope, head, body)
        if scope["method"] == "HEAD" or not (first.hold or first.download):
            return await first.reply.send(send)

        # The view has checked the token, so by now its account is known.
        requester = self._bridge.requesters.head(scope).requester
        hang_up: asyncio.Future[Any] = asyncio.ensure_future(receive())
        try:
            if first.download:
                parts = filter(None, first.download)
                next_part = partial(self._bridge.lanes.background.run, requester, next, parts, b"")
                return await send_download(first.reply, next_part, hang_up, send)
            assert first.hold is not None
            listener = Listener(first.hold, requester)
            if refused := self.hub.over_a_cap(listener):
                if scope["method"] == "GET":
                    raise refused
                return await first.reply.send(send)  # A 429 would say that nothing was done.
            hang_up.add_done_callback(lambda _: listener.close())
            with self.hub.listening(listener, since):
                if first.hold.seconds is not None:
                    reply = await hold_request(self._bridge, scope, first, listener)
                    return await reply.send(send)
                stream = Stream(self._bridge, self._presence, scope, send, listener)
                try:
                    await stream.open(first)
                    del first  # It may be a whole game's log, and the stream may stay for hours.
                    return await stream.follow()
                except Problem:  # Postgres did not take its presence.
                    self._bridge.stalls.refused(head, time.monotonic())
                    raise
                finally:
                    await self._presence.depart(listener)
        finally:
            hang_up.cancel()

    async def _readiness(self, scope: Scope, head: RequestHead) -> Answer:
        """A pause in the failures proves nothing, since players wait between tries. A rehearsal does."""
        stalls = self._bridge.stalls
        if stalls.moves_get_through:
            with suppress(TimeoutError, DatabaseError, InterfaceError):
                async with asyncio.timeout(READY_WITHIN):
                    if stalls.postgres_in_doubt:
                        await self._bridge.lanes.readiness.run(head.requester, self._backend.rehearse_a_move)
                        stalls.postgres_in_doubt = False
                    return await self._bridge.ask(scope, head, b"")
        raise unavailable()

    def _hear(self, topic: str, events: wakeups.Events) -> None:
        if topic == wakeups.STALLS_TOPIC:
            self._bridge.stalls.note(events)
        else:
            self.hub.wake(topic, events)

    async def _live(self, receive: Receive, send: Send) -> None:
        await receive()
        loop = asyncio.get_running_loop()

        def wake(topic: str, events: wakeups.Events) -> None:
            loop.call_soon_threadsafe(self._hear, topic, events)

        wakeups.local_listeners.append(wake)
        await self._heartbeat.beat()
        await _attempt(self._presence.renew)
        duties = [
            asyncio.create_task(duty)
            for duty in (
                self.hub.subscriptions.follow(self._hear),
                _repeat(LOOK_FOR_IDLE_EVERY, self.hub.subscriptions.drop_the_idle),
                _repeat(LOOK_EVERY, partial(self.hub.look_for_lost_wakeups, self._backend, self._upkeep)),
                _repeat(BEAT_EVERY, self._heartbeat.beat),
                _repeat(RENEW_EVERY, self._presence.renew),
                _repeat(RENEW_EVERY, self._presence.tidy),
                _repeat(LOOK_FOR_CALLERS_EVERY, self._last_seen.note),
            )
        ]
        await send({"type": "lifespan.startup.complete"})

        await receive()
        wakeups.local_listeners.remove(wake)
        for duty in duties:
            duty.cancel()
        with suppress(TimeoutError):
            await asyncio.wait_for(self._presence.give_up(), 1)
        self._bridge.lanes.stop()
        self._upkeep.stop()
        await send({"type": "lifespan.shutdown.complete"})


async def _repeat(seconds: float, step: Callable[[], Awaitable[None]]) -> None:
    while True:
        await _attempt(step)
        await asyncio.sleep(seconds)


async def _attempt(step: Callable[[], Awaitable[None]]) -> None:
    try:
        await step()
    except (OperationalError, InterfaceError) as error:
        logger.info("Waiting for Postgres: %s", error)
    except Exception:
        logger.exception("A periodic step failed")
