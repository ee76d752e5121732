"""Lists, paged by a cursor that holds the last row's place in the order, so that any page costs the same."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from operator import attrgetter
from typing import Any, TypeVar

import orjson
from django.db.models import Model, QuerySet
from django.http import HttpResponse
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.utils.urls import replace_query_param

from core.api.inputs import Input, Text
from core.api.replies import reply
from core.problems import bad_field

DEFAULT_LIMIT = 50
MAX_LIMIT = 200

Row = TypeVar("Row", bound=Model)
Item = TypeVar("Item")


class PageQuery(Input):
    limit = serializers.IntegerField(
        min_value=1, default=DEFAULT_LIMIT, help_text=f"How many results. Over {MAX_LIMIT} means {MAX_LIMIT}."
    )
    cursor = Text(required=False, max_length=200, help_text="Opaque. Follow `next` rather than build one.")

    def validate_limit(self, limit: int) -> int:
        return min(limit, MAX_LIMIT)


class ShortListQuery(PageQuery):
    limit = serializers.IntegerField(min_value=1, required=False, help_text="By default, the whole list.")


def read_cursor(query: dict[str, Any], *fields: "serializers.Field[Any, Any, Any, Any]") -> list[Any] | None:
    if "cursor" not in query:
        return None
    try:
        values = orjson.loads(urlsafe_b64decode(query["cursor"] + "=="))
        return [field.run_validation(value) for field, value in zip(fields, values, strict=True)]
    except (ValueError, TypeError, serializers.ValidationError):
        raise bad_field(
            "cursor", "invalid", "This cursor is not one of this list's. Follow `next`."
        ) from None


def page(
    request: Request,
    query: dict[str, Any],
    rows: QuerySet[Any, Item] | Sequence[Item],
    show: Callable[[list[Item]], Sequence[Any]],
    place_of: Callable[[Item], Sequence[Any]],
) -> HttpResponse:
    """The first of these ordered rows. `place_of` the last one shown is what the next cursor holds."""
    limit, following = query["limit"], None
    found = list(rows[: limit + 1])
    if len(found) > limit:
        cursor = urlsafe_b64encode(orjson.dumps(place_of(found[limit - 1]))).decode().rstrip("=")
        following = replace_query_param(request.build_absolute_uri(), "cursor", cursor)
    return reply({"results": show(found[:limit]), "next": following})


def short_list(request: Request, query: dict[str, Any], items: Sequence[Any]) -> HttpResponse:
    """A list that is whole in memory. It is one page, unless the caller asks for less."""
    [start] = read_cursor(query, serializers.IntegerField(min_value=0)) or [0]
    limit = query.get("limit", len(items))
    return page(request, {"limit": limit}, items[start:], list, lambda _: [start + limit])


def newest_first(
    request: Request,
    query: dict[str, Any],
    rows: QuerySet[Row],
    show: Callable[[list[Row]], Sequence[Any]],
    *,
    tie: str = "id",
) -> HttpResponse:
    """Page rows by `created_at`, then by the text column `tie`."""
    if place := read_cursor(query, serializers.DateTimeField(default_timezone=UTC), Text()):
        created_at: datetime = place[0]
        rows = rows.filter(created_at__lte=created_at).exclude(
            created_at=created_at, **{f"{tie}__gte": place[1]}
        )
    return page(request, query, rows.order_by("-created_at", f"-{tie}"), show, attrgetter("created_at", tie))
