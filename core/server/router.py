"""The ASGI application: it hands on each request and WebSocket, and runs the process's periodic duties."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any

from django.db import DatabaseError, InterfaceError, OperationalError

from core import wakeups
from core.api.gateway import is_api
from core.asgi import Gone, Receive, Scope, Send, own_reply, read_body
from core.backend import Backend
from core.problems import Problem, unavailable
from core.scheduling.bridge import Answer, Bridge
from core.scheduling.heartbeat import BEAT_EVERY, Heartbeat
from core.scheduling.lanes import Threads
from core.scheduling.requesters import RequestHead
from core.server.http_outlet import HttpOutlet
from core.streams.handover import Handover
from core.streams.hub import LOOK_EVERY, Hub
from core.streams.last_seen import LOOK_FOR_CALLERS_EVERY, LastSeenRecorder
from core.streams.peers import REPORT_EVERY
from core.streams.presence import RENEW_EVERY, PresenceKeeper
from core.streams.responder import Responder
from core.streams.subscriptions import LOOK_FOR_IDLE_EVERY
from core.websocket.connection import Connection

READY_WITHIN = 1.5
REPORT_AT_MOST_EVERY = 0.05
_JSON = {"Content-Type": "application/json"}

logger = logging.getLogger(__name__)


class Router:
    def __init__(
        self, django: Callable[..., Any], backend: Backend, responder: type[Responder] = Responder
    ) -> None:
        self._backend = backend
        self.hub = Hub()
        self._bridge = bridge = Bridge(django)
        self._heartbeat = Heartbeat(backend, bridge.lanes.moves.threads, bridge.stalls)
        self._upkeep = Threads("upkeep")
        self._presence = PresenceKeeper(backend.presence, self.hub, bridge.lanes.ordinary, self._upkeep)
        self._last_seen = LastSeenRecorder(backend, self.hub, bridge.callers, bridge.lanes.background.threads)
        self._responder = responder(bridge, self.hub, self._presence, self._heartbeat)
        self.handover = Handover(self.hub, self._presence, self._heartbeat, self.hub.peers)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._live(receive, send)
        elif scope["type"] == "websocket":
            await Connection(self._responder, scope, receive, send).run()
        else:
            await self._request(scope, receive, send)

    async def _request(self, scope: Scope, receive: Receive, send: Send) -> None:
        head, outlet = self._bridge.requesters.head(scope), HttpOutlet(receive, send)
        try:
            await self._serve(scope, head, receive, outlet)
        except Problem as problem:
            await outlet.reply(await self._responder.refuse(head.requester, problem))
        except Gone:
            pass

    async def begin_shutdown(self) -> bool:
        """From now on `/readyz` fails. Gives whether there is another process to send anyone to."""
        self._presence.leaving = True
        self.hub.caps.changed.set()
        with suppress(TimeoutError, DatabaseError, InterfaceError):
            async with asyncio.timeout(READY_WITHIN):
                return not self._heartbeat.postgres_down and await self._presence.has_company()
        return self.hub.peers.any_serving

    async def _serve(self, scope: Scope, head: RequestHead, receive: Receive, outlet: HttpOutlet) -> None:
        path = scope["path"].rstrip("/")
        # It is answered without a thread, since all may be waiting for a frozen Postgres.
        if path == "/healthz":
            await self._responder.pace(head.requester)
            return await outlet.reply(own_reply({"up": True}, 200, _JSON))
        if scope["method"] != "OPTIONS" and (is_api(path) or path == "/readyz"):
            self._responder.require_postgres(head)
        body = await read_body(scope, receive)
        if path == "/readyz":
            return await outlet.reply((await self._readiness(scope, head)).reply)
        return await self._responder.respond(scope, head, body, outlet)

    async def _readiness(self, scope: Scope, head: RequestHead) -> Answer:
        """A pause in the failures proves nothing, since players wait between tries. A rehearsal does."""
        stalls = self._bridge.stalls
        if self._presence.leaving:
            raise Problem("unavailable", "This process is stopping.", retry_after=1)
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
        elif topic == wakeups.PEERS_TOPIC:
            self.hub.peers.hear(events)
        else:
            self.hub.wake(topic, events)

    async def _report_to_peers(self) -> None:
        """Streams that are about to move to another process must not count against their own return."""
        caps, serving = self.hub.caps, not (self._presence.leaving or self._heartbeat.postgres_down)
        caps.changed.clear()
        self.hub.peers.tell(serving=serving, streams=caps.to_report() if serving else {})
        with suppress(TimeoutError):
            async with asyncio.timeout(REPORT_EVERY):
                await caps.changed.wait()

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
                _repeat(REPORT_AT_MOST_EVERY, self._report_to_peers),
                _repeat(REPORT_EVERY, self.handover.leave_if_cut_off),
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
