"""A socket's message as the HTTP request that it stands for, and an HTTP reply as a message."""

from http import HTTPStatus
from string import punctuation
from typing import Any
from urllib.parse import quote, unquote

import orjson

from core.api.gateway import PREFIX, is_api
from core.asgi import Headers, Reply, Scope
from core.problems import Problem
from core.websocket.messages import Id, ReplyMessage

_SCHEMES = {"ws": "http", "wss": "https"}
# Every HTTP reply has these, and they say nothing of the answer.
_ROUTINE = (b"access-control-", b"cache-control", b"content-length", b"vary", b"x-content-type-options")


def hello_scope(handshake: Scope, token: str | None) -> Scope:
    """Of the handshake's headers only `Host` is kept, so a cookie or a token there counts for nothing."""
    headers: Headers = [header for header in handshake["headers"] if header[0] == b"host"]
    if token is not None:
        headers.append((b"authorization", b"Bearer " + token.encode()))
    return {
        "type": "http",
        "http_version": "1.1",
        "scheme": _SCHEMES.get(handshake["scheme"], handshake["scheme"]),
        "server": handshake["server"],
        "client": handshake["client"],
        "method": "GET",
        "path": handshake["path"],
        "query_string": handshake["query_string"],
        "headers": headers,
        "hello": True,
    }


def request_scope(hello: Scope, message: dict[str, Any]) -> Scope:
    """For a `request` or a `follow`."""
    headers = dict(message.get("headers", ()))
    if message["type"] == "follow":
        headers = {"accept": "text/event-stream", "last-event-id": str(message.get("after", ""))}
    path, _, query = message["path"].partition("?")
    return {
        **{key: hello[key] for key in ("type", "http_version", "scheme", "server", "client")},
        "method": message.get("method", "GET"),
        "path": unquote(path if is_api(path) else PREFIX + path),
        "query_string": quote(query, safe=punctuation).encode(),
        "headers": [*hello["headers"], *((name.encode(), value.encode()) for name, value in headers.items())],
    }


def request_body(message: dict[str, Any]) -> bytes:
    try:
        return orjson.dumps(message["body"]) if "body" in message else b""
    except orjson.JSONEncodeError:
        raise Problem("malformed_json", "The body is nested too deeply.") from None


def reply_message(call: Id, reply: Reply) -> ReplyMessage:
    headers = {
        name.decode(): value.decode("latin-1")
        for name, value in reply.headers
        if not name.startswith(_ROUTINE)
    }
    if reply.status != HTTPStatus.METHOD_NOT_ALLOWED:
        headers.pop("allow", None)
    body: Any = None
    if headers.get("content-type", "").endswith(("/json", "+json")):
        del headers["content-type"]
        body = orjson.Fragment(reply.body.rstrip()) if reply.body else None
    elif "content-type" in headers:
        body = reply.body.decode()
    message = ReplyMessage(type="reply", id=call, status=reply.status, body=body)
    if headers:
        message["headers"] = headers
    return message
