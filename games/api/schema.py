"""The OpenAPI document, with what it needs beyond the routes' declarations, and the page that shows it."""

from functools import cache
from threading import Lock
from typing import Any

import orjson
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.views import SpectacularSwaggerSplitView

from core.api.replies import to_json
from games.api.examples import examples
from games.records.api.games import PENDING

INTRODUCTION = """\
Battleship over HTTP. Make a guest, send its token as `Authorization: Bearer <token>`, create a game,
declare ready and fire.

- **The API only grows.** Ignore fields and event types that you do not know, and accept new values of
  `code`, `reason`, `kind` and `ruleset`.
- **Input is read as people type it.** `b7`, `B-7` and `7B` are all `B7`. Names and choices ignore letter
  case and treat space, `-` and `_` alike. A field or parameter that a route does not know is refused.
- **Every error** is `application/problem+json`, with a stable `code` and a `detail` that says what to do.
- **Retries are safe.** Send each shot with its `number`, and `POST /games` with an `Idempotency-Key`.
"""

STREAMS = {"get_game_events": "GameEvent", "get_my_events": "AccountEvent"}


def complete(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    result["info"]["description"] = INTRODUCTION
    result["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    for name in STREAMS.values():
        # Every event also fits the catch-all for types that are yet to come.
        union = result["components"]["schemas"][name]
        union["anyOf"] = union.pop("oneOf")
    for methods in result["paths"].values():
        for operation in methods.values():
            _add_examples(operation)
    _link(result["paths"], "/api/v1/games", "game_id")
    _link(result["paths"], "/api/v1/tournaments", "tournament_id")
    return result


def _add_examples(operation: dict[str, Any]) -> None:
    name = operation["operationId"]
    request, reply = orjson.loads(to_json(list(examples()[name])))
    if "requestBody" in operation:
        operation["requestBody"]["content"]["application/json"]["example"] = request
    for status, response in operation["responses"].items():
        for content in response.get("content", {}).values():
            if "examples" not in content:
                content["example"] = PENDING if (name, status) == ("get_analysis", "202") else reply
    if name in STREAMS:
        event = reply["events"][-1]
        operation["responses"]["200"]["content"]["text/event-stream"] = {
            "schema": {
                "type": "string",
                "description": "Server-Sent Events with no `event:` line. Each `data` is one event.",
                "x-event": {"$ref": f"#/components/schemas/{STREAMS[name]}"},
            },
            "example": f"id: {event['id']}\ndata: {orjson.dumps(event).decode()}\n\n",
        }


def _link(paths: dict[str, Any], collection: str, parameter: str) -> None:
    """Tells tools that the `id` of what is posted to the collection is this parameter of other routes."""
    paths[collection]["post"]["responses"]["201"]["links"] = {
        operation["operationId"]: {
            "operationId": operation["operationId"],
            "parameters": {parameter: "$response.body#/id"},
        }
        for path, methods in paths.items()
        if f"{{{parameter}}}" in path
        for operation in methods.values()
    }


# The generator keeps state in its classes, and fails if two threads run it at once.
_generating = Lock()

docs = SpectacularSwaggerSplitView.as_view(url="/api/schema")


@require_safe
def schema(request: HttpRequest) -> HttpResponse:
    return HttpResponse(document(), content_type="application/json")


@cache
def document() -> bytes:
    with _generating:
        built: dict[str, Any] = SchemaGenerator().get_schema(public=True)
    return orjson.dumps(built, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)
