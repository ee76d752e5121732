"""A game and its parts, as the schema publishes them."""

from rest_framework import serializers as fields

from accounts.models import Kind
from core.api.shapes import Shape, word
from games.engine import rules, ships, state
from games.models import Visibility


def seat(about: str = "", *, null: bool = False) -> fields.IntegerField:
    return fields.IntegerField(min_value=0, max_value=1, allow_null=null, help_text=about or None)


def deadline() -> fields.DateTimeField:
    return fields.DateTimeField(allow_null=True, help_text="When the timer runs out. Null with none running.")


def status() -> fields.CharField:
    return word(state.Status)


def ruleset() -> fields.CharField:
    return word(rules.RULESETS)


class Ship(Shape):
    name = fields.CharField()
    length = fields.IntegerField()
    start = fields.CharField(help_text="The top or left end.")
    direction = word(ships.Direction)
    squares = fields.ListField(child=fields.CharField())


class Shot(Shape):
    number = fields.IntegerField(help_text="From 1, through the whole game.")
    seat = seat()
    square = fields.CharField()
    result = word(["miss", "hit", "sunk"])
    automatic = fields.BooleanField(help_text="Taken for a player whose time ran out.")
    at = fields.DateTimeField()
    ship = Ship(allow_null=True, help_text="Null unless sunk.")


class Turn(Shape):
    seat = seat()
    number = fields.IntegerField(help_text="The number of the next shot.")


class Options(Shape):
    after_hit = word(rules.AfterHit)
    timer = word(rules.Timer)
    first_shot = word(rules.FirstShot)
    computer = word(rules.Level, "Null between two players.", null=True)


class SeatRatingChange(Shape):
    seat = seat()
    before = fields.IntegerField()
    after = fields.IntegerField()


class Result(Shape):
    winner = seat("Null if aborted.", null=True)
    reason = word(state.Reason)
    rated = fields.BooleanField()
    unrated_because = word(["casual", "computer", "pair_limit", "aborted", "annulled", "no_play"], null=True)
    rating_changes = SeatRatingChange(many=True)


class Participant(Shape):
    seat = seat()
    username = fields.CharField(allow_null=True, help_text="Null for guests, computers and deleted accounts.")
    kind = word([*Kind.values, "computer"])
    rating = fields.IntegerField(allow_null=True, help_text="When the game began. Null unless it is ranked.")


class PlayerSummary(Participant):
    ready = fields.BooleanField()
    timeouts = fields.IntegerField(help_text="Time-outs in a row. The second forfeits.")
    away_until = fields.DateTimeField(allow_null=True, help_text="When they forfeit, unless they come back.")
    afloat = fields.IntegerField(help_text="Ships not yet sunk.")
    fleet_commitment = fields.CharField(allow_null=True, help_text="SHA-256 of the fleet, from ready on.")


class Player(PlayerSummary):
    sunk = Ship(many=True, help_text="This player's ships that have sunk.")
    fleet = Ship(many=True, allow_null=True, help_text="Shown to its owner alone until the game ends.")
    waters = fields.ListField(
        child=fields.CharField(),
        help_text="Their own sea, rows 1 to 10: `.` nothing known, `o` miss, `x` hit, `#` sunk, `S` ship.",
    )


class GameSummary(Shape):
    id = fields.CharField()
    status = status()
    ruleset = ruleset()
    ranked = fields.BooleanField()
    visibility = word(Visibility.values)
    options = Options()
    you = seat("Your seat. Null for a spectator.", null=True)
    turn = Turn(allow_null=True, help_text="Null unless firing.")
    deadline = deadline()
    server_time = fields.DateTimeField(help_text="Count down from this, not from your own clock.")
    last_event = fields.IntegerField(help_text="The last event that this reply reflects.")
    created_at = fields.DateTimeField()
    ended_at = fields.DateTimeField(allow_null=True)
    invite = fields.CharField(allow_null=True, help_text="The username of the account that was challenged.")
    rematch_of = fields.CharField(allow_null=True)
    rematch = fields.CharField(allow_null=True, help_text="The id of the latest rematch to be offered.")
    players = PlayerSummary(many=True, help_text="By seat. While waiting there is one, in either seat.")
    result = Result(allow_null=True)


class Game(GameSummary):
    players = Player(many=True, help_text="By seat. While waiting there is one, in either seat.")


class Fired(Shape):
    shot = Shot()
    game = Game()
