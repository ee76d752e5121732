"""Ranked games, for tests with no worker."""

from datetime import timedelta

from django.db.models import F

from games.models import Ticket
from tests.support import tasks
from tests.support.players import ok


def age_tickets(field, seconds):
    Ticket.objects.update(**{field: F(field) - timedelta(seconds=seconds)})


def ranked(one, other, ruleset="classic"):
    for player in (one, other):
        ok(player.put("/queue", {"ruleset": ruleset}))
    age_tickets("waiting_since", 20)
    tasks.pair()
    game = ok(one.get("/queue"))["game"]
    assert game
    return game


def rated_win(winner, loser, ruleset="classic"):
    game = ranked(winner, loser, ruleset)
    ok(loser.act(game, "leave"))
    return game


def rating(player, ruleset="classic"):
    return ok(player.get("/me"))["ratings"][ruleset]
