"""Answers one request, by whichever transport it came. It stays here only if its view asks."""

import time
from dataclasses import dataclass, field
from datetime import datetime

from django.utils import timezone

from core import counters
from core.asgi import Reply, Scope, refusal
from core.problems import Problem, unavailable
from core.scheduling.bridge import Answer, Bridge
from core.scheduling.heartbeat import Heartbeat
from core.scheduling.lanes import CpuThrottle, Queues
from core.scheduling.requesters import Requester, RequestHead
from core.streams.following import Stream, hold_request
from core.streams.hub import Hub
from core.streams.listener import Listener
from core.streams.outlet import Outlet
from core.streams.presence import PresenceKeeper


@dataclass
class Responder:
    bridge: Bridge
    hub: Hub
    _presence: PresenceKeeper
    _heartbeat: Heartbeat
    _event_loop: CpuThrottle = field(default_factory=CpuThrottle)
    _resting: Queues = field(default_factory=lambda: Queues(1))

    async def pace(self, requester: Requester, seconds: float = 0) -> None:
        """For work that takes no thread. Unpaced, a caller who looped it would fill the event loop."""
        # In turn, or a caller's connections would all rest at once, and each get a share.
        async with self._resting.turn(requester.caller, None):
            self._event_loop.charge(requester.caller, seconds)
            await self._event_loop.rest(requester.caller)

    async def refuse(self, requester: Requester, problem: Problem) -> Reply:
        counters.count("refusals", problem.code)
        await self.pace(requester)
        return refusal(problem)

    def require_postgres(self, head: RequestHead) -> None:
        """Refuses without a thread, since all may be waiting for a frozen Postgres."""
        if self._heartbeat.postgres_down:
            self.bridge.stalls.refused(head, time.monotonic())
            raise unavailable()

    async def greet(self, scope: Scope, head: RequestHead) -> Answer:
        """Answers a socket's hello."""
        self.require_postgres(head)
        return await self.bridge.ask(scope, head, b"")

    def server_time(self, head: RequestHead) -> datetime:
        return timezone.now()

    async def respond(self, scope: Scope, head: RequestHead, body: bytes, outlet: Outlet) -> None:
        """It raises a `Problem` only while nothing has been sent."""
        bridge, since = self.bridge, self.hub.mark
        first = await bridge.ask(scope, head, body)
        if scope["method"] == "HEAD" or not (first.hold or first.download):
            return await outlet.reply(first.reply)

        # The view has checked the token, so by now its account is known.
        requester = bridge.requesters.head(scope).requester
        hang_up = outlet.hang_up()
        try:
            if first.download:
                parts = filter(None, first.download)

                async def next_part() -> bytes:
                    lane = bridge.lanes.background
                    return b"" if hang_up.done() else await lane.run(requester, next, parts, b"")

                return await outlet.download(first.reply, next_part)
            assert first.hold is not None
            listener = Listener(first.hold, requester)
            if refused := self.hub.caps.refusal(listener):
                if scope["method"] == "GET":
                    raise refused
                return await outlet.reply(first.reply)  # A 429 would say that nothing was done.
            hang_up.add_done_callback(lambda _: listener.close())
            with self.hub.listening(listener, since):
                if first.hold.seconds is not None:
                    return await outlet.reply(await hold_request(bridge, scope, first, listener))
                stream = Stream(bridge, self._presence, scope, outlet, listener)
                try:
                    await stream.open(first)
                    del first  # It may be a whole game's log, and the stream may stay for hours.
                    return await stream.follow()
                except Problem:  # Postgres did not take its presence.
                    bridge.stalls.refused(head, time.monotonic())
                    raise
                finally:
                    await self._presence.depart(listener)
        finally:
            hang_up.cancel()
