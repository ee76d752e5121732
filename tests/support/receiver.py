"""A webhook's receiver, on loopback."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from tests.support.contract import check_shape

HANG = "hang"
# As an answer, bytes are sent again and again, for as long as they are read.
PROCESSING = b"HTTP/1.1 102 Processing\r\n\r\n"


class Received(NamedTuple):
    path: str
    headers: dict[str, str]
    body: bytes
    answer: int | str | bytes

    @property
    def event(self):
        event = json.loads(self.body)
        check_shape(event, "WebhookEvent")
        return event


class Receiver:
    """`answer` is the status to give, or HANG, or a function from the event to either."""

    def __init__(self, answer=204, headers=None, tls=None):
        self.answer = answer
        self.calls = []
        self._closing = threading.Event()
        receiver = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                answer = receiver.answer(json.loads(body)) if callable(receiver.answer) else receiver.answer
                sent = {name.lower(): value for name, value in self.headers.items()}
                receiver.calls.append(Received(self.path, sent, body, answer))
                if answer == HANG:
                    receiver._closing.wait(60)
                    return
                if isinstance(answer, bytes):
                    with suppress(OSError):
                        while not receiver._closing.is_set():
                            self.wfile.write(answer * 100)
                    return
                self.send_response(answer)
                for name, value in {"Content-Length": "0", **(headers or {})}.items():
                    self.send_header(name, value)
                self.end_headers()

            def do_GET(self):
                self.do_POST()

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.socket.listen(256)
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.port = self._server.server_port
        self.url = f"http://127.0.0.1:{self.port}/hook"

    def taken(self):
        """The events that it answered with success."""
        return [call.event for call in self.calls if call.answer in (200, 204)]

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *error):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()
