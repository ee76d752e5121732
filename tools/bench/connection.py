"""A bare HTTP/1.1 connection: the load shares the service's cores, so it must cost little."""

import asyncio
from collections.abc import Callable
from typing import Any, NamedTuple, cast
from urllib.parse import urlsplit

import httptools
import orjson


class Response(NamedTuple):
    status: int
    retry_after: float | None
    body: bytes


class Connection(asyncio.Protocol):
    """One request at a time."""

    def __init__(self, url: str) -> None:
        parts = urlsplit(url)
        self._prefix = f"{parts.path.rstrip('/')}/api/v1"
        self._host = parts.netloc
        self._parser = httptools.HttpResponseParser(self)
        self._done: asyncio.Future[Response] | None = None
        self._on_part: Callable[[bytes], None] | None = None
        self._parts: list[bytes] = []
        self._retry_after: float | None = None
        self.transport: asyncio.Transport

    @classmethod
    async def open(cls, url: str) -> "Connection":
        parts, secure = urlsplit(url), url.startswith("https")
        _, connection = await asyncio.get_running_loop().create_connection(
            lambda: cls(url), parts.hostname or "", parts.port or (443 if secure else 80), ssl=secure or None
        )
        return connection

    def request(
        self, method: str, path: str, token: str | None, document: Any = None, extra: str = ""
    ) -> "asyncio.Future[Response]":
        body = b"" if document is None else orjson.dumps(document)
        head = (
            f"{method} {self._prefix}{path} HTTP/1.1\r\nHost: {self._host}\r\nContent-Length: {len(body)}\r\n"
        )
        head += f"Authorization: Bearer {token}\r\n" if token else ""
        self._done = asyncio.get_running_loop().create_future()
        self._parts, self._retry_after = [], None
        self.transport.write(f"{head}{extra}\r\n".encode() + body)
        return self._done

    def stream(
        self, path: str, token: str | None, on_part: Callable[[bytes], None]
    ) -> "asyncio.Future[Response]":
        self._on_part = on_part
        return self.request("GET", path, token, extra="Accept: text/event-stream\r\n")

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        try:
            self._parser.feed_data(data)
        except httptools.HttpParserError:
            self.transport.abort()

    def connection_lost(self, error: Exception | None) -> None:
        if self._done and not self._done.done():
            self._done.set_exception(ConnectionResetError("the connection closed before the reply ended"))

    def on_header(self, name: bytes, value: bytes) -> None:
        if name.lower() == b"retry-after" and value.isdigit():
            self._retry_after = float(value)

    def on_body(self, part: bytes) -> None:
        if self._on_part and self._parser.get_status_code() == 200:
            self._on_part(part)
        else:
            self._parts.append(part)

    def on_message_complete(self) -> None:
        if self._done and not self._done.done():
            self._done.set_result(
                Response(self._parser.get_status_code(), self._retry_after, b"".join(self._parts))
            )
