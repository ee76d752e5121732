"""A club's own table, and its games."""

from datetime import UTC

from django.http import HttpResponse
from rest_framework import serializers
from rest_framework.request import Request

from accounts.models import Club
from accounts.privacy import Viewer
from core.api.callers import Open
from core.api.inputs import Text
from core.api.paging import PageQuery, ShortListQuery, page, read_cursor, short_list
from core.api.routes import Operation, Route
from core.rate_limits import charge
from core.shapes import PageOf
from games.clubs import authority, presenters, queries
from games.models import Seat
from games.play.loading import read_many
from games.play.presenters import GameSummary, game_summary


class ResultsRoute(Route):
    tag = "Clubs"

    def count(self) -> None:
        """These add up the games of hundreds of accounts, so they have a limit of their own."""
        charge("club_results", self.caller.account_id if self.caller else self.address)

    def club_and_viewer(self, club_id: str) -> tuple[Club, Viewer]:
        self.count()
        viewer = Viewer(self.viewer)
        return authority.visible_club(club_id, viewer), viewer


class ClubLeaderboard(ResultsRoute):
    @Operation(
        "get_club_leaderboard",
        Open.TO_ANYONE,
        {200: PageOf(presenters.ClubStanding)},
        query=ShortListQuery,
        errors=["missing_scope"],
    )
    def get(self, request: Request, club_id: str) -> HttpResponse:
        """List the members by their wins in the club's games, and then by fewest losses."""
        return short_list(request, self.query, presenters.leaderboard(*self.club_and_viewer(club_id)))


class ClubGames(ResultsRoute):
    @Operation(
        "list_club_games",
        Open.TO_ANYONE,
        {200: PageOf(GameSummary)},
        query=PageQuery,
        errors=["missing_scope"],
    )
    def get(self, request: Request, club_id: str) -> HttpResponse:
        """List the members' games with each other: live ones and open tables first, each newest first.

        A private game between two accounts of their owners' is left out, unless it is a club tournament's.
        """
        club, viewer = self.club_and_viewer(club_id)
        members = queries.members_of(club, viewer)
        live, ended = queries.live_games(club, members, viewer), queries.ended_games(club, members, viewer)
        cursor = serializers.BooleanField(), serializers.DateTimeField(default_timezone=UTC), Text()
        if place := read_cursor(self.query, *cursor):
            live = [seat for seat in live if _place(seat) < place]
            if not place[0]:
                ended = ended.filter(created_at__lte=place[1]).exclude(
                    created_at=place[1], game__gte=place[2]
                )
        seats = [*live, *ended.order_by("-created_at", "-game_id")[: self.query["limit"] + 1]]

        def summaries(found: list[Seat]) -> list[GameSummary]:
            return [game_summary(game, viewer) for game in read_many([seat.game_id for seat in found])]

        return page(request, self.query, seats, summaries, _place)


def _place(seat: Seat) -> list[object]:
    return [seat.live, seat.created_at, seat.game_id]
