"""Coming late, sitting out, missing a game, and coming back."""

from itertools import combinations

import pytest

from tests.games.staff.staff import Staff
from tests.support.players import errors, ok, problem
from tests.support.tournaments import Cup, let_the_clock_run_out


def row_of(cup, username):
    return next(row for row in cup.standings() if row["username"] == username)


def changes(player):
    return [event["change"] for event in player.news() if event["type"] == "tournament_changed"]


def test_a_late_entrant_to_a_swiss_has_missed_nothing_and_plays_from_the_next_round(ada, bob, bots):
    cup = Cup(ada, bots(5), rounds=3).start().play_round()
    for _ in range(2):
        assert ok(cup.enter(bob))["entrants"] == 6
    late = row_of(cup, "bob")
    assert (late["first_round"], late["games"], late["sitting_out"], late["withdrawn"]) == (
        3,
        0,
        False,
        False,
    )
    cup.play_out().check()
    assert [match["round"] for match in cup.matches(player="bob")] == [3]
    assert [(each["change"], each["username"]) for each in cup.history()] == [("entered_late", "bob")]


@pytest.mark.parametrize(("early", "late"), [(2, 1), (3, 1), (4, 2), (3, 4)])
def test_a_round_robin_takes_entries_in_its_first_round_and_everyone_still_meets_once(ada, bots, early, late):
    players = bots(early + late)
    cup = Cup(ada, players[:early], format="round_robin").start()
    for player in players[early:]:
        ok(cup.enter(player))
    assert problem(cup.advance().play_round().act(ada, "join")) == (409, "wrong_phase")
    met = sorted(tuple(sorted(match["players"])) for match in cup.play_out().matches())
    assert met == list(combinations(sorted(cup.players), 2))


def test_someone_who_misses_a_game_sits_out_until_they_join_again(ada, bots):
    one, two, three, four = bots(4)
    cup = Cup(ada, [one, two, three, four], rounds=3, next_round="manual").start()
    cup.lose(cup.match_of("bot2")["games"][0], "bot2")
    ok(one.act(cup.match_of("bot1")["games"][0], "ready"))
    let_the_clock_run_out()
    assert (cup.advance().sitting_out(), cup.withdrawn(), changes(three)) == ({"bot3"}, set(), ["sat_out"])
    assert (cup.look(three)["sitting_out"], cup.look()["paused"]) == (True, False)

    ok(cup.act(ada, "next-round"))
    cup.advance().play_round()
    assert ok(cup.act(three, "join"))["sitting_out"] is False
    ok(cup.act(ada, "next-round"))
    cup.play_out().check()
    assert [match["round"] for match in cup.matches(player="bot3")] == [1, 3]


def test_someone_whose_opponent_resigns_before_they_move_is_not_absent(ada, bob):
    cup = Cup(ada, [ada, bob], games_per_match=2).start()
    cup.lose(cup.live()[0], "bob")
    assert (cup.advance().sitting_out(), row_of(cup, "ada")["wins"], len(cup.live())) == (set(), 1, 1)


def test_a_long_match_goes_on_after_one_missed_game_and_a_move_brings_its_player_back(ada, bob):
    cup = Cup(ada, [ada, bob], games_per_match=9).start()
    for bob_comes in (True, False, True, False, False):
        [game] = cup.live()
        ok(ada.act(game, "ready"))
        if bob_comes:
            ok(bob.act(game, "ready"))
            cup.lose(game, "ada")
        else:
            cup.miss(game, "bob")
        assert cup.advance().sitting_out() == (set() if bob_comes else {"bob"})
    [match] = cup.matches()
    assert (len(match["games"]), match["walkover"], cup.look()["winner"]) == (5, True, "ada")


def test_a_game_in_which_nobody_moved_is_nobodys_win_in_any_column(ada, bots):
    cup = Cup(ada, bots(4), rounds=1).start()
    cup.lose(cup.match_of("bot2")["games"][0], "bot2")
    let_the_clock_run_out()
    match = cup.advance().match_of("bot1")
    assert (match["winner"], match["score"], match["points"]) == (None, [0, 0], [0, 0])
    assert ada.look(match["games"][0])["result"]["nobody_moved"] is True
    for name in match["players"]:
        row = row_of(cup, name)
        assert (row["points"], row["games"], row["wins"], row["win_share"]) == (0, 0, 0, None)
        assert ok(ada.get(f"/players/{name}/games", result="won"))["results"] == []
    cup.check()


@pytest.mark.parametrize("when", ["during", "after"])
def test_a_person_can_sit_out_before_or_after_their_game_ends_and_gets_no_other(ada, bob, bots, when):
    cup = Cup(ada, [bob, *bots(3)], rounds=3).start()
    [game] = cup.match_of("bob")["games"]
    ok(bob.act(game, "ready"))
    if when == "during":
        assert ok(cup.act(bob, "sit-out"))["sitting_out"]
        assert game in cup.advance().live()
    cup.play_round()
    for _ in range(2):
        ok(cup.act(bob, "sit-out"))
    cup.play_out().check()
    assert (row_of(cup, "bob")["games"], row_of(cup, "bob")["withdrawn"]) == (1, False)
    assert [game["status"] for game in ok(bob.get("/me/games"))["results"]][:-1] == ["aborted"] * (
        when == "after"
    )


def test_an_organiser_sits_someone_out_and_brings_them_back_but_not_against_their_will(ada, bob, eve):
    cup = Cup(ada, [bob, eve])
    assert problem(cup.act(bob, "sit-out", username="eve")) == (403, "not_organiser")
    assert problem(cup.act(ada, "sit-out")) == (409, "wrong_phase")
    ok(cup.act(ada, "sit-out", username="bob"))
    ok(cup.act(eve, "sit-out"))
    assert cup.sitting_out() == {"bob", "eve"}
    ok(cup.act(ada, "join", username="bob"))
    assert problem(cup.act(ada, "join", username="eve")) == (409, "wrong_phase")
    assert errors(Cup(ada).act(ada, "join", username="eve")) == [("username", "not_entered")]
    assert (cup.sitting_out(), changes(bob)) == ({"eve"}, ["sat_out", "brought_back"])


def test_someone_who_withdrew_comes_back_with_their_points_unless_they_were_removed_since(ada, bots):
    players = bots(4)
    cup = Cup(ada, players, rounds=3, next_round="manual").start().play_round()
    for player in players[:2]:
        ok(cup.act(player, "withdraw"))
    ok(cup.act(ada, "withdraw", username="bot2"))
    assert not ok(cup.act(players[0], "join"))["withdrawn"]
    assert problem(cup.act(players[1], "join")) == (403, "entry_refused")
    assert (row_of(cup, "bot1")["points"], cup.withdrawn()) == (1, {"bot2"})


@pytest.mark.parametrize("games_per_match", [1, 3])
def test_reinstating_undoes_a_removal_and_the_forfeit_that_it_caused(ada, bots, games_per_match):
    players = bots(4)
    cup = Cup(ada, players, games_per_match=games_per_match).start()
    ok(cup.act(ada, "withdraw", username="bot1"))
    assert (cup.advance().match_of("bot1")["winner"], cup.look(players[0])["removed"]) == ("bot3", True)
    for _ in range(2):
        ok(cup.act(ada, "reinstate", username="bot1"))
    match = cup.advance().match_of("bot1")
    assert (match["status"], match["score"], len(match["live_games"])) == ("running", [0, 0], 1)
    assert [each["change"] for each in cup.history()] == ["removed", "reinstated"]
    assert cup.play_out().look()["winner"] == "bot1"
    cup.check()


def test_someone_removed_before_the_start_stays_out_after_it_until_they_are_reinstated(ada, bob, bots):
    cup = Cup(ada, [bob, *bots(3)])
    ok(cup.act(ada, "withdraw", username="bob"))
    assert problem(cup.start().act(bob, "join")) == (403, "entry_refused")
    assert len(cup.standings()) == 3
    ok(cup.act(ada, "reinstate", username="bob"))
    assert (row_of(cup, "bob")["seed"], len(cup.play_out().matches(player="bob"))) == (4, 1)


def test_the_desk_says_who_is_holding_up_the_round(api, ada, bob, eve):
    cup = Cup(ada, [bob, eve, ada])
    ok(cup.act(ada, "sit-out"))
    [game] = cup.start().live()
    ok(bob.act(game, "ready"))
    rows = ok(ada.get(f"{cup.path}/attendance"))["results"]
    assert [(row["username"], row["game"], row["awaited"], row["sitting_out"]) for row in rows] == [
        ("bob", game, False, None),
        ("eve", game, True, None),
        ("ada", None, False, "asked"),
    ]
    assert problem(bob.get(f"{cup.path}/attendance")) == (403, "not_organiser")

    def held():
        return [row["paused_by_staff"] for row in ok(ada.get(f"{cup.path}/attendance"))["results"]]

    ok(cup.act(ada, "pause"))
    assert held() == [False, False, False]
    Staff(api.account("mod"), "Moderator").did("pause", game)
    assert held() == [True, True, False]
