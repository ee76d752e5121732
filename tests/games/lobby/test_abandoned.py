"""Lists can leave out the games that everyone has left."""

from datetime import timedelta

import pytest
from django.utils import timezone

from core.shapes import stamp
from games.models import Game
from games.play import presence
from tests.support.players import errors, firing, ok


def walk_away(player, game):
    presence.open_stream("stream", game, player.account["id"], "process")
    presence.close_stream("stream", game)


def last_move_was(game, **ago):
    row = Game.objects.get(id=game)
    row.state["closes_at"] = stamp(timezone.now() + timedelta(days=7) - timedelta(**ago))
    row.save()


def listed(player, path, **query):
    return {game["id"] for game in ok(player.get(path, **query))["results"]}


@pytest.mark.parametrize("path", ["/games", "/me/games", "/players/ada/games"])
def test_a_game_is_abandoned_while_nobody_is_at_it(api, path):
    presence.take_lease("process")
    ada, bob = api.account("ada"), api.account("bob")
    table, left_table = (ada.create(opponent="player") for _ in range(2))
    timed, left_timed = (ada.create() for _ in range(2))
    untimed, left_untimed, ended = (ada.create(options={"timer": "off"}) for _ in range(3))
    half_left, both_left = (firing(ada, bob) for _ in range(2))
    for game in (left_table, left_timed, half_left, both_left):
        walk_away(ada, game)
    walk_away(bob, both_left)
    last_move_was(untimed, seconds=60)
    last_move_was(left_untimed, seconds=130)
    ok(ada.act(ended, "leave"))

    left, others = (
        {left_table, left_timed, left_untimed, both_left},
        {table, timed, untimed, half_left, ended},
    )
    assert listed(ada, path, abandoned=True) == left
    assert listed(ada, path, abandoned=False) == others
    assert listed(ada, path) == left | others
    assert listed(ada, path, abandoned=False, status="waiting") == {table}

    ada.look(left_table)
    ok(ada.act(left_untimed, "shuffle"))
    assert listed(ada, path, abandoned=True) == {left_timed, both_left}
    assert errors(ada.get(path, abandoned="perhaps")) == [("abandoned", "invalid")]
