"""OAuth apps, and turning one off."""

from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from oauth2_provider.models import Application

from accounts.models import Token
from games.models import StaffAction
from games.staff.actions import site as site_actions
from games.staff.admin import names
from games.staff.admin.base import Button, DetailAdmin
from games.staff.authority import require_permission
from games.staff.queries import accounts_called


def _is_off(app: Application) -> bool:
    return hasattr(app, "turned_off")


def _matching(apps: QuerySet[Application], text: str) -> QuerySet[Application]:
    return apps.filter(Q(name__icontains=text) | Q(client_id=text) | Q(user__in=accounts_called(text)))


class AppAdmin(DetailAdmin):
    title = "OAuth apps"
    list_display = ["name", "developer", "standing", "registered"]
    parameters = set()
    ordering = ["-id"]
    matching = staticmethod(_matching)
    search_help_text = "Any part of its name, its id, or its developer's whole name."

    page_template = "admin/app.html"
    describe = staticmethod(str)
    authorise = staticmethod(lambda staff, action, app: require_permission(staff, action))
    buttons = {
        StaffAction.TURN_OFF: Button(
            site_actions.turn_off_app,
            lambda app: not _is_off(app),
            "Its tokens stop working, its streams close, and nobody can allow it until it is turned on.",
        ),
        StaffAction.TURN_ON: Button(
            site_actions.turn_on_app, _is_off, "Its tokens work again, unless its developer is suspended."
        ),
    }

    def subject_for(self, request: HttpRequest, app_id: str) -> Application | None:
        return self.get_queryset(request).filter(id=app_id).first() if app_id.isdecimal() else None

    def details(self, app: Application) -> dict[str, Any]:
        users = Token.objects.filter(app=app).values("account").distinct().count()
        return {"oauth_app": app, "standing": self.standing(app), "users": users}

    def get_queryset(self, request: HttpRequest) -> QuerySet[Application]:
        apps: QuerySet[Application] = Application.objects.select_related("user", "turned_off")
        return apps

    def developer(self, app: Application) -> str:
        return names.account_link(app.user)

    def standing(self, app: Application) -> str:
        return (
            "turned off" if _is_off(app) else "stopped with its developer" if app.user.suspended_at else "on"
        )

    @admin.display(description="registered (UTC)")
    def registered(self, app: Application) -> str:
        return names.moment(app.created)
