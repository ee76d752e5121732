"""OAuth apps, and turning one off."""

from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from oauth2_provider.models import Application

from accounts.models import Token
from accounts.oauth.apps import has_device_grant
from games.staff import names
from games.staff.actions import site as site_actions
from games.staff.admin.base import DetailAdmin
from games.staff.authority import require_permission
from games.staff.queries import accounts_called


def _matching(apps: QuerySet[Application], text: str) -> QuerySet[Application]:
    return apps.filter(Q(name__icontains=text) | Q(client_id=text) | Q(user__in=accounts_called(text)))


class AppAdmin(DetailAdmin):
    title = "OAuth apps"
    section = "Apps"
    api_path = "apps"
    list_display = ["name", "developer", "standing", "registered"]
    parameters = set()
    ordering = ["-id"]
    matching = staticmethod(_matching)
    search_help_text = "Any part of its name, its id, or its developer's whole name."

    page_template = "admin/app.html"
    describe = staticmethod(str)
    authorise = staticmethod(lambda staff, action, app: require_permission(staff, action))

    def subject_for(self, request: HttpRequest, app_id: str) -> Application | None:
        return self.get_queryset(request).filter(id=app_id).first() if app_id.isdecimal() else None

    def details(self, app: Application) -> dict[str, Any]:
        users = Token.objects.filter(app=app).values("account").distinct().count()
        return {
            "oauth_app": app,
            "developer": self.developer(app),
            "standing": self.standing(app),
            "users": users,
            "device_grant": has_device_grant(app),
        }

    def get_queryset(self, request: HttpRequest) -> QuerySet[Application]:
        apps: QuerySet[Application] = Application.objects.select_related("user", "turned_off")
        return apps

    def developer(self, app: Application) -> str:
        return names.account_link(app.user) if app.user else "Sea Battle itself"

    def standing(self, app: Application) -> str:
        return (
            "turned off"
            if site_actions.is_off(app)
            else "stopped with its developer"
            if app.user and app.user.suspended_at
            else "on"
        )

    @admin.display(description="registered (UTC)")
    def registered(self, app: Application) -> str:
        return names.moment(app.created)
