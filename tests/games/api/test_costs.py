"""What the hot routes cost in round trips to Postgres. One reads the token, and a transaction adds two."""

import gc
import re
import sys
from tempfile import TemporaryFile

import pytest
from django.db import connection, transaction
from rest_framework.request import Request

from games.play import cache
from games.play.api.moves import Shots
from games.play.clock import sweep
from tests.support.clock import sweep_after
from tests.support.fleets import OCCUPIED
from tests.support.players import firing, ok, placing, sink_all
from tests.support.ranked import ranked, rated_win


def round_trips(call):
    """By libpq's trace of the protocol, in which Postgres ends each answer with ReadyForQuery."""
    if sys.platform != "linux":
        pytest.skip("psycopg can trace only on Linux.")
    connection.ensure_connection()
    link = connection.connection
    with TemporaryFile() as trace, pytest.MonkeyPatch.context() as patch:
        # Preparing a statement takes one more trip, once in a connection's life, in whichever test it falls.
        patch.setattr(link, "prepare_threshold", None)
        link.pgconn.trace(trace.fileno())
        try:
            call()
        finally:
            link.pgconn.untrace()
        assert connection.connection is link, "the call connected afresh"
        trace.seek(0)
        return len(re.findall(rb"\tB\t5\tReadyForQuery", trace.read()))


def test_the_count_has_begin_and_commit_and_what_django_does_not_see(database):
    @transaction.atomic
    def behind_djangos_back():
        connection.connection.execute("SELECT 1")

    assert round_trips(behind_djangos_back) == 3


def test_a_move_takes_one_and_a_read_more_if_this_process_does_not_know_the_game(ada, bob):
    game = firing(ada, bob)
    for square in list(OCCUPIED["classic"])[:-1]:
        assert round_trips(lambda square=square: ok(ada.fire(game, square), 201)) == 1
        cache._games.clear()
        assert round_trips(lambda square=square: ok(bob.fire(game, square), 201)) == 2

    solo = ada.create(options={"first_shot": "host"})
    ok(ada.act(solo, "ready"))
    assert round_trips(lambda: ok(ada.fire(solo, "A1"), 201)) == 1


def test_a_repeat_is_answered_under_the_lock(ada, bob):
    game = firing(ada, bob)
    ok(ada.fire(game, "J10", 1), 201)
    assert round_trips(lambda: ok(ada.fire(game, "J10", 1), 200)) == 6


def test_the_winning_shot_also_closes_both_seats_and_tells_both_accounts(ada, bob):
    game = firing(ada, bob)
    sink_all(game, ada, bob, spare=1)
    assert round_trips(lambda: ok(ada.fire(game, list(OCCUPIED["classic"])[-1]), 201)) == 8


def test_the_end_of_a_ranked_game_also_rates_it(ada, bob):
    rated_win(ada, bob)
    game = ranked(ada, bob)
    ok(ada.act(game, "ready"))
    assert round_trips(lambda: ok(ada.act(game, "leave"))) == 14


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
        assert round_trips(lambda: ok(ada.get(path))) == count


def test_a_ranked_forfeit_with_no_play_costs_no_more_than_a_casual_one(api, ada, bob):
    def forfeit(game):
        sweep_after(1000)
        trips = round_trips(sweep)
        assert api.look(game)["result"]["reason"] == "timeout"
        return trips

    assert forfeit(ranked(ada, bob)) == forfeit(placing(ada, bob))


def test_a_sweep_with_nothing_due_takes_six(ada, bob):
    firing(ada, bob)
    sweep_after(0)
    assert round_trips(sweep) == 6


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
