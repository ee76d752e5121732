"""A plain client of the WebSocket. Every message that it gets is held to the AsyncAPI document."""

import json
from functools import cache
from itertools import count

import httpx
import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from games.api.asyncapi import document
from tests.support.contract import check
from tests.support.players import Api, Player


@cache
def payloads():
    messages = json.loads(document())["channels"]["socket"]["messages"]
    return {kind: {**message["payload"], "additionalProperties": False} for kind, message in messages.items()}


class Socket:
    """Entering opens it, and says hello unless told not to. Messages with an id are kept until asked for."""

    def __init__(self, url, token=None, *, hello=True, query="", **options):
        self._address = str(url).rstrip("/").replace("http", "ws", 1) + "/api/v1/socket" + query
        self._token, self._hello, self._options = token, hello, options
        self._ids, self.kept = count(1000), []

    def __enter__(self):
        self._opening = connect(self._address, proxy=None, max_size=None, open_timeout=60, **self._options)
        self.wire = self._opening.__enter__()
        if self._hello:
            self.send(type="hello", token=self._token)
            welcome = self.next()
            assert welcome["type"] == "welcome", welcome
        return self

    def __exit__(self, *error):
        self._opening.__exit__(None, None, None)

    def send(self, **message):
        self.wire.send(json.dumps(message))

    def next(self, call=None):
        """The next message, or the next one with this id."""
        while not (found := next((each for each in self.kept if call in (None, each.get("id"))), None)):
            message = json.loads(self.wire.recv(60))
            check(message, payloads()[message["type"]])
            self.kept.append(message)
        self.kept.remove(found)
        return found

    def ask(self, method, path, body=None, **more):
        self.send(type="request", id=(call := next(self._ids)), method=method, path=path, body=body, **more)
        return self.next(call)

    def follow(self, call, path, **more):
        self.send(type="follow", id=call, path=path, **more)
        return self.next(call)

    def events(self, call, number):
        return [self.next(call)["event"] for _ in range(number)]

    def is_silent(self):
        """Whether nothing has come by the time that a request has been answered."""
        self.ask("GET", "/rulesets")
        return not self.kept

    def last_words(self):
        """The code of its problem, if it had one, and that of the close which followed."""
        problems = []
        with pytest.raises(ConnectionClosed) as closed:  # noqa: PT012
            while True:
                if (message := self.next())["type"] == "problem":
                    problems.append(message["body"]["code"])
        return *problems, closed.value.rcvd and closed.value.rcvd.code

    def player(self, account=None):
        """A `Player` whose requests go over this socket, with replies held to the schema as any are."""
        return Player(Api("http://socket", transport=httpx.MockTransport(self._carry)).http, None, account)

    def _carry(self, request):
        body = json.loads(request.content) if request.content else None
        reply = self.ask(request.method, str(request.url), body, headers=dict(request.headers))
        headers, body = reply.get("headers", {}), reply["body"]
        if body is None or "content-type" in headers:
            return httpx.Response(reply["status"], headers=headers, content=(body or "").encode())
        kind = "application/json" if reply["status"] < 400 else "application/problem+json"
        return httpx.Response(reply["status"], headers={**headers, "content-type": kind}, json=body)


def refusal(message):
    """A refusal's type, code, and first field at fault."""
    body = message["body"]
    return message["type"], body["code"], body.get("errors", [{}])[0].get("field")
