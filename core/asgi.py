"""One HTTP exchange, in ASGI's terms."""

import asyncio
from collections.abc import Awaitable, Callable, MutableMapping
from dataclasses import dataclass
from typing import Any

from core.api.replies import to_json
from core.problems import MAX_BODY_BYTES, Problem

Scope = MutableMapping[str, Any]
Message = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
Headers = list[tuple[bytes, bytes]]

UPLOAD_SECONDS = 10
STALLED_AFTER = 30

# What Django adds to its own replies.
_COMMON = {
    "Access-Control-Allow-Origin": "*",
    "Access-Control-Expose-Headers": "Retry-After, X-Request-ID, Preference-Applied",
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
}


class Gone(Exception):
    """The client has hung up, or has stopped reading."""


@dataclass(slots=True)
class Reply:
    status: int
    headers: Headers
    body: bytes


def own_headers(headers: dict[str, str]) -> Headers:
    return [(name.lower().encode(), value.encode()) for name, value in {**_COMMON, **headers}.items()]


def own_reply(document: Any, status: int, headers: dict[str, str]) -> Reply:
    body = to_json(document)
    return Reply(status, own_headers({**headers, "Content-Length": str(len(body))}), body)


def refusal(problem: Problem) -> Reply:
    return own_reply(problem.document(), problem.status, problem.headers())


async def read_body(scope: Scope, receive: Receive) -> bytes:
    """All of it first: a stalled upload must not hold a thread, and Django cannot read chunks."""
    if any(name == b"content-length" and int(value) > MAX_BODY_BYTES for name, value in scope["headers"]):
        raise Problem("too_large")
    body = bytearray()
    try:
        async with asyncio.timeout(UPLOAD_SECONDS):
            while (message := await receive())["type"] == "http.request":
                body += message.get("body", b"")
                if len(body) > MAX_BODY_BYTES:
                    raise Problem("too_large")
                if not message.get("more_body"):
                    return bytes(body)
    except TimeoutError:
        raise Problem("request_timeout") from None
    raise Gone


async def send_in_time(send: Send, message: Message) -> None:
    """Waits while the reader is behind, so that nothing piles up for it here."""
    try:
        async with asyncio.timeout(STALLED_AFTER):
            await send(message)
    except TimeoutError:
        raise Gone from None
