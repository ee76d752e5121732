"""Staff's actions against shots and time-outs. The seed picks who races, and how far apart they set off."""

import random
import time
from functools import partial

import pytest
from django.utils import timezone
from seabattle_client import verify_record

from core.shapes import stamp
from games.models import AuditEntry, Game
from tests.games.staff.staff import assert_ratings_add_up
from tests.support import tasks
from tests.support.clock import let_pass
from tests.support.fleets import FLEETS, OCCUPIED
from tests.support.players import ok
from tests.support.races import at_once
from tests.support.ranked import rating

ROUNDS = 6
LAST_SQUARE = OCCUPIED["classic"][-1]


def on_a_knife_edge(script, players, ending):
    """A rated game in which seat 0 is a shot away from `sunk`, or a time-out away from `timeout`."""
    pair = [player.username for player in players]
    options = {"first_shot": "host", "after_hit": "fire_again"}
    game = ok(script.do("/games", pairs=[pair], rated=True, options=options))["games"][0]["id"]
    for seat, player in enumerate(players):
        ok(player.place(game, FLEETS["classic"], ready=bool(seat)))
    make_late(game)
    tasks.sweep()  # Its first time-out.
    for square in OCCUPIED["classic"][:-1] if ending == "sunk" else ():
        ok(players[0].fire(game, square))
    return game


def make_late(game):
    row, now = Game.objects.get(id=game), timezone.now()
    row.state["deadline"] = stamp(now)
    Game.objects.filter(id=game).update(state=row.state, due_at=now)
    let_pass(now)


def after(seconds, call):
    time.sleep(seconds)
    return call()


@pytest.mark.parametrize("seed", range(3))
def test_each_game_ends_once_and_ratings_are_the_sum_of_their_history(api, script, seed):
    chance, players = random.Random(seed), [api.account() for _ in range(4)]
    games, done = [], 0
    for _ in range(ROUNDS):
        seated = chance.sample(players, 2)
        by_play = chance.choice(["sunk", "timeout"])
        games.append(game := on_a_knife_edge(script, seated, by_play))
        make_late(game)
        calls = [
            partial(seated[0].fire, game, LAST_SQUARE),
            tasks.sweep,
            partial(script.do, f"/games/{game}/pause"),
            partial(script.do, f"/games/{game}/award", winner=chance.randrange(2)),
            partial(script.do, f"/games/{game}/correct", winner=chance.choice([0, 1, None])),
            # An earlier game's ratings are the same players'.
            partial(script.do, f"/games/{chance.choice(games)}/correct", winner=chance.choice([0, 1, None])),
        ]
        head_start = chance.randrange(4)
        delays = [0 if place == head_start else chance.random() / 15 for place in range(len(calls))]
        shot, _, *actions = at_once(*(partial(after, *each) for each in zip(delays, calls, strict=True)))
        assert {reply.status_code for reply in (shot, *actions)} <= {200, 201, 409}
        done += sum(reply.is_success for reply in actions)

        record = ok(seated[0].get(f"/games/{game}/record"))
        verify_record(record)
        [ending] = [event for event in record["events"] if event["type"] == "game_ended"]
        reason = ending["result"]["reason"]
        assert reason == ("adjudicated" if actions[1].is_success else by_play)
        if shot.is_success:
            assert reason == ("sunk" if by_play == "sunk" else "adjudicated")

    assert AuditEntry.objects.filter(deed__in=["pause", "award", "correct"]).count() == done
    assert_ratings_add_up(*players)
    for player in players:
        own = [seen for game in games if (seen := player.look(game))["you"] is not None]
        moves = [
            each for seen in own for each in seen["result"]["rating_changes"] if each["seat"] == seen["you"]
        ]
        assert rating(player)["rating"] == 1500 + sum(each["after"] - each["before"] for each in moves)
