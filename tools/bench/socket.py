"""A WebSocket to the service, with no task or queue of its own, so that it costs the load little."""

import asyncio
from collections.abc import Callable
from itertools import count
from typing import Any, cast

import orjson
from websockets.client import ClientProtocol
from websockets.frames import Frame, Opcode
from websockets.http11 import Response as Handshake
from websockets.uri import parse_uri

from core.websocket.messages import PATH
from tools.bench.connection import Response

Hear = Callable[[dict[str, Any]], None]


class Socket(asyncio.Protocol):
    def __init__(self, url: str, token: str | None) -> None:
        self._wire = ClientProtocol(parse_uri(url.replace("http", "ws", 1) + PATH))
        self._token = token
        self._ids = count()
        self._hearers: dict[int, Hear] = {}
        self._welcomed: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._awaited: set[asyncio.Future[Any]] = {self._welcomed}
        self.transport: asyncio.Transport

    @classmethod
    async def open(cls, url: str, token: str | None) -> "Socket":
        socket = cls(url, token)
        uri = socket._wire.uri
        await asyncio.get_running_loop().create_connection(
            lambda: socket, uri.host, uri.port, ssl=uri.secure or None
        )
        await socket._welcomed
        return socket

    async def request(self, method: str, path: str, document: Any, headers: dict[str, str]) -> Response:
        message = {"type": "request", "method": method, "path": path, "body": document, "headers": headers}
        reply = await self._call(message, lambda _: True)
        retry_after = reply.get("headers", {}).get("retry-after")
        return Response(reply["status"], retry_after and float(retry_after), orjson.dumps(reply["body"]))

    async def follow(self, path: str, after: int, on_open: Callable[[], None], on_event: Hear) -> None:
        """Until the game ends, or the follow is refused."""

        def is_last(message: dict[str, Any]) -> bool:
            if event := message.get("event"):
                on_event(event)
                return bool(event["type"] == "game_ended")
            if message["status"] == 200:
                on_open()
            return bool(message["status"] != 200)

        await self._call({"type": "follow", "path": path, "after": after}, is_last)

    async def _call(self, message: dict[str, Any], is_last: Callable[[dict[str, Any]], bool]) -> Any:
        if self.transport.is_closing():
            raise ConnectionResetError("the socket has closed")
        call, last = next(self._ids), asyncio.get_running_loop().create_future()

        def hear(answer: dict[str, Any]) -> None:
            if not last.done() and is_last(answer):
                last.set_result(answer)

        self._hearers[call] = hear
        self._awaited.add(last)
        self.send(orjson.dumps({**message, "id": call}))
        try:
            return await last
        finally:
            self._awaited.remove(last)
            del self._hearers[call]
            if last.cancelled():
                self.send(orjson.dumps({"type": "unfollow", "id": call}))

    def send(self, text: bytes) -> None:
        if not self.transport.is_closing():
            self._wire.send_text(text)
            self._flush()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        self._wire.send_request(self._wire.connect())
        self._flush()

    def data_received(self, data: bytes) -> None:
        self._wire.receive_data(data)
        if self._wire.handshake_exc or self._wire.close_rcvd:
            self.transport.abort()
        for received in self._wire.events_received():
            if isinstance(received, Handshake):
                self.send(orjson.dumps({"type": "hello", "token": self._token}))
            elif isinstance(received, Frame) and received.opcode is Opcode.TEXT:
                self._hear(orjson.loads(received.data))
        self._flush()

    def connection_lost(self, error: Exception | None) -> None:
        for awaited in self._awaited:
            if not awaited.done():
                awaited.set_exception(ConnectionResetError(self._wire.handshake_exc or "the socket closed"))

    def _hear(self, message: dict[str, Any]) -> None:
        if message["type"] == "welcome" and not self._welcomed.done():
            self._welcomed.set_result(None)
        elif hear := self._hearers.get(message.get("id", -1)):
            hear(message)

    def _flush(self) -> None:
        if (data := b"".join(self._wire.data_to_send())) and not self.transport.is_closing():
            self.transport.write(data)
