"""Answers over HTTP: a plain reply, a download in parts, or Server-Sent Events."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any

import orjson

from core.asgi import Receive, Reply, Send, own_headers, send_in_time
from core.shapes import Event
from core.streams.listener import Batch

COMMENT_EVERY = 8

_HEADERS = own_headers({"Content-Type": "text/event-stream; charset=utf-8", "X-Accel-Buffering": "no"})
_OPENING = b"retry: 1000\n: open\n\n"
_COMMENT = b": still here\n\n"


@dataclass(slots=True)
class HttpOutlet:
    _receive: Receive
    _send: Send
    _written_at: float = 0

    def hang_up(self) -> "asyncio.Future[Any]":
        return asyncio.ensure_future(self._receive())

    async def reply(self, reply: Reply) -> None:
        await self._send({"type": "http.response.start", "status": reply.status, "headers": reply.headers})
        await self._send({"type": "http.response.body", "body": reply.body})

    async def download(self, head: Reply, next_part: Callable[[], Awaitable[bytes]]) -> None:
        """If a part fails, the reply is cut off without its end, so that the reader can tell."""
        await self._send({"type": "http.response.start", "status": head.status, "headers": head.headers})
        while part := await next_part():
            await self._write(part)
        await self._write(b"", more=False)

    async def open(self, first: Reply) -> None:
        headers = _HEADERS + [header for header in first.headers if header[0] == b"x-request-id"]
        await self._send({"type": "http.response.start", "status": 200, "headers": headers})
        await self._write(_OPENING)

    async def write(self, batches: Sequence[Batch]) -> None:
        await self._write(b"".join(batch.encoded(_as_frames) for batch in batches))

    async def keep_alive(self) -> float:
        if time.monotonic() >= self._written_at + COMMENT_EVERY:
            await self._write(_COMMENT)
        return self._written_at + COMMENT_EVERY - time.monotonic()

    async def end(self, why: Reply | None) -> None:
        """The reader comes back, and learns why then."""
        await self._write(b"", more=False)

    async def _write(self, data: bytes, *, more: bool = True) -> None:
        await send_in_time(self._send, {"type": "http.response.body", "body": data, "more_body": more})
        self._written_at = time.monotonic()


def _as_frames(events: Sequence[Event]) -> bytes:
    return b"".join(b"id: %d\ndata: %b\n\n" % (event["id"], orjson.dumps(event)) for event in events)
