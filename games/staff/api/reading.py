"""The admin's lists and pages, as routes."""

from collections.abc import Callable
from typing import Any

from django.db.models import AutoField
from django.http import HttpResponse
from rest_framework import serializers
from rest_framework.request import Request

from core.api import paging
from core.api.inputs import Choice, Text
from core.api.replies import reply
from core.shapes import PageOf
from games.staff.admin.base import DetailAdmin
from games.staff.admin.filters import ByDate, OneOf
from games.staff.api.base import PageRoute, staff_operation
from games.staff.api.presenters import showing

Handler = Callable[..., HttpResponse]


def _filters(page: DetailAdmin, kind: type) -> list[Any]:
    return [each for each in page.list_filter if isinstance(each, type) and issubclass(each, kind)]


def _query_for(page: DetailAdmin) -> type[paging.PageQuery]:
    fields: dict[str, Any] = {"q": Text(required=False, max_length=200, help_text=page.search_help_text)}
    for each in _filters(page, OneOf):
        fields[each.parameter_name] = Choice(each.known(), grows=True, required=False)
    if _filters(page, ByDate):
        fields["from"] = serializers.DateField(
            required=False, help_text="From the start of this day, in UTC."
        )
        fields["to"] = serializers.DateField(required=False, help_text="To the end of this day, in UTC.")
    return type(f"{page.model.__name__}Query", (paging.PageQuery,), fields)


def lister(page: DetailAdmin, plural: str) -> Handler:
    shown = showing(page)

    def get(self: PageRoute, request: Request) -> HttpResponse:
        query, rows = self.query, page.get_queryset(request._request)
        if "q" in query:
            rows = page.matching(rows, query["q"])
        for each in _filters(page, OneOf):
            rows = each.narrow(rows, query[each.parameter_name]) if each.parameter_name in query else rows
        for each in _filters(page, ByDate):
            rows = each.narrow(rows, query)

        def show(found: list[Any]) -> list[Any]:
            return [*map(shown.row, found)]

        if not isinstance(page.opts.pk, AutoField):
            return paging.newest_first(request, query, rows, show)
        if place := paging.read_cursor(query, serializers.IntegerField(min_value=0, max_value=2**62)):
            rows = rows.filter(pk__lt=place[0])
        return paging.page(request, query, rows.order_by("-pk"), show, lambda row: [row.pk])

    get.__doc__ = f"Search and filter the {plural.replace('_', ' ')}, newest first."
    return staff_operation(f"list_{plural}", {200: PageOf(shown.row_shape)}, query=_query_for(page))(get)


def reader(page: DetailAdmin, noun: str) -> Handler:
    shown = showing(page)

    def get(self: PageRoute, request: Request, **address: str) -> HttpResponse:
        return reply(shown.detail(self.staff, self.subject()))

    get.__doc__ = f"Read the {noun.replace('_', ' ')}."
    return staff_operation(f"get_{noun}", {200: shown.shape})(get)
