"""What the tournaments' routes share."""

from functools import cached_property

from django.db.models import QuerySet
from django.http import HttpResponse

from accounts.privacy import Viewer
from core.api.inputs import Choice
from core.api.paging import PageQuery, newest_first
from core.api.replies import reply
from core.api.routes import Route
from games.models import Stage, Tournament
from games.tournaments import queries
from games.tournaments.history import Actor
from games.tournaments.presenters import present_tournaments

ORGANISER_ERRORS = ["not_organiser", "staff_only", "wrong_phase"]


class TournamentsQuery(PageQuery):
    status = Choice(Stage.values, required=False)


class TournamentRoute(Route):
    tag = "Tournaments"

    @property
    def organiser(self) -> Actor:
        """The caller, who claims to be one."""
        return Actor(self.me.account_id)

    @cached_property
    def onlooker(self) -> Viewer:
        return Viewer(self.reader)

    def find(self, tournament_id: str) -> Tournament:
        return queries.visible_tournament(tournament_id, self.onlooker)

    def named_in(self, field: str) -> str:
        """The id of the account that this field of the body names."""
        return Viewer(self.me.account_id).named_in(field, self.body[field]).id

    def someone_else(self) -> str | None:
        """The account that the body's `username` names, unless that is the caller."""
        named = self.named_in("username") if self.body.get("username") else None
        return None if named == self.me.account_id else named

    def show(self, tournament_id: str, status: int = 200) -> HttpResponse:
        viewer_id = self.viewer
        return reply(present_tournaments([self.find(tournament_id)], viewer_id)[0], status)

    def list_tournaments(self, rows: QuerySet[Tournament]) -> HttpResponse:
        viewer, status = self.viewer, self.query.get("status")
        rows = rows.filter(status=status) if status else rows
        return newest_first(self.request, self.query, rows, lambda found: present_tournaments(found, viewer))
