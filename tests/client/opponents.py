"""A bot that knows the tests' fleets, and a quick way to end a game with it."""

from tests.support.fleets import OCCUPIED
from tests.support.players import ok
from tests.support.service import eventually


def knowing(chart):
    return next(square for square in OCCUPIED[chart.rules.name] if square in chart.unfired)


def leave_once_the_bot_is_ready(player, game):
    def ready():
        seen = player.look(game)
        return any(other["ready"] for other in seen["players"] if other["seat"] != seen["you"])

    eventually(ready, "the bot to be ready")
    ok(player.act(game, "leave"))
