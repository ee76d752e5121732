"""What the hot routes cost. In each count of statements, one reads the token."""

import gc

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from rest_framework.request import Request

from games import tasks
from games.api.play import Shots
from tests.support.clock import sweep_after
from tests.support.fleets import OCCUPIED
from tests.support.players import firing, ok, sink_all
from tests.support.ranked import ranked, rated_win


def statements(call):
    with CaptureQueriesContext(connection) as queries:
        call()
    return len([query for query in queries if query["sql"] not in ("BEGIN", "COMMIT")])


def test_a_miss_a_sinking_a_repeat_and_a_shot_at_the_computer_take_three(ada, bob):
    game = firing(ada, bob)
    assert statements(lambda: ok(ada.fire(game, "J10", 1), 201)) == 3
    assert statements(lambda: ok(ada.fire(game, "J10", 1), 200)) == 3
    ok(bob.fire(game, "J10"))
    targets = list(OCCUPIED["classic"])
    for square in targets[:-1]:
        assert statements(lambda square=square: ok(ada.fire(game, square), 201)) == 3
        ok(bob.fire(game, square))

    solo = ada.create(options={"first_shot": "host"})
    ok(ada.act(solo, "ready"))
    assert statements(lambda: ok(ada.fire(solo, "A1"), 201)) == 3


def test_the_winning_shot_also_closes_both_seats_and_tells_both_accounts(ada, bob):
    game = firing(ada, bob)
    sink_all(game, ada, bob, spare=1)
    assert statements(lambda: ok(ada.fire(game, list(OCCUPIED["classic"])[-1]), 201)) == 5


def test_the_end_of_a_ranked_game_also_rates_it(ada, bob):
    rated_win(ada, bob)
    game = ranked(ada, bob)
    assert statements(lambda: ok(ada.act(game, "leave"))) == 11


@pytest.mark.parametrize(
    ("path", "count"),
    [
        ("/games/{game}", 2),
        ("/games/{game}/events", 3),
        ("/games/{game}/events?after=6", 2),
        ("/games?status=waiting", 3),
        ("/me/games", 3),
        ("/me/events", 3),
        ("/leaderboard?provisional=true", 2),
    ],
)
def test_a_read_takes_as_many_however_much_it_shows(api, ada, bob, path, count):
    path = path.format(game=firing(ada, bob))
    for _ in range(3):
        rival = api.account()
        rated_win(ada, rival)
        rival.create(opponent="player")
        assert statements(lambda: ok(ada.get(path))) == count


def test_a_sweep_with_nothing_due_takes_six(ada, bob):
    firing(ada, bob)
    sweep_after(0)
    assert statements(tasks.sweep) == 6


def test_a_shot_leaves_no_request_for_the_collector(ada, bob):
    game = firing(ada, bob)

    def requests():
        return sum(type(each) in (Shots, Request) for each in gc.get_objects())

    gc.collect()
    gc.disable()
    try:
        before = requests()
        ok(ada.fire(game, "A1"), 201)
        assert requests() == before
    finally:
        gc.enable()
