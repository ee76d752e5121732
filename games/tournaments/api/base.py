"""What the tournaments' routes share."""

from django.db.models import QuerySet
from django.http import HttpResponse

from accounts.actions import named_in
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

    def someone_else(self) -> str | None:
        """The account that the body's `username` names, unless that is the caller."""
        named = named_in("username", self.body["username"]).id if self.body.get("username") else None
        return None if named == self.me.account_id else named

    def show(self, tournament_id: str, status: int = 200) -> HttpResponse:
        return reply(present_tournaments([queries.tournament(tournament_id)], self.viewer)[0], status)

    def list_tournaments(self, rows: QuerySet[Tournament]) -> HttpResponse:
        viewer, status = self.viewer, self.query.get("status")
        rows = rows.filter(status=status) if status else rows
        return newest_first(self.request, self.query, rows, lambda found: present_tournaments(found, viewer))
