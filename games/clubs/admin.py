"""Finding a club, and seeing who made its accounts."""

from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from accounts.models import Club, Enrolment, Membership
from games.clubs.authority import UNDOABLE_FOR
from games.clubs.staff_actions import require_over_club
from games.staff import names
from games.staff.admin import filters
from games.staff.admin.base import DetailAdmin
from games.staff.queries import accounts_called


class ByOpenness(filters.OneOf):
    title = parameter_name = "status"
    options = {"open": Q(closed_at=None), "closed": Q(closed_at__isnull=False)}


def clubs_matching(clubs: QuerySet[Club], text: str) -> QuerySet[Club]:
    people = accounts_called(text)
    made = Enrolment.objects.filter(made_by__in=people).values("account__managed_by")
    joined = Membership.objects.filter(account__in=people).values("club")
    return clubs.filter(Q(name__icontains=text) | Q(id=text) | Q(id__in=joined) | Q(id__in=made))


class ClubAdmin(DetailAdmin):
    title = "Clubs"
    list_display = ["called", "visibility", "status", "made"]
    list_filter = [ByOpenness, filters.ByDate]
    parameters = {"status", "from", "to"}
    ordering = ["-created_at", "-id"]
    matching = staticmethod(clubs_matching)
    search_help_text = "Any part of its name, its id, or the username of a member or of whoever made one."

    page_template = "admin/club.html"
    describe = staticmethod(str)
    authorise = staticmethod(require_over_club)

    def find(self, club_id: str) -> Club | None:
        return Club.objects.filter(id=club_id).first()

    def details(self, club: Club) -> dict[str, Any]:
        members = club.memberships.select_related("account__enrolment__made_by").order_by("-leader", "id")
        return {
            "club": club,
            "visibility": self.visibility(club),
            "status": self.status(club),
            "erased_at": club.closed_at and not club.erased and club.closed_at + UNDOABLE_FOR,
            "members": members,
        }

    def get_queryset(self, request: HttpRequest) -> QuerySet[Club]:
        return Club.objects.all()

    @admin.display(description="name")
    def called(self, club: Club) -> str:
        return str(club)

    def visibility(self, club: Club) -> str:
        return "public" if club.public else "private"

    def status(self, club: Club) -> str:
        if club.erased or not club.closed_at:
            return "erased" if club.erased else "open"
        return f"closed{' by staff' if club.closed_by_staff else ''} since {names.moment(club.closed_at)}"

    @admin.display(description="made (UTC)")
    def made(self, club: Club) -> str:
        return names.moment(club.created_at)


PAGES = {Club: ClubAdmin}
