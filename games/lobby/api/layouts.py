"""Trying rules out before opening a table with them."""

from typing import Annotated, TypedDict

from django.http import HttpResponse
from rest_framework.request import Request

from core.api.callers import Open
from core.api.replies import reply
from core.api.routes import Operation, Route
from core.rate_limits import charge
from games.engine.fleets import random_fleet
from games.engine.ships import ShipJson
from games.play.api.rules import ChoiceOfRules, chosen_ruleset
from games.play.rulesets import RulesetJson, describe
from games.play.store import CHANCE


class LayoutInput(ChoiceOfRules):
    pass


class SampleLayout(TypedDict):
    rules: Annotated[RulesetJson, "As a table would have them, with its ships named."]
    fleet: list[ShipJson]


class Layouts(Route):
    tag = "Tables"

    @Operation("sample_layout", Open.ALWAYS, {200: SampleLayout}, body=LayoutInput, lane="new_games")
    def post(self, request: Request) -> HttpResponse:
        """Check some rules, and get a random layout for them.

        Nothing is stored. Rules that cannot be played get the same 422 as from `POST /games`.
        """
        charge("sample_layouts", self.address)
        ruleset = chosen_ruleset(self.body)
        fleet = random_fleet(ruleset.rules, CHANCE)
        return reply(SampleLayout(rules=describe(ruleset), fleet=[ship.plain for ship in fleet]))
