"""The staff API's own OpenAPI document, so that players' generated clients do not carry it."""

from functools import cache
from typing import Any

import orjson
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.settings import patched_settings
from drf_spectacular.views import SpectacularSwaggerSplitView

from accounts.webhooks.delivery import WebhookTest
from core.api.schema import schema_of
from core.api.serializers import event_serializer
from core.problems import CONTENT_TYPE
from core.shapes import type_of
from games.api.schema import SERVERS, STAFF, generating, webhook_call
from games.staff.notices import STAFF_EVENTS

INTRODUCTION = """\
What the admin does, for scripts. Send a staff token as `Authorization: Bearer <token>`. Make one in the \
admin, under Tokens, or with `seabattle staff-token USERNAME`.

- **Every action** needs a `reason`, which the audit log keeps with the token's name.
- **With `dry_run`** it says what would happen, and changes nothing.
- **With an `Idempotency-Key`** it is carried out once, however often it is sent.
- **Errors, pages and input** are as in the players' API, at `/api/docs`. This API only grows too.
"""
# For `spectacular --custom-settings` too.
SETTINGS = {
    "TITLE": "Sea Battle for staff",
    "TAGS": [],
    "PREPROCESSING_HOOKS": [f"{__name__}.staff_routes"],
    "POSTPROCESSING_HOOKS": [f"{__name__}.complete"],
}
_EXAMPLES = {
    "reason": "A complaint from the league",
    "winner": 0,
    "seconds": 300,
    "username": "anne",
    "opponent": "mary",
    "pairs": [["anne", "mary"]],
    "text": "Warned once about stalling.",
    "url": "https://chat.example.org/hooks/staff",
}


def staff_routes(endpoints: list[Any], **_: Any) -> list[Any]:
    return [endpoint for endpoint in endpoints if endpoint[0].startswith(STAFF)]


def complete(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    schemas = result["components"]["schemas"]
    result["servers"] = SERVERS
    result["info"]["description"] = INTRODUCTION
    result["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    for operation in (each for methods in result["paths"].values() for each in methods.values()):
        operation["security"] = [{"token": []}]
        operation["parameters"] = [each for each in operation["parameters"] if each["name"] != "Prefer"]
        _share_errors(operation["responses"], result["components"].setdefault("responses", {}))
        if "requestBody" in operation:
            body = operation["requestBody"]["content"]["application/json"]
            needed = schemas[body["schema"]["$ref"].rpartition("/")[2]].get("required", [])
            if _EXAMPLES.keys() >= set(needed):
                body["example"] = {name: _EXAMPLES[name] for name in needed}

    mapping = {}
    for shape in [*STAFF_EVENTS.shapes, WebhookTest]:
        schemas[f"{shape.__name__}Event"] = schema_of(event_serializer(shape))
        mapping[type_of(shape)] = f"#/components/schemas/{shape.__name__}Event"
    schemas["WebhookEvent"] = {
        "oneOf": [{"$ref": reference} for reference in mapping.values()],
        "discriminator": {"propertyName": "type", "mapping": mapping},
    }
    result["webhooks"] = {"staff_event": webhook_call("News for staff, posted to a staff token's webhook")}
    return result


def _share_errors(responses: dict[str, Any], shared: dict[str, Any]) -> None:
    """The routes refuse alike, so each status is described once, with every code that it can have."""
    for status, response in responses.items():
        if problem := response.get("content", {}).get(CONTENT_TYPE):
            name = f"Error{status}"
            examples = shared.setdefault(name, response)["content"][CONTENT_TYPE]["examples"]
            examples |= problem["examples"]
            shared[name]["description"] = ", ".join(f"`{each['summary']}`" for each in examples.values())
            responses[status] = {"$ref": f"#/components/responses/{name}"}


docs = SpectacularSwaggerSplitView.as_view(url="/api/staff/schema")


@require_safe
def schema(request: HttpRequest) -> HttpResponse:
    return HttpResponse(document(), content_type="application/json")


@cache
def document() -> bytes:
    with generating, patched_settings(SETTINGS):
        built: dict[str, Any] = SchemaGenerator().get_schema(public=True)
    return orjson.dumps(built, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)
