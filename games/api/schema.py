"""The OpenAPI document, with what it needs beyond the routes' declarations, and the page that shows it."""

from functools import cache
from threading import Lock
from typing import Any

import orjson
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_safe
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.views import SpectacularSwaggerSplitView

from accounts.webhooks.delivery import WebhookTest
from core.api.replies import to_json
from core.api.schema import schema_of
from core.api.serializers import event_serializer, serializer_for
from core.shapes import AnyEvent
from games.api.examples import examples
from games.records.api.games import PENDING

INTRODUCTION = """\
Battleship over HTTP. Make a guest, send its token as `Authorization: Bearer <token>`, create a game,
declare ready and fire.

- **The API only grows.** Ignore fields and event types that you do not know, and accept new values of
  `code` and of any string that has `x-extensible-enum`. An `enum` in a reply never grows.
- **Input is read as people type it.** `b7`, `B-7` and `7B` are all `B7`. Names and choices ignore letter
  case and treat space, `-` and `_` alike. A field or parameter that a route does not know is refused.
- **One WebSocket,** at `/api/v1/socket`, carries all of these routes too. `/api/asyncapi` describes it.
- **Every error** is `application/problem+json`, with a stable `code` and a `detail` that says what to do.
- **Retries are safe.** Send each shot with its `number`, and `POST /games` with an `Idempotency-Key`.
"""

STAFF = "/api/v1/staff/"
STREAMS = {"get_game_events": "GameEvent", "get_my_events": "AccountEvent"}
SERVERS = [
    {"url": "/", "description": "The service that gave this document"},
    {
        "url": "{address}",
        "description": "Any other",
        "variables": {"address": {"default": "http://127.0.0.1:8000"}},
    },
]


def players_routes(endpoints: list[Any], **_: Any) -> list[Any]:
    return [endpoint for endpoint in endpoints if not endpoint[0].startswith(STAFF)]


def complete(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    result["servers"] = SERVERS
    result["info"]["description"] = INTRODUCTION
    result["components"]["securitySchemes"] = {
        "token": {"type": "http", "scheme": "bearer"},
        "oauth": _oauth_scheme(),
    }
    result["webhooks"] = {"account_event": webhook_call("An event of your account, posted to your webhook")}
    _add_unreferenced(result["components"]["schemas"])
    for methods in result["paths"].values():
        for operation in methods.values():
            _add_examples(operation)
    _link(result["paths"], "/api/v1/clubs", "club_id")
    _link(result["paths"], "/api/v1/games", "game_id")
    _link(result["paths"], "/api/v1/tournaments", "tournament_id")
    return result


def _oauth_scheme() -> dict[str, Any]:
    flow = {
        "authorizationUrl": reverse("oauth2_provider:authorize"),
        "tokenUrl": reverse("oauth2_provider:token"),
        "scopes": settings.OAUTH2_PROVIDER["SCOPES"],
    }
    return {
        "type": "oauth2",
        "description": "For apps that act for other people. It needs PKCE, and there is no client secret. "
        "`/.well-known/oauth-authorization-server` has the device grant too.",
        "flows": {"authorizationCode": flow},
    }


def webhook_call(summary: str) -> dict[str, Any]:
    headers = {
        "webhook-id": "The same in a repeat.",
        "webhook-timestamp": "In seconds since 1970.",
        "webhook-signature": "As Standard Webhooks specifies.",
    }
    body = {"schema": {"$ref": "#/components/schemas/WebhookEvent"}}
    call = {
        "operationId": "receive_event",
        "tags": ["Webhooks"],
        "summary": summary,
        "description": "It comes at least once, and a retry can come after a later event.",
        "security": [],
        "parameters": [
            {
                "in": "header",
                "name": name,
                "required": True,
                "description": about,
                "schema": {"type": "string"},
            }
            for name, about in headers.items()
        ],
        "requestBody": {"required": True, "content": {"application/json": body}},
        "responses": {
            "2XX": {"description": "It has arrived."},
            "410": {"description": "Turns the webhook off."},
            "default": {"description": "It is sent again later."},
        },
    }
    return {"post": call}


def _add_unreferenced(schemas: dict[str, Any]) -> None:
    """The types that no route's reply has."""
    mapping = {**schemas["AccountEvent"]["discriminator"]["mapping"]}
    mapping["webhook_test"] = "#/components/schemas/WebhookTestEvent"
    schemas["AnyEvent"] = schema_of(serializer_for(AnyEvent))
    schemas["WebhookTestEvent"] = schema_of(event_serializer(WebhookTest))
    schemas["WebhookEvent"] = {
        "oneOf": [{"$ref": reference} for reference in mapping.values()],
        "discriminator": {"propertyName": "type", "mapping": mapping},
    }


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
generating = Lock()

docs = SpectacularSwaggerSplitView.as_view(url="/api/schema")


@require_safe
def schema(request: HttpRequest) -> HttpResponse:
    return HttpResponse(document(), content_type="application/json")


@cache
def document() -> bytes:
    with generating:
        built: dict[str, Any] = SchemaGenerator().get_schema(public=True)
    return orjson.dumps(built, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)
