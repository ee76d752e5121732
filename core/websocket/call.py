"""One `request` or `follow` on a socket: the outlet that answers it in messages with its id."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import replace
from http import HTTPStatus
from typing import Any, Protocol

import orjson

from core.asgi import Reply
from core.problems import Problem, unavailable
from core.shapes import Event
from core.streams.listener import Batch
from core.websocket.as_http import reply_message
from core.websocket.messages import EventMessage, Id

MAX_DOWNLOAD_BYTES = 1024 * 1024
# A whole log is hundreds of messages. It is sent so many at a time, within its caller's share of the CPU.
EVENTS_AT_ONCE = 16
# The WebSocket's own pings keep it alive, so a follow need hardly wake.
IDLE_SECONDS = 3600


class Socket(Protocol):
    async def send(self, message: Mapping[str, Any]) -> None: ...
    async def pace(self, seconds: float) -> None: ...
    def refuses_the_token(self, reply: Reply) -> bool: ...
    def check_the_token(self) -> None: ...
    def close(self, why: Reply | None) -> None: ...


class Call:
    """Once it is `over` it sends nothing, and the client may use its id again."""

    def __init__(self, socket: Socket, call_id: Id, *, follows: bool) -> None:
        self._socket = socket
        self._id = call_id
        self.follows = follows
        self.over = False
        self._hang_up: asyncio.Future[None] = asyncio.get_running_loop().create_future()

    def give_up(self) -> None:
        self.over = True
        self._hang_up.cancel()

    def stop_holding(self) -> None:
        """If it is a held request, it is answered now."""
        self._hang_up.cancel()

    def hang_up(self) -> "asyncio.Future[None]":
        return self._hang_up

    async def reply(self, reply: Reply) -> None:
        if self.follows and reply.status == HTTPStatus.NO_CONTENT:
            await self.open(reply)  # Its game is over, and the client has had every event.
        elif not self.over:
            self.over = True
            if self._socket.refuses_the_token(reply):
                self._socket.check_the_token()  # It may be about another account, as in signing in.
            await self._socket.send(reply_message(self._id, reply))

    async def download(self, head: Reply, next_part: Callable[[], Awaitable[bytes]]) -> None:
        body = b""
        while part := await next_part():
            if len(body := body + part) > MAX_DOWNLOAD_BYTES:
                raise Problem("too_large", "The reply is too long for one message. Ask for it over HTTP.")
        if self._hang_up.done():
            raise unavailable()  # It was cut short.
        await self.reply(replace(head, body=body))

    async def open(self, first: Reply) -> None:
        headers = [header for header in first.headers if header[0] == b"x-request-id"]
        if not self.over:
            await self._socket.send(reply_message(self._id, Reply(HTTPStatus.OK, headers, b"")))

    async def write(self, batches: Sequence[Batch]) -> None:
        events = [event for batch in batches for event in batch.encoded(_as_lines).split(b"\n")]
        started = time.thread_time()
        for count, event in enumerate(events, 1):
            if self.over:
                return
            fragment: Any = orjson.Fragment(event)
            await self._socket.send(EventMessage(type="event", id=self._id, event=fragment))
            if count % EVENTS_AT_ONCE == 0:
                await self._socket.pace(time.thread_time() - started)
                started = time.thread_time()

    async def keep_alive(self) -> float:
        return IDLE_SECONDS

    async def end(self, why: Reply | None) -> None:
        if self.over:
            return
        if why is None or self._socket.refuses_the_token(why):
            self._socket.close(why)
        elif why.status >= HTTPStatus.BAD_REQUEST:
            await self.reply(why)
        self.over = True


def _as_lines(events: Sequence[Event]) -> bytes:
    return b"\n".join(map(orjson.dumps, events))
