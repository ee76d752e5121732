"""The admin site: its front page, and its lists."""

from functools import partial, wraps
from http import HTTPStatus
from typing import Any

from django.contrib import admin
from django.contrib.auth.views import PasswordChangeView
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.template.response import TemplateResponse
from django.urls import URLPattern, URLResolver, reverse

from accounts.models import Account
from games.models import AuditEntry, Game, Report, Tournament
from games.staff.admin.accounts import AccountAdmin
from games.staff.admin.audit import AuditAdmin
from games.staff.admin.forms import OwnPasswordForm
from games.staff.admin.games import GameAdmin, game_row
from games.staff.admin.reports import ReportAdmin
from games.staff.admin.tournaments import TournamentAdmin
from games.staff.queries import listed_games, overview

# Django's ways to reach any model's rows, which no page here needs.
UNUSED = ("autocomplete", "view_on_site")


class Site(admin.AdminSite):
    site_header = site_title = "Sea Battle admin"
    index_title = "Right now"
    index_template = "admin/overview.html"
    enable_nav_sidebar = False

    def get_urls(self) -> list[URLResolver | URLPattern]:
        return [url for url in super().get_urls() if getattr(url, "name", None) not in UNUSED]

    def index(self, request: HttpRequest, extra_context: Any = None) -> TemplateResponse:
        if not request.user.has_perm("games.view_game"):
            return super().index(request)
        now = overview()
        return super().index(request, {"now": now, "games": [*map(game_row, listed_games(now["newest"]))]})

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


site = Site()
site.register(Game, GameAdmin)
site.register(Account, AccountAdmin)
site.register(Tournament, TournamentAdmin)
site.register(Report, ReportAdmin)
site.register(AuditEntry, AuditAdmin)
