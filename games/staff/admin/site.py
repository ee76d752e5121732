"""The admin site: its front page, and its lists."""

from functools import partial, wraps
from http import HTTPStatus
from typing import Any

from django.contrib import admin
from django.contrib.auth.views import PasswordChangeView
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, URLResolver, path, reverse
from oauth2_provider.models import Application

from accounts.models import Account, SiteSettings, Token
from accounts.site import in_maintenance
from core.subjects import modules_named
from games.models import ArrangedGame, AuditEntry, FairPlay, Game, Report, Season
from games.play.unreadable import live_and_unreadable
from games.staff.actions.accounts import mark_as_bot, rename, suspend
from games.staff.actions.annulments import annul_all
from games.staff.admin.accounts import AccountAdmin
from games.staff.admin.apps import AppAdmin
from games.staff.admin.arranged import ArrangedGameAdmin
from games.staff.admin.audit import AuditAdmin
from games.staff.admin.base import ListAdmin, staff_of
from games.staff.admin.fair_play import FairPlayAdmin
from games.staff.admin.games import GameAdmin, game_row
from games.staff.admin.own_password import OwnPasswordForm
from games.staff.admin.reports import ReportAdmin, may_close
from games.staff.admin.seasons import SeasonAdmin
from games.staff.admin.second_factor import SecondFactorView, is_staff, owes_a_code
from games.staff.admin.site_settings import SiteSettingsAdmin
from games.staff.admin.tokens import TokenAdmin
from games.staff.fair_play.measuring import standing_out
from games.staff.queries import games_left, listed_games, overview, paused_for_longest, report_queue

# Django's ways to reach any model's rows, which no page here needs.
UNUSED = ("autocomplete", "view_on_site")
IN_THE_QUEUE = (suspend, annul_all, rename, mark_as_bot)


class Site(admin.AdminSite):
    site_header = site_title = "Sea Battle admin"
    index_title = "Right now"
    index_template = "admin/overview.html"
    enable_nav_sidebar = False

    def get_urls(self) -> list[URLResolver | URLPattern]:
        stock = [url for url in super().get_urls() if getattr(url, "name", None) not in UNUSED]
        return [path("second_factor/", self.second_factor, name="second_factor"), *stock]

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        sections = {
            page.section or page.title: reverse(f"admin:{page.url_name('changelist')}") + page.opens_on
            for page in self._registry.values()
            if isinstance(page, ListAdmin) and page.has_view_permission(request)
        }
        return {**super().each_context(request), "sections": sections}

    def has_permission(self, request: HttpRequest) -> bool:
        if "admitted" not in vars(request):  # Django asks several times.
            vars(request)["admitted"] = is_staff(request) and not owes_a_code(request)
        return bool(vars(request)["admitted"])

    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if request.method == "GET" and is_staff(request) and not self.has_permission(request):
            return redirect(f"{reverse('admin:second_factor')}?{request.GET.urlencode()}")
        return super().login(request, extra_context)

    def second_factor(self, request: HttpRequest) -> HttpResponseBase:
        return SecondFactorView.as_view(extra_context=self.each_context(request))(request)

    def index(self, request: HttpRequest, extra_context: Any = None) -> Any:
        staff, context = staff_of(request), dict[str, Any]()
        if staff.has_perm("accounts.view_sitesettings") and not staff.has_perm("games.view_game"):
            return redirect("admin:accounts_sitesettings_changelist")
        if staff.has_perm("games.view_game"):
            now = overview()
            context |= {"now": now, "games": [*map(game_row, listed_games(now["newest"]))]}
            context["unreadable"] = live_and_unreadable()
            paused, context["paused_count"] = paused_for_longest()
            context["paused"] = [*map(game_row, paused)]
        if staff.has_perm("games.view_report"):
            accounts = AccountAdmin(Account, self)
            context["queue"] = [
                {
                    **case,
                    "buttons": accounts.buttons_for(staff, case["account"], IN_THE_QUEUE),
                    "may_close": may_close(staff, case["latest"][0]),
                }
                for case in report_queue(staff)
            ]
        if staff.has_perm("games.view_fairplay"):
            context["standing_out"] = standing_out().exclude(account=staff).count()
        return super().index(request, {**context, "left": games_left() if in_maintenance() else None})

    def password_change(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return PasswordChangeView.as_view(
            form_class=partial(OwnPasswordForm, request),
            success_url=reverse("admin:password_change_done"),
            extra_context=self.each_context(request),
        )(request)

    def admin_view(self, view: Any, cacheable: bool = False) -> Any:
        """A refusal says why, which Django's bare 403 page does not."""

        @wraps(view)
        def explained(request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
            try:
                return view(request, *args, **kwargs)
            except PermissionDenied as refusal:
                why = str(refusal) or "You do not have the permission to see this. Ask a superuser."
                context = {**self.each_context(request), "title": "Not allowed", "why": why}
                return TemplateResponse(request, "admin/refused.html", context, status=HTTPStatus.FORBIDDEN)

        return super().admin_view(explained, cacheable)


modules_named("staff_actions")
site = Site()
site.register(Game, GameAdmin)
site.register(ArrangedGame, ArrangedGameAdmin)
site.register(Account, AccountAdmin)
for module in modules_named("admin"):
    for model, page in getattr(module, "PAGES", {}).items():
        site.register(model, page)
site.register(Report, ReportAdmin)
site.register(FairPlay, FairPlayAdmin)
site.register(Application, AppAdmin)
site.register(Season, SeasonAdmin)
site.register(SiteSettings, SiteSettingsAdmin)
site.register(Token, TokenAdmin)
site.register(AuditEntry, AuditAdmin)
