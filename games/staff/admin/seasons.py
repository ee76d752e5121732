"""The seasons."""

from typing import Any

from django.contrib import admin, messages
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from games.models import AuditEntry, Season
from games.ratings.seasons import add_quarters, present_season
from games.staff import names
from games.staff.admin.base import DetailAdmin
from games.staff.authority import require_permission
from games.staff.declaring import StaffAction, actions_on
from games.staff.queries import audit_log


def _matching(seasons: QuerySet[Season], text: str) -> QuerySet[Season]:
    return seasons.filter(Q(id=text) | Q(name__icontains=text))


class SeasonAdmin(DetailAdmin):
    title = "Seasons"
    list_display = ["name", "status", "starts", "ends", "games_needed"]
    parameters = set()
    ordering = ["-starts_at"]
    matching = staticmethod(_matching)
    search_help_text = "Any part of its name, or its id."

    page_template = "admin/season.html"
    describe = staticmethod(str)
    authorise = staticmethod(lambda staff, action, season: require_permission(staff, action))

    def get_queryset(self, request: HttpRequest) -> QuerySet[Season]:
        add_quarters(timezone.now())
        return Season.objects.all()

    def subject_for(self, request: HttpRequest, season_id: str) -> Season | None:
        return self.get_queryset(request).filter(id=season_id).first()

    def details(self, season: Season) -> dict[str, Any]:
        return {"season": present_season(season, timezone.now())}

    def entries_about(self, season: Season) -> QuerySet[AuditEntry]:
        deeds = [
            action.name for creating in (True, False) for action in actions_on(Season, creating=creating)
        ]
        return audit_log().filter(deed__in=deeds, detail__startswith=f"{season.id}: ")

    def done(self, request: HttpRequest, subject: Any, action: StaffAction, answer: Any) -> HttpResponse:
        messages.success(request, f"{action.label}: done.")
        return redirect(self.list_url())

    def status(self, season: Season) -> str:
        return present_season(season, timezone.now())["status"]

    @admin.display(description="starts (UTC)")
    def starts(self, season: Season) -> str:
        return names.moment(season.starts_at)

    @admin.display(description="ends (UTC)")
    def ends(self, season: Season) -> str:
        return names.moment(season.ends_at)

    def games_needed(self, season: Season) -> int:
        return season.min_games
