"""A list that can be searched and filtered, and never edited."""

from typing import Any, ClassVar

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path


class ListAdmin(admin.ModelAdmin[Any]):
    actions = None
    list_per_page = 50
    preserve_filters = False
    show_facets = admin.ShowFacets.NEVER
    show_full_result_count = False
    sortable_by = ()
    # Any value shows the search box. Each list does its own searching.
    search_fields = ["id"]

    parameters: ClassVar[set[str]]

    def get_urls(self) -> list[URLPattern]:
        """Django's pages to add, change and delete are not there at all."""
        return [path("", self.admin_site.admin_view(self.changelist_view), name=self.url_name("changelist"))]

    def url_name(self, page: str) -> str:
        return f"{self.opts.app_label}_{self.opts.model_name}_{page}"

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"title": str(self.opts.verbose_name_plural).capitalize()})

    def lookup_allowed(self, lookup: str, value: Any, request: HttpRequest | None = None) -> bool:
        """Django allows any column, so that `?state__icontains=` would find a ship by trial."""
        return lookup in self.parameters

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
