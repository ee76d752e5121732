"""A series: the tournaments that one with `repeat` has led to."""

from typing import Annotated, TypedDict

from django.http import HttpResponse
from rest_framework.request import Request

from core.api.callers import Open
from core.api.paging import ShortListQuery, short_list
from core.api.replies import reply
from core.api.routes import Operation
from core.shapes import PageOf
from games.models import Stage
from games.tournaments import queries
from games.tournaments.api.base import TournamentRoute, TournamentsQuery
from games.tournaments.presenters import TournamentJson
from games.tournaments.standings import SeriesStanding, series_standings


class Series(TypedDict):
    id: str
    name: Annotated[str, "Of its latest tournament."]
    running: Annotated[str | None, "The id of the tournament that is being played, if one is."]
    next: Annotated[str | None, "The id of the one that is open. Null if the series has stopped."]
    tournaments: Annotated[int, "How many there have been, with those."]


class OneSeries(TournamentRoute):
    @Operation("get_series", Open.TO_ANYONE, {200: Series})
    def get(self, request: Request, series_id: str) -> HttpResponse:
        """Find the next tournament of a series."""
        found = queries.of_series(series_id, self.onlooker).order_by("-created_at")
        running, following = (
            found.filter(status=status).values_list("id", flat=True).first()
            for status in (Stage.RUNNING, Stage.OPEN)
        )
        return reply(
            Series(
                id=series_id, name=found[0].name, running=running, next=following, tournaments=found.count()
            )
        )


class SeriesTournaments(TournamentRoute):
    @Operation(
        "list_series_tournaments",
        Open.TO_ANYONE,
        {200: PageOf(TournamentJson)},
        query=TournamentsQuery,
        errors=["missing_scope"],
    )
    def get(self, request: Request, series_id: str) -> HttpResponse:
        """List the tournaments of a series, newest first."""
        return self.list_tournaments(queries.of_series(series_id, self.onlooker))


class SeriesStandings(TournamentRoute):
    @Operation("get_series_standings", Open.TO_ANYONE, {200: PageOf(SeriesStanding)}, query=ShortListQuery)
    def get(self, request: Request, series_id: str) -> HttpResponse:
        """Add up the finished tournaments of a series, best player first."""
        return short_list(
            request, self.query, series_standings(queries.of_series(series_id, self.onlooker), self.onlooker)
        )
