"""Calls Django on a fixed number of threads, none of which ever waits for a client."""

from collections.abc import Callable, Iterator
from io import BytesIO
from typing import Any, NamedTuple

from a2wsgi.wsgi import build_environ

from accounts.exchange import ENVIRON_KEY, Exchange, Hold
from games.streams.lanes import Lanes
from games.streams.wire import Reply, Scope


class Answer(NamedTuple):
    reply: Reply
    hold: Hold | None
    download: Iterator[bytes] | None


class Bridge:
    """a2wsgi's own middleware keeps the thread until a slow reader has taken the whole reply."""

    def __init__(self, django: Callable[..., Any]) -> None:
        self._django = django
        self.lanes = Lanes()

    async def ask(self, scope: Scope, body: bytes) -> Answer:
        exchange = Exchange()
        answer = await self.lanes.admit(scope).run(self._call, scope, body, exchange)
        scope["request_id"] = exchange.request_id
        return answer

    async def ask_again(self, scope: Scope) -> Answer:
        """Always a GET: whatever the request changed, it changed once."""
        exchange = Exchange(again=True, request_id=scope["request_id"])
        return await self.lanes.play.run(self._call, {**scope, "method": "GET"}, b"", exchange)

    def _call(self, scope: Any, body: bytes, exchange: Exchange) -> Answer:
        environ: Any = build_environ(scope, BytesIO(body))  # type: ignore[arg-type]
        environ["CONTENT_LENGTH"] = str(len(body))
        environ[ENVIRON_KEY] = exchange
        # Django would read the query in a charset that this names, or crash on it. No route takes multipart.
        environ["CONTENT_TYPE"] = environ.get("CONTENT_TYPE", "").partition(";")[0]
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
