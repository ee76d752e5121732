"""The rules as data."""

from django.http import HttpResponse
from rest_framework import serializers as fields
from rest_framework.request import Request

from core.api.replies import reply
from core.api.routes import Open, Operation, Route
from core.api.shapes import Shape, page_of
from games.engine.rules import RULESETS
from games.play.api import shapes
from games.play.rulesets import describe


class Board(Shape):
    columns = fields.IntegerField()
    rows = fields.IntegerField()


class ShipClass(Shape):
    name = fields.CharField()
    length = fields.IntegerField()
    count = fields.IntegerField()


class Defaults(Shape):
    """The options that a table gets, by its `opponent`."""

    player = shapes.Options()
    computer = shapes.Options()


class TimerLengths(Shape):
    """Seconds."""

    place = fields.FloatField()
    shot = fields.FloatField()
    away = fields.FloatField()


class Ruleset(Shape):
    name = shapes.ruleset()
    board = Board()
    ships = ShipClass(many=True)
    touching = fields.BooleanField(help_text="Whether ships may touch, even at a corner.")
    options = fields.DictField(
        child=fields.ListField(child=fields.CharField()), help_text="The choices for each table option."
    )
    defaults = Defaults()
    timers = fields.DictField(child=TimerLengths(allow_null=True), help_text="For each choice of `timer`.")


class Rulesets(Route):
    tag = "Tables"

    @Operation("list_rulesets", Open.TO_ANYONE, {200: page_of(Ruleset)})
    def get(self, request: Request) -> HttpResponse:
        """List the rulesets."""
        return reply({"results": [describe(ruleset) for ruleset in RULESETS.values()], "next": None})
