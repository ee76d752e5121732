"""Calls Django on a fixed number of threads, none of which ever waits for a client."""

import asyncio
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from typing import Any, NamedTuple

from a2wsgi.wsgi import build_environ

from accounts.api.gateway import is_api
from games.holds import ENVIRON_KEY, Exchange, Hold
from games.streams.wire import Reply, Scope

THREADS = 8


class Answer(NamedTuple):
    reply: Reply
    hold: Hold | None
    download: Iterator[bytes] | None


class Bridge:
    """a2wsgi's own middleware keeps the thread until a slow reader has taken the whole reply."""

    def __init__(self, django: Callable[..., Any]) -> None:
        self._django = django
        self._threads = ThreadPoolExecutor(THREADS, "django")

    async def ask(self, scope: Scope, body: bytes) -> Answer:
        return await self._on_a_thread(scope, body, Exchange())

    async def ask_again(self, scope: Scope) -> Answer:
        """Always a GET: whatever the request changed, it changed once."""
        return await self._on_a_thread({**scope, "method": "GET"}, b"", Exchange(again=True))

    def stop(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)

    def _on_a_thread(self, scope: Scope, body: bytes, exchange: Exchange) -> "asyncio.Future[Answer]":
        return asyncio.get_running_loop().run_in_executor(self._threads, self._call, scope, body, exchange)

    def _call(self, scope: Any, body: bytes, exchange: Exchange) -> Answer:
        environ: Any = build_environ(scope, BytesIO(body))  # type: ignore[arg-type]
        environ["CONTENT_LENGTH"] = str(len(body))
        environ[ENVIRON_KEY] = exchange
        if is_api(scope["path"]):
            # The API ignores this label, but Django would read the query in its charset, or crash on it.
            environ.pop("CONTENT_TYPE", None)
        reply = Reply(0, [], b"")

        def start_response(status: str, headers: list[tuple[str, str]]) -> None:
            reply.status = int(status[:3])
            reply.headers = [
                (name.lower().encode(), value.strip().encode("latin-1")) for name, value in headers
            ]

        response = self._django(environ, start_response)
        try:
            reply.body = b"".join(response)
        finally:
            response.close()
        return Answer(reply, exchange.hold, exchange.download)
