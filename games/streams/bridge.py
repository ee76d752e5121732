"""Calls Django's views, on a fixed number of threads."""

from collections.abc import Callable
from typing import Any, NamedTuple

from a2wsgi import WSGIMiddleware

from accounts.api.gateway import is_api
from games.holds import SCOPE_KEY, Exchange, Hold
from games.streams.wire import Message, Reply, Scope, Send, with_header

THREADS = 8


class Answer(NamedTuple):
    reply: Reply
    hold: Hold | None


class Bridge:
    def __init__(self, application: Callable[..., Any]) -> None:
        self._django: Any = WSGIMiddleware(application, workers=THREADS)

    async def ask(self, scope: Scope, body: bytes, send: Send) -> Answer | None:
        """The client's own request. The reply goes straight to it, unless the view asks for a hold."""
        return await self._call(scope, body, Exchange(), send)

    async def ask_again(self, scope: Scope) -> Answer:
        """Always a GET: whatever the request changed, it changed once."""
        answer = await self._call({**scope, "method": "GET"}, b"", Exchange(again=True), None)
        assert answer is not None
        return answer

    async def _call(self, scope: Scope, body: bytes, exchange: Exchange, send: Send | None) -> Answer | None:
        kept: list[Message] = []

        async def receive() -> Message:
            return {"type": "http.request", "body": body}

        async def pass_or_keep(message: Message) -> None:
            if send and not exchange.hold:
                await send(message)
            else:
                kept.append(message)

        scope = with_header(scope, b"content-length", len(body))
        scope[SCOPE_KEY] = exchange
        if is_api(scope["path"]):
            # The API ignores this label, but Django would read the query in its charset, or crash on it.
            scope["headers"] = [header for header in scope["headers"] if header[0] != b"content-type"]
        await self._django(scope, receive, pass_or_keep)
        if not kept:
            return None
        start, *parts = kept
        reply = Reply(start["status"], start["headers"], b"".join(part.get("body", b"") for part in parts))
        return Answer(reply, exchange.hold)
