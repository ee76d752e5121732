"""A list that can be searched and filtered, and never edited."""

from collections.abc import Callable
from typing import Any, ClassVar

from django.contrib import admin
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path


class KeysFirst(Paginator[Any]):
    """Skips earlier pages by their keys alone, which an index holds. Only this page's rows are read whole."""

    object_list: QuerySet[Any]

    def page(self, number: int | str) -> Page[Any]:
        number = self.validate_number(number)
        keys = self.object_list.values("pk")[(number - 1) * self.per_page : number * self.per_page]
        return Page(self.object_list.filter(pk__in=keys), number, self)


class ListAdmin(admin.ModelAdmin[Any]):
    actions = None
    list_per_page = 50
    paginator = KeysFirst
    preserve_filters = False
    show_facets = admin.ShowFacets.NEVER
    show_full_result_count = False
    sortable_by = ()
    # Any value shows the search box. `matching` does the searching.
    search_fields = ["id"]

    title: ClassVar[str]
    parameters: ClassVar[set[str]]
    matching: Callable[[QuerySet[Any], str], QuerySet[Any]]

    def get_urls(self) -> list[URLPattern]:
        """Django's pages to add, change and delete are not there at all."""
        return [path("", self.admin_site.admin_view(self.changelist_view), name=self.url_name("changelist"))]

    def url_name(self, page: str) -> str:
        return f"{self.opts.app_label}_{self.opts.model_name}_{page}"

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"title": self.title})

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        text = search_term.strip()
        return self.matching(queryset, text) if text else queryset, False

    def lookup_allowed(self, lookup: str, value: Any, request: HttpRequest | None = None) -> bool:
        """Django allows any column, so that `?state__icontains=` would find a ship by trial."""
        return lookup in self.parameters

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
