import pytest
from seabattle_client import verify_record
from seabattle_client.errors import BadRecord

from tests.games.staff.staff import assert_ratings_add_up, deeds, page_of, text_of
from tests.support import tasks
from tests.support.players import firing, ok, problem, sink_all
from tests.support.ranked import rated_win, rating
from tests.support.tournaments import Cup, let_the_clock_run_out


def correct(script, game, winner):
    """`winner` is a username."""
    seated = [each["username"] for each in ok(script.get(f"/games/{game}"))["players"]]
    return ok(script.do(f"/games/{game}/correct", winner=winner and seated.index(winner)))["game"]["result"]


def record_of(player):
    found = ok(player.get(f"/players/{player.username}"))["record"]
    return found["wins"], found["losses"]


@pytest.mark.parametrize("packed", [False, True])
def test_ratings_and_records_follow_each_correction_and_the_record_verifies(mod, script, ada, bob, packed):
    game = rated_win(ada, bob)
    first, won = ada.look(game)["result"], rating(ada)["rating"]
    if packed:
        tasks.pack_logs()
    for winner, reason, ratings, adas in [
        ("bob", "adjudicated", [3000 - won, won], (0, 1)),
        (None, "staff", [1500, 1500], (0, 0)),
        ("ada", "left", [won, 3000 - won], (1, 0)),
    ]:
        result = correct(script, game, winner)
        assert result["reason"] == reason
        assert result["corrected_from"] == {"winner": first["winner"], "reason": "left"}
        assert [rating(player)["rating"] for player in (ada, bob)] == ratings
        assert (record_of(ada), record_of(bob)) == (adas, adas[::-1])
        assert [each for each in bob.news() if each["type"] == "game_corrected"][-1]["result"] == result
        assert_ratings_add_up(ada, bob)
        verify_record(ok(ada.get(f"/games/{game}/record")))
    tasks.pack_logs()
    assert [each["type"] for each in ada.events(game)[-4:]] == ["game_ended", *["result_corrected"] * 3]
    assert "From ada to bob" in text_of(mod.page(page_of(game)))


def test_the_verifier_refuses_a_correction_that_claims_a_sinking(script, ada, bob):
    sink_all(game := firing(ada, bob), ada, bob)
    correct(script, game, "bob")
    record = ok(ada.get(f"/games/{game}/record"))
    verify_record(record)
    for result in (record["game"]["result"], record["events"][-1]["result"]):
        result["reason"] = "sunk"
    with pytest.raises(BadRecord, match="a correction has"):
        verify_record(record)


def test_later_games_stand_and_an_annulled_game_stays_unrated(script, ada, bob, eve):
    game, _ = rated_win(ada, bob), rated_win(ada, eve)
    eves = rating(eve)
    correct(script, game, "bob")
    ok(script.do(f"/games/{game}/annul"))
    assert correct(script, game, "ada")["unrated_because"] == "annulled"
    assert (rating(eve)["rating"], rating(bob)["rating"], record_of(ada)) == (eves["rating"], 1500, (1, 0))
    assert_ratings_add_up(ada, bob, eve)
    verify_record(ok(ada.get(f"/games/{game}/record")))


def test_what_cannot_be_corrected_is_refused(mod, script, ada, bob):
    closed, live, ended = ada.create(opponent="player"), firing(ada, bob), firing(ada, bob)
    ok(ada.act(closed, "leave"))
    ok(bob.act(ended, "leave"))
    for game in (closed, live, ended):
        assert problem(script.do(f"/games/{game}/correct", winner=0)) == (409, "wrong_phase")
    for body in ({}, {"winner": 2}, {"winner": "ada"}):
        assert problem(script.do(f"/games/{ended}/correct", **body)) == (422, "invalid")
    assert deeds() == []
    assert "No winner (staff), corrected" in text_of(mod.did("correct", ended, winner="nobody"))


@pytest.fixture
def four(api, ada, bob):
    return [ada, bob, api.account("cyd"), api.account("dot")]


@pytest.mark.parametrize("form", ["swiss", "round_robin", "knockout"])
def test_a_finished_tournament_gets_its_new_winner(script, ada, bob, eve, form):
    cup = Cup(eve, [ada, bob], format=form).start().play_out()
    assert cup.look()["winner"] == "ada"
    correct(script, cup.matches()[0]["games"][0], "bob")
    tasks.advance_tournaments()
    assert (cup.look()["status"], cup.look()["winner"]) == ("finished", "bob")
    assert (cup.history()[-1]["change"], cup.history()[-1]["role"]) == ("game_corrected", "staff")
    cup.check()


def test_the_standings_follow_a_correction_of_an_earlier_round(script, four, eve):
    cup = Cup(eve, four, format="round_robin").start().play_round()
    match = cup.matches(round=1)[0]
    correct(script, match["games"][0], max(match["players"]))
    assert cup.advance().matches(round=1)[0]["winner"] == max(match["players"])
    cup.play_out().check()


def test_a_knockout_goes_on_from_a_correction_of_its_present_round_only(script, four, eve):
    cup = Cup(eve, four, format="knockout").start()
    game = cup.live()[0]
    loser = max(cup.seated(game))
    cup.lose(game, loser)
    cup.advance()
    correct(script, game, loser)
    cup.advance().play_round()
    assert loser in cup.matches(round=2)[0]["players"]

    assert "Reopen" in ok(script.do(f"/games/{game}/correct", winner=None))["effect"]
    match = cup.advance().match_of(min(cup.seated(game)))
    assert (match["winner"], match["score"]) == (loser, [0, 0])


def test_a_match_in_which_nobody_moved_gets_the_winner_that_staff_name(script, ada, bob, eve):
    cup = Cup(eve, [ada, bob]).start()
    [game] = cup.live()
    let_the_clock_run_out()
    assert cup.advance().matches()[0]["winner"] is None
    other = cup.seated(game)[1 - ada.look(game)["result"]["winner"]]
    assert "nobody_moved" not in correct(script, game, other)
    assert cup.advance().matches()[0]["winner"] == other
    cup.check()
