from django.http import HttpResponse
from rest_framework.request import Request

from accounts.privacy import Viewer
from core.api.callers import Open
from core.api.inputs import Choice
from core.api.replies import reply
from core.api.routes import Operation, Route
from games.engine.rules import DEFAULT_RULESET, RANKED
from games.lobby.api.lists import FilterQuery, game_filter
from games.records.statistics import results_of, seen_as
from games.skill import queries


class SkillQuery(FilterQuery):
    ruleset = Choice(list(RANKED), grows=True, default=DEFAULT_RULESET)


class PlayerSkill(Route):
    tag = "People"

    @Operation("get_player_skill", Open.TO_ANYONE, {200: queries.Skill}, query=SkillQuery)
    def get(self, request: Request, username: str) -> HttpResponse:
        """Read how well a player fires, apart from their luck.

        It is from the choices in their ended public games, ranked or not. Your own takes in your private
        games too. Fewer `shots` are better.
        """
        account, wanted = Viewer(self.reader).named(username), game_filter(self.query, self.reader)
        seats = results_of(account.id, seen_as(account, self.reader), wanted)
        return reply(queries.skill(seats, self.query["ruleset"]))
