"""A player's statistics."""

from django.http import HttpResponse
from rest_framework.request import Request

from accounts.privacy import Viewer
from core.api.callers import Open, Scope
from core.api.inputs import Text
from core.api.replies import reply
from core.api.routes import Operation, Route
from games.lobby.api.lists import StatsFilterQuery, game_filter
from games.records import statistics


class StatsQuery(StatsFilterQuery):
    against = Text(required=False, max_length=150, help_text="A username: only games against that player.")


class PlayerStats(Route):
    tag = "People"

    @Operation("get_player_stats", Open.TO_ANYONE, {200: statistics.Stats}, query=StatsQuery)
    def get(self, request: Request, username: str) -> HttpResponse:
        """Read a player's statistics.

        They are from ended public games. Your own take in your private games too.
        """
        viewer = Viewer(self.reader)
        account, wanted = viewer.named(username), game_filter(self.query, self.reader)
        seats = statistics.results_of(account.id, statistics.seen_as(account, self.reader), wanted)
        if name := self.query.get("against"):
            seats = seats.filter(opponent=viewer.named_in("against", name))
        return reply(statistics.stats(seats))


class MyHeatmap(Route):
    tag = "People"

    @Operation("get_my_heatmap", Scope.READ, {200: statistics.Heatmap}, query=StatsFilterQuery)
    def get(self, request: Request) -> HttpResponse:
        """Read where you have put your ships, in ended games."""
        return reply(statistics.heatmap(self.me.account_id, game_filter(self.query, self.reader)))
