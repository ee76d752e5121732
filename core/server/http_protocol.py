"""uvicorn's HTTP/1.1, with what it lacks: bounds on a request's head, and declining a stray upgrade."""

import asyncio

import httptools
from uvicorn.protocols.http.httptools_impl import STATUS_LINE, HttpToolsProtocol

from core import counters
from core.asgi import refusal
from core.problems import MAX_HEAD_BYTES, Problem
from core.websocket import messages

HEAD_SECONDS = 10
LINGER_SECONDS = 2


class HttpProtocol(HttpToolsProtocol):
    # How much more the parser may take in before it hands something over. Until then it keeps it all.
    _room = MAX_HEAD_BYTES
    _timer: asyncio.TimerHandle | None = None
    _refused = False

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._await_head()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_timer()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        self._unset_keepalive_if_required()
        while data and not self._refused:
            part, data = data[: self._room], data[self._room :]
            self._room -= len(part)
            try:
                self.parser.feed_data(part)
            except httptools.HttpParserUpgrade as upgrade:
                data = part[upgrade.args[0] :] + data
                if self._opens_the_socket():
                    self._hand_over(data)
                    return
                data = self._decline_upgrade() + data
            except httptools.HttpParserError:
                self._refuse(Problem("bad_request", "The request is not valid HTTP/1.1."))
            else:
                if not self._room:
                    self._refuse(Problem("headers_too_large"))
        if not self._is_answering():
            self._await_head()

    def on_headers_complete(self) -> None:
        self._room = MAX_HEAD_BYTES
        if not self.parser.should_upgrade():
            self._stop_timer()
            super().on_headers_complete()
            self.headers = []  # Trailers would otherwise join the request's headers.

    def on_body(self, body: bytes) -> None:
        self._room = MAX_HEAD_BYTES
        super().on_body(body)

    def on_message_complete(self) -> None:
        self._room = MAX_HEAD_BYTES
        if not self.parser.should_upgrade():
            super().on_message_complete()

    def _opens_the_socket(self) -> bool:
        return (
            self._should_upgrade()
            and self.parser.get_method() == b"GET"
            and self.url.partition(b"?")[0].rstrip(b"/") == messages.PATH.encode()
            and not self._is_answering()
        )

    def _hand_over(self, data: bytes) -> None:
        self._stop_timer()
        self.scope["method"] = "GET"
        self.handle_websocket_upgrade()
        self.transport.get_protocol().data_received(data)  # type: ignore[attr-defined]

    def _decline_upgrade(self) -> bytes:
        """The head without its `Upgrade`, for a new parser: this one has decided that there is no body."""
        method, version = self.parser.get_method(), self.parser.get_http_version().encode()
        if method == b"CONNECT":
            self._refuse(Problem("bad_request", "This is not a proxy."))
        self.parser = httptools.HttpRequestParser(self)
        self.parser.set_dangerous_leniencies(lenient_data_after_close=True)  # As uvicorn sets its own.
        headers = b"".join(b"%s:%s\r\n" % header for header in self.headers if header[0] != b"upgrade")
        return b"%s %s HTTP/%s\r\n%s\r\n" % (method, self.url, version, headers)

    def _is_answering(self) -> bool:
        return self.cycle is not None and not self.cycle.response_complete

    def _await_head(self) -> None:
        """The time runs from the first byte. uvicorn's own timer ends with any byte at all."""
        if self._timer is None:
            self._timer = self.loop.call_later(HEAD_SECONDS, self._give_up)

    def _stop_timer(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
            self._timer = None

    def _give_up(self) -> None:
        if self.scope and "method" not in self.scope:
            self._refuse(Problem("request_timeout", "The headers did not arrive in time."))
        else:
            self.transport.close()  # Nothing was asked, so a reply would be taken for the next request's.

    def _refuse(self, problem: Problem) -> None:
        self._refused = True
        if self.transport.is_closing():
            return
        if self._is_answering():
            if self.pipeline or self.cycle.response_started or not self.cycle.more_body:
                self.cycle.keep_alive = False  # Earlier requests get their replies, and then it closes.
                return
            self.cycle.disconnected = True  # The fault is in this request's own body.
            self.cycle.message_event.set()
        counters.count("refusals", problem.code)
        reply = refusal(problem)
        headers = [*self.server_state.default_headers, *reply.headers, (b"connection", b"close")]
        head = STATUS_LINE[reply.status] + b"".join(b"%s: %s\r\n" % header for header in headers)
        self.transport.write(head + b"\r\n" + reply.body)
        # Closing on unread bytes would reset the connection, and the client might never see the reply.
        self.transport.write_eof()
        self._stop_timer()
        self._timer = self.loop.call_later(LINGER_SECONDS, self.transport.abort)
