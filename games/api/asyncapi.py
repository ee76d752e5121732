"""The AsyncAPI document of the WebSocket, made from its messages' types and the OpenAPI document's."""

import re
from functools import cache
from typing import Any

import orjson
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from core.api.schema import schema_of
from core.api.serializers import serializer_for
from core.websocket.messages import FROM_CLIENT, FROM_SERVICE, PATH
from games.api import schema

INTRODUCTION = """\
The same API as over HTTP, on one WebSocket. Each message is a JSON object, and the first is `hello`.
The routes that a `request` can call, with their bodies and replies, are in the OpenAPI document at
/api/schema. Ignore fields and messages that you do not know.
"""
# The messages that can answer each of the client's.
ANSWERS = {
    "hello": ["welcome", "problem"],
    "request": ["reply"],
    "follow": ["reply", "event"],
    "ping": ["pong"],
}
SCHEMAS = "#/components/schemas/"


@require_safe
def asyncapi(request: HttpRequest) -> HttpResponse:
    return HttpResponse(document(), content_type="application/json")


@cache
def document() -> bytes:
    openapi = orjson.loads(schema.document())["components"]["schemas"]
    serializers = FROM_CLIENT | {kind: serializer_for(shape) for kind, shape in FROM_SERVICE.items()}
    shapes = FROM_CLIENT | FROM_SERVICE
    with schema.generating:
        payloads = {kind: _plain(schema_of(serializer)) for kind, serializer in serializers.items()}
    messages = {
        kind: {"name": kind, "summary": shapes[kind].__doc__, "payload": payload}
        for kind, payload in payloads.items()
    }
    operations = {kind: _operation("receive", [kind], ANSWERS.get(kind, [])) for kind in FROM_CLIENT}
    operations["tell"] = _operation("send", ["event", "reply", "problem"], [])
    built = {
        "asyncapi": "3.0.0",
        "info": {"title": "Sea Battle's socket", "version": settings.VERSION, "description": INTRODUCTION},
        "defaultContentType": "application/json",
        "servers": {"local": {"host": "127.0.0.1:8000", "protocol": "ws"}},
        "channels": {"socket": {"address": PATH, "messages": messages}},
        "operations": operations,
        "components": {"schemas": _referred_to(messages, openapi)},
    }
    return orjson.dumps(built, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)


def _operation(action: str, kinds: list[str], answers: list[str]) -> dict[str, Any]:
    """AsyncAPI names the action from the service's side."""

    def on_the_socket(kinds: list[str]) -> dict[str, Any]:
        channel = "#/channels/socket"
        return {
            "channel": {"$ref": channel},
            "messages": [{"$ref": f"{channel}/messages/{k}"} for k in kinds],
        }

    return {"action": action, **on_the_socket(kinds)} | ({"reply": on_the_socket(answers)} if answers else {})


def _referred_to(start: Any, schemas: dict[str, Any]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    unread = [start]
    while unread:
        for name in re.findall(rf'"{SCHEMAS}(\w+)"', orjson.dumps(unread.pop()).decode()):
            if name not in found:
                found[name] = _plain(schemas[name])
                unread.append(found[name])
    return dict(sorted(found.items()))


def _plain(part: Any) -> Any:
    """Without what only OpenAPI has. In AsyncAPI, `discriminator` is the name of a property."""
    if isinstance(part, list):
        return list(map(_plain, part))
    if not isinstance(part, dict):
        return part
    return {
        key: _plain(value) for key, value in part.items() if key not in ("discriminator", "x-spec-enum-id")
    }
