"""A reverse proxy on loopback that fails when told to, and can answer in the server's place."""

import json
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import httpx


def answer(status, body, **headers):
    def act(exchange):
        text = body if isinstance(body, str) else json.dumps(body)
        exchange.begin(status, {name.replace("_", "-"): value for name, value in headers.items()})
        exchange.wfile.write(text.encode())

    return act


def refuse(status, code, **headers):
    return answer(status, {"code": code, "detail": f"Refused as {code}."}, **headers)


def lose_reply(exchange):
    with exchange.forwarded() as reply:
        reply.read()


def cut_stream_within(event_id):
    def act(exchange):
        with exchange.forwarded() as reply:
            exchange.begin(200, {**reply.headers, "Content-Length": 10**6})
            for line in reply.iter_lines():
                if line.startswith("data:") and json.loads(line[5:])["id"] == event_id:
                    exchange.wfile.write(line[:20].encode())
                    return
                exchange.wfile.write(f"{line}\n".encode())

    return act


def pass_on(exchange):
    with exchange.forwarded() as reply:
        exchange.begin(reply.status_code, reply.headers)
        for part in reply.iter_raw():
            exchange.wfile.write(part)


class Exchange(BaseHTTPRequestHandler):
    def handle_any(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request, plan = f"{self.command} {self.path}", self.server.plan
        self.server.requests.append(request)
        due = next((step for step in plan if step[0] in request), None)
        if due:
            plan.remove(due)
        # Either end may go first, as a test finishes.
        with suppress(ConnectionError, httpx.TransportError):
            (due[1] if due else pass_on)(self)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = handle_any  # noqa: N815

    def forwarded(self):
        headers = {name: value for name, value in self.headers.items() if name != "Host"}
        url = self.server.upstream + self.path
        return self.server.http.stream(self.command, url, headers=headers, content=self.body)

    def begin(self, status, headers):
        self.send_response_only(status)
        for name, value in headers.items():
            if name != "transfer-encoding":
                self.send_header(name, str(value))
        self.end_headers()

    def log_message(self, *message):
        pass


class Gateway(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Exchange)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.http = httpx.Client(timeout=60, verify=False)  # Plain HTTP needs no certificates loaded.
        self.upstream = None
        self.plan = []
        self.requests = []
        Thread(target=self.serve_forever, args=(0.01,)).start()

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()
        self.http.close()

    def on(self, words, *acts):
        """The next requests that have these words in their first line get these acts, one each."""
        self.plan += [(words, act) for act in acts]

    def count(self, words):
        return sum(words in request for request in self.requests)
