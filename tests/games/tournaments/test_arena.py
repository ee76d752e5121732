from collections import Counter
from datetime import timedelta
from random import Random

import pytest
from django.db.models import F

from accounts.models import LastSeen
from core.sql import database_time
from games.models import Entrant, Tournament
from games.tournaments.rules.arena import REMATCH_AFTER, Free, pair
from tests.support.clock import let_pass
from tests.support.players import ok
from tests.support.tournaments import Cup


def arena(organiser, players):
    return Cup(organiser, players, format="arena", minutes=30).start()


def wait(cup, seconds):
    Entrant.objects.update(free_since=F("free_since") - timedelta(seconds=seconds))
    return cup.advance()


def table(cup):
    return [(row["username"], row["points"], row["streak"]) for row in cup.standings()]


def test_a_win_is_two_points_and_four_after_two_in_a_row(ada, bots):
    cup = arena(ada, bots(2))
    for loser in ("bot2", "bot2", "bot2", "bot2", "bot1", "bot2"):
        cup.play_round(lambda _, loser=loser: loser)
    assert [max(match["points"]) for match in cup.matches(status="finished")] == [2, 2, 4, 4, 2, 2]
    assert table(cup) == [("bot1", 14, 1), ("bot2", 2, 0)]

    second = cup.matches(order="newest", limit=2)[-2]
    ok(cup.correct(second, "result", winner="bot2"))
    assert table(cup) == [("bot1", 8, 1), ("bot2", 4, 0)]
    ok(cup.undo(second, "result"))
    assert table(cup) == [("bot1", 14, 1), ("bot2", 2, 0)]


def test_games_that_are_running_at_the_end_are_played_out_and_do_not_count(ada, bots):
    cup = arena(ada, bots(4))
    in_time, late = cup.live()
    cup.lose(in_time, "bot2")
    Tournament.objects.update(ends_at=database_time())
    seen = cup.advance().look()
    assert (seen["status"], seen["winner"], ada.look(late)["status"]) == ("finished", "bot1", "placing")
    standings = cup.standings()
    cup.lose(late, "bot4")
    assert (cup.advance().standings(), Tournament.objects.get().due_at) == (standings, None)
    cup.check()


def test_it_starts_with_nobody_and_people_come_and_go(ada, bob, eve):
    cup = arena(ada, [])
    ok(cup.enter(bob))
    assert cup.advance().live() == []
    ok(cup.enter(eve))
    cup.advance().play_round()
    assert wait(cup, 3).live() == [], "a person gets a moment"
    ok(cup.act(eve, "sit-out"))
    assert wait(cup, 60).live() == []
    ok(cup.act(eve, "join"))
    assert len(cup.advance().live()) == 1


def test_two_who_have_just_met_wait_a_little_for_others_and_then_meet_again(ada, bots):
    cup = arena(ada, bots(4))
    cup.lose(cup.match_of("bot1")["games"][0], "bot2")
    assert len(cup.advance().live()) == 1
    assert len(wait(cup, REMATCH_AFTER).live()) == 2
    assert REMATCH_AFTER < 9, "the pass looks every second, and nobody may wait for 10"
    cup.play_round()
    assert "bot2" not in cup.match_of("bot1")["players"]


def test_one_who_left_without_saying_so_holds_nobody_up(ada, bots):
    _, two, _, four = players = bots(4)
    cup = Cup(ada, players, format="arena", minutes=30)
    long_ago = database_time() - timedelta(minutes=1)
    LastSeen.objects.filter(account=four.account["id"]).update(at=long_ago)
    [game] = cup.start().live()
    gone, stood_up = cup.seated(game)
    LastSeen.objects.filter(account=cup.players[gone].account["id"]).update(at=long_ago)
    let_pass(database_time())
    [next_game] = cup.advance().advance().live()
    assert (cup.sitting_out(), two.look(game)["status"]) == ({gone}, "aborted")
    assert sorted(cup.seated(next_game)) == sorted({"bot1", "bot2", "bot3"} - {gone})
    assert stood_up in cup.seated(next_game)
    assert {row["games"] for row in cup.standings()} == {0}


def test_a_person_in_another_timed_game_is_not_paired(ada, bob, eve):
    elsewhere = bob.create()
    cup = arena(ada, [bob, eve])
    assert cup.live() == []
    ok(bob.act(elsewhere, "leave"))
    assert len(cup.advance().live()) == 1


def test_a_pause_and_more_minutes_move_its_end(ada):
    cup = arena(ada, [])
    ok(cup.act(ada, "pause"))
    began = Tournament.objects.get().ends_at
    Tournament.objects.update(paused_at=F("paused_at") - timedelta(minutes=7))
    ok(cup.act(ada, "resume"))
    ok(cup.edit(minutes=40))
    assert (Tournament.objects.get().ends_at - began) // timedelta(minutes=1) == 17


def test_neighbours_in_the_table_are_paired():
    free = [Free(seed, rank, 1, None) for seed, rank in [(1, 40), (2, 0), (3, 21), (4, 41), (5, 2), (6, 20)]]
    assert pair(free) == [(2, 5), (6, 3), (1, 4)]


@pytest.mark.parametrize("players", range(3, 12))
def test_nobody_meets_their_last_opponent_or_is_always_left_out(players):
    rng, last, waited, games = Random(players), {}, Counter(), Counter()
    for _ in range(60):
        ranks = rng.sample(range(players), players)
        pairs = pair([Free(seed, ranks[seed], waited[seed] + 10, last.get(seed)) for seed in range(players)])
        assert len(pairs) == players // 2
        assert not [one for one, other in pairs if other == last.get(one) or one == last.get(other)]
        waited.update(range(players))
        for one, other in pairs:
            last[one], last[other], waited[one], waited[other] = other, one, 0, 0
            games.update([one, other])
        assert max(waited.values()) <= 1
