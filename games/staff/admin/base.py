"""Lists that can be searched but never edited, and pages whose buttons ask for a reason."""

from collections.abc import Callable, Iterable
from functools import partial
from http import HTTPStatus
from typing import Any, ClassVar

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse
from django.views.decorators.debug import sensitive_post_parameters

from accounts.models import Account
from core.ids import new_id
from games.engine.state import Refused
from games.models import AuditEntry
from games.staff import names
from games.staff.actions.games import reveal
from games.staff.admin import bulk
from games.staff.authority import passes, permitted, require_permission
from games.staff.declaring import StaffAction, actions_on, detail_of, for_staff, label_of
from games.staff.queries import audit_log
from games.staff.repeats import AlreadySent, once

ENTRIES_SHOWN = 20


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
    # Its link in the navigation: the words, if they are not `title`, and a query to start from.
    section: ClassVar[str] = ""
    opens_on: ClassVar[str] = ""
    parameters: ClassVar[set[str]]
    matching: Callable[[QuerySet[Any], str], QuerySet[Any]]

    def get_urls(self) -> list[URLPattern]:
        """Django's pages to add, change and delete are not there at all."""
        return [path("", self.admin_site.admin_view(self.changelist_view), name=self.url_name("changelist"))]

    def url_name(self, page: str) -> str:
        return f"{self.opts.app_label}_{self.opts.model_name}_{page}"

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"title": self.title, **(extra_context or {})})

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


def staff_of(request: HttpRequest) -> Account:
    assert isinstance(request.user, Account), "the admin's views are behind its sign-in"
    return request.user


class DetailAdmin(ListAdmin):
    """Its buttons are the staff actions that are declared on its model. The staff API is made from it too."""

    change_list_template = "admin/list.html"
    # Where the staff API has it, if not under its model's plural.
    api_path: ClassVar[str] = ""
    page_template: ClassVar[str]

    find: Callable[[str], Any]
    describe: Callable[[Any], str]
    details: Callable[[Any], dict[str, Any]]
    authorise: Callable[[Account, StaffAction, Any], None]

    def get_urls(self) -> list[URLPattern]:
        guard, subject = self.admin_site.admin_view, "<slug:subject_id>/"
        confirm = sensitive_post_parameters()(guard(self.confirm_view))
        return [
            *super().get_urls(),
            *(
                path(
                    f"{each.name}/", guard(self.create_view), {"action": each}, name=self.url_name(each.name)
                )
                for each in actions_on(self.model, creating=True)
            ),
            path(subject, guard(self.page_view), name=self.url_name("change")),
            *(
                path(f"{subject}{action.name}/", confirm, {"action": action}, name=self.url_name(action.name))
                for action in actions_on(self.model)
            ),
        ]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        buttons = {
            action.label: reverse(f"admin:{self.url_name(action.name)}")
            for action in actions_on(self.model, creating=True)
            if permitted(staff_of(request), action.permission)
        }
        return super().changelist_view(request, {"buttons": buttons})

    def get_actions(self, request: HttpRequest) -> dict[str, Any]:
        """Django's menu of actions on the selected rows."""
        return {
            action.name: (partial(bulk.confirm, action, staff_of(request)), action.name, action.label)
            for action in actions_on(self.model)
            if action.in_bulk and permitted(staff_of(request), action.permission)
        }

    def page_view(self, request: HttpRequest, subject_id: str) -> HttpResponse:
        subject = self._subject(request, subject_id)
        return self.page(request, subject, self.details(subject))

    def page(self, request: HttpRequest, subject: Any, details: dict[str, Any]) -> HttpResponse:
        entries = [
            (entry, names.who_did(entry), label_of(entry), detail_of(entry))
            for entry in self.entries_about(subject)[:ENTRIES_SHOWN]
        ]
        buttons = self.buttons_for(staff_of(request), subject)
        context = {**self._context(request, subject), **details, "buttons": buttons, "entries": entries}
        context["offered"] = {action.name for action in actions_on(self.model) if action.label in buttons}
        return TemplateResponse(request, self.template_for(subject), context)

    def template_for(self, subject: Any) -> str:
        return self.page_template

    def buttons_for(self, staff: Account, subject: Any, among: Iterable[StaffAction] = ()) -> dict[str, str]:
        """The label and address of each that would not be refused."""
        return {
            action.label: self.url_of(action.name, subject)
            for action in among or actions_on(self.model)
            if passes(self.authorise, staff, action, subject) and action.offered(subject)
        }

    def entries_about(self, subject: Any) -> QuerySet[AuditEntry]:
        return audit_log().filter(**{str(self.opts.model_name): subject.id})

    def confirm_view(self, request: HttpRequest, subject_id: str, action: StaffAction) -> HttpResponse:
        subject = self._subject(request, subject_id)
        self.authorise(staff_of(request), action, subject)
        return self._confirm(request, action, subject_id, subject, self._context(request, subject))

    def create_view(self, request: HttpRequest, action: StaffAction, subject: Any = None) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        require_permission(staff_of(request), action)
        return self._confirm(request, action, None, subject, self.list_context(request))

    def _confirm(
        self, request: HttpRequest, action: StaffAction, subject_id: str | None, subject: Any, context: Any
    ) -> HttpResponse:
        form = action.form(subject, request.POST if request.method == "POST" else None)
        status = HTTPStatus.UNPROCESSABLE_ENTITY if form.errors else HTTPStatus.OK
        if "opponent" in request.GET:
            form.initial["opponent"] = request.GET["opponent"]
        if form.is_valid():
            try:
                with once(request.POST.get("form_id", "")):
                    answer = action(staff_of(request), subject_id, **form.cleaned_data)
            except AlreadySent:
                messages.info(request, f"{action.label}: this form had already been sent, and counts once.")
                return redirect(context["subject_url"])
            except Refused as refusal:
                form.add_error(None, f"Nothing was changed. {for_staff(refusal)}")
                status = HTTPStatus.CONFLICT
            else:
                return self.done(request, subject, action, answer)
        context |= {
            "action": action,
            "warning": action.warning,
            "effect": action.effect(subject) if action.effect else None,
            "form": form,
            # A second look at the fleets changes nothing, and has an entry of its own.
            "form_id": "" if action is reveal else new_id(),
            "title": action.label,
            "subtitle": None if action.creates else context["title"],
        }
        return TemplateResponse(request, "admin/confirm.html", context, status=status)

    def done(self, request: HttpRequest, subject: Any, action: StaffAction, answer: Any) -> HttpResponse:
        messages.success(request, f"{action.label}: done.")
        return self.back_to(subject)

    def back_to(self, subject: Any) -> HttpResponse:
        return redirect(self.url_of("change", subject))

    def subject_for(self, request: HttpRequest, subject_id: str) -> Any:
        return self.find(subject_id)

    def _subject(self, request: HttpRequest, subject_id: str) -> Any:
        if not self.has_view_permission(request):
            raise PermissionDenied
        subject = self.subject_for(request, subject_id)
        if subject is None:
            raise Http404(f"There is no {self.opts.verbose_name} with that id.")
        return subject

    def url_of(self, page: str, subject: Any) -> str:
        return reverse(f"admin:{self.url_name(page)}", args=[subject.id])

    def list_context(self, request: HttpRequest) -> dict[str, Any]:
        return {**self.admin_site.each_context(request), "opts": self.opts, "subject_url": self.list_url()}

    def list_url(self) -> str:
        return reverse(f"admin:{self.url_name('changelist')}")

    def _context(self, request: HttpRequest, subject: Any) -> dict[str, Any]:
        own = {"title": self.describe(subject), "subject_url": self.url_of("change", subject)}
        return self.list_context(request) | own
