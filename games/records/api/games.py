"""What there is to read once a game has ended."""

from django.http import HttpResponse
from rest_framework import serializers as fields
from rest_framework.request import Request

from accounts.actions import named
from core.api.replies import reply, to_json
from core.api.routes import Open, Operation
from core.api.shapes import Shape
from core.exchange import exchange_of
from core.rate_limits import charge
from games.lobby.api.lists import FilterQuery, game_filter
from games.play.api import shapes
from games.play.api.base import GameRoute, GamesRoute
from games.play.api.event_shapes import GAME_EVENTS, event_list
from games.play.api.rulesets import Ruleset
from games.records import queries
from games.records.analysis import analysis_of

NDJSON = "application/x-ndjson"
PENDING = {"detail": "The analysis is being worked out. Ask again shortly.", "retry_after": 1}


class Record(Shape):
    format = fields.IntegerField(help_text=f"{queries.FORMAT} so far.")
    game = shapes.Game()
    rules = Ruleset()
    events = event_list("GameEvent", GAME_EVENTS)


class ShotAnalysis(Shape):
    """From what the shooter knew, with all the layouts that fitted being equally likely."""

    number = fields.IntegerField()
    chance = fields.FloatField(help_text="The exact chance that this shot had to hit.")
    best_chance = fields.FloatField()
    best_square = fields.CharField()


class PlayerAnalysis(Shape):
    """Automatic shots are left out."""

    seat = shapes.seat()
    accuracy = fields.FloatField(
        allow_null=True, help_text="The mean of `chance / best_chance`. Null with no shot."
    )
    luck = fields.FloatField(help_text="Hits less the sum of `chance`.")


class Analysis(Shape):
    shots = ShotAnalysis(many=True)
    players = PlayerAnalysis(many=True)


class Pending(Shape):
    detail = fields.CharField()
    retry_after = fields.IntegerField(help_text="Seconds, as in `Retry-After`.")


class GameRecord(GameRoute):
    tag = "Records"

    @Operation("get_record", Open.TO_ANYONE, {200: Record}, errors=["wrong_phase", "missing_scope"])
    def get(self, request: Request, game_id: str) -> HttpResponse:
        """Read an ended game as one self-contained document."""
        return reply(queries.record_of(self.game(), self.viewer))


class GameAnalysis(GameRoute):
    tag = "Records"

    @Operation(
        "get_analysis", Open.TO_ANYONE, {200: Analysis, 202: Pending}, errors=["wrong_phase", "missing_scope"]
    )
    def get(self, request: Request, game_id: str) -> HttpResponse:
        """Read how good, and how lucky, each shot of an ended game was.

        The answer is 202 while it is being worked out.
        """
        if document := analysis_of(self.game(), self.viewer):
            return reply(document)
        response = reply(PENDING, 202)
        response["Retry-After"] = PENDING["retry_after"]  # type: ignore[assignment]
        return response


class PlayerRecords(GamesRoute):
    tag = "Records"

    @Operation("export_player_records", Open.TO_ANYONE, {(200, NDJSON): Record}, query=FilterQuery)
    def get(self, request: Request, username: str) -> HttpResponse:
        """Download a player's public records, newest first, one on each line."""
        wanted = game_filter(self.query)
        charge("exports", self.address)
        batches = queries.public_records(named(username).id, wanted)
        exchange_of(request._request).download = (b"".join(map(to_json, batch)) for batch in batches)
        return HttpResponse(content_type=NDJSON)
