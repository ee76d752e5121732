"""The OpenAPI document, and the page that shows it."""

from functools import cache
from threading import Lock
from typing import Any

import orjson
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.views import SpectacularSwaggerSplitView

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
