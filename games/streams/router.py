"""The ASGI application: every request goes to Django, and stays here only if its view asks."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from accounts import tally, wakeups
from accounts.addresses import network_of
from accounts.api.gateway import is_api
from accounts.problems import Problem, unavailable
from games.streams.attendance import RENEW_EVERY, Attendance
from games.streams.bridge import Bridge
from games.streams.chores import Chores, repeat
from games.streams.download import send_download
from games.streams.held import hold_request
from games.streams.hub import LOOK_EVERY, Hub
from games.streams.listener import Listener
from games.streams.pulse import BEAT_EVERY, Pulse
from games.streams.sse import Stream
from games.streams.wire import Gone, Receive, Scope, Send, own_reply, read_body, refusal

CATCHING_UP_AT_ONCE = 2
ONLOOKERS_AT_ONCE = 1
_JSON = {"Content-Type": "application/json"}


class Router:
    def __init__(self, django: Callable[..., Any]) -> None:
        self.hub = Hub()
        self._bridge = Bridge(django)
        self._pulse = Pulse()
        self._attendance = Attendance(self.hub, self._pulse.chores)
        self._downloads = Chores("downloads")
        self._turns = asyncio.Semaphore(CATCHING_UP_AT_ONCE)
        self._onlookers = asyncio.Semaphore(ONLOOKERS_AT_ONCE)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._live(receive, send)
            return
        try:
            await self._serve(scope, receive, send)
        except Problem as problem:
            tally.count("refusals", problem.code)
            await refusal(problem).send(send)
        except Gone:
            pass

    def begin_shutdown(self) -> None:
        """End every stream and answer every held request, so that the server has nothing to wait for."""
        self._attendance.leaving = True
        self.hub.close()

    async def _serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        path, down = scope["path"], self._pulse.postgres_down
        # These are answered without a thread, since all may be waiting for a frozen Postgres.
        if path.rstrip("/") == "/healthz":
            return await own_reply({"up": True}, 200, _JSON).send(send)
        if down and scope["method"] != "OPTIONS" and (is_api(path) or path.rstrip("/") == "/readyz"):
            raise unavailable()

        body = await read_body(scope, receive)
        since = self.hub.mark
        first = await self._bridge.ask(scope, body)
        if scope["method"] == "HEAD" or not (first.hold or first.download):
            return await first.reply.send(send)

        hang_up: asyncio.Future[Any] = asyncio.ensure_future(receive())
        try:
            if first.download:
                return await send_download(first.reply, first.download, self._downloads, hang_up, send)
            assert first.hold is not None
            listener = Listener(first.hold, network_of(scope["client"][0]) if scope.get("client") else "")
            if refused := self.hub.over_a_cap(listener):
                if scope["method"] == "GET":
                    raise refused
                return await first.reply.send(send)  # A 429 would say that nothing was done.
            hang_up.add_done_callback(lambda _: listener.close())
            with self.hub.listening(listener, since):
                if first.hold.seconds is not None:
                    reply = await hold_request(self._bridge, self._onlookers, scope, first, listener)
                    return await reply.send(send)
                stream = Stream(self._bridge, self._attendance, self._turns, scope, send, listener)
                try:
                    await stream.open(first)
                    del first  # It may be a whole game's log, and the stream may stay for hours.
                    return await stream.follow()
                finally:
                    await self._attendance.depart(listener)
        finally:
            hang_up.cancel()

    async def _live(self, receive: Receive, send: Send) -> None:
        await receive()
        loop, looking = asyncio.get_running_loop(), Chores("looking")

        def wake(topic: str, events: wakeups.Events) -> None:
            loop.call_soon_threadsafe(self.hub.wake, topic, events)

        wakeups.local_listeners.append(wake)
        await self._pulse.beat()
        if not self._pulse.postgres_down:
            await self._attendance.renew()
        duties = [
            asyncio.create_task(duty)
            for duty in (
                self.hub.follow_redis(),
                repeat(LOOK_EVERY, partial(self.hub.look_for_lost_wakeups, looking)),
                repeat(BEAT_EVERY, self._pulse.beat),
                repeat(RENEW_EVERY, self._attendance.renew),
                repeat(RENEW_EVERY, self._attendance.tidy),
            )
        ]
        await send({"type": "lifespan.startup.complete"})

        await receive()
        wakeups.local_listeners.remove(wake)
        for duty in duties:
            duty.cancel()
        with suppress(TimeoutError):
            await asyncio.wait_for(self._attendance.give_up(), 1)
        for threads in (
            self._bridge.lanes,
            looking,
            self._downloads,
            self._pulse.chores,
            self._attendance.chores,
        ):
            threads.stop()
        await send({"type": "lifespan.shutdown.complete"})
