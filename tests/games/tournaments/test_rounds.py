"""The pass, with real games. No worker runs: each test says when the pass does."""

from itertools import cycle
from random import Random

import pytest
from django.db import IntegrityError

from games.models import Game, MatchGame
from games.tournaments import match_games, rounds
from tests.games.staff.staff import audit, text_of
from tests.support.fleets import FLEETS
from tests.support.players import PASSWORD, ok, problem, sink_all
from tests.support.races import at_once, holding
from tests.support.ranked import rated_win, rating
from tests.support.tournaments import Cup, let_the_clock_run_out, run_the_pass

ADMIN = "/admin/games/tournament/"


@pytest.mark.parametrize(("form", "rounds_played"), [("round_robin", 5), ("swiss", 3), ("knockout", 3)])
def test_each_format_is_played_out_and_its_standings_follow_from_the_results(ada, bots, form, rounds_played):
    cup = (
        Cup(ada, bots(5), format=form, games_per_match=2, games_at_once=2).start().play_out(Random(3).choice)
    )
    seen = cup.look()
    assert (seen["status"], seen["round"], seen["rounds"]) == ("finished", rounds_played, rounds_played)
    assert seen["winner"] == cup.standings()[0]["username"]
    assert {match["status"] for match in cup.matches()} == {"finished"}
    assert cup.matches(player="BOT1", round=2) == [
        match for match in cup.matches() if match["round"] == 2 and "bot1" in match["players"]
    ]
    assert cup.matches(player="ada") == []
    cup.check()


def test_its_games_are_ordinary_games_and_the_log_tells_of_its_start_and_end(ada, bob, eve):
    table = bob.create(opponent="player")
    cup = Cup(ada, [bob, eve], ruleset="ten_ship", options={"timer": "relaxed"}).start()
    [game] = ok(bob.get("/me/games", status="live"))["results"]
    assert (game["tournament"], game["ruleset"], game["ranked"]) == (cup.id, "ten_ship", False)
    assert (game["options"]["timer"], game["options"]["after_hit"]) == ("relaxed", "fire_again")
    assert (bob.look(table)["status"], bob.look(table)["tournament"]) == ("aborted", None)
    for player in (bob, eve):
        ok(player.place(game["id"], FLEETS["ten_ship"], ready=True))
    sink_all(game["id"], eve, bob)
    assert [(row["username"], row["mean_shots"]) for row in cup.advance().standings()] == [
        ("eve", 20),
        ("bob", None),
    ]
    assert [event["type"] for event in eve.news()] == [
        "tournament_started",
        "game_started",
        "game_ended",
        "tournament_ended",
    ]
    cup.check()


def test_seeds_go_by_rating_and_then_by_order_of_entry(api, ada, bob, eve):
    rated_win(eve, ada)
    cup = Cup(ada, [ada, bob, api.account("zed"), eve], options={"first_shot": "host"}).start()
    assert [row["username"] for row in cup.standings()] == ["eve", "bob", "zed", "ada"]
    assert [match["players"] for match in cup.matches()] == [["eve", "zed"], ["bob", "ada"]]


def test_bots_play_several_games_at_once_and_a_person_one(ada, bots):
    cup = Cup(ada, [ada, *bots(3)], games_per_match=5, games_at_once=3).start()
    assert {"ada" in match["players"]: len(match["games"]) for match in cup.matches()} == {True: 1, False: 3}


def test_the_bots_of_a_tournament_have_only_so_many_live_games_and_its_people_do_not_wait(
    ada, bob, bots, monkeypatch
):
    monkeypatch.setattr(match_games, "MAX_LIVE_GAMES_OF_BOTS", 4)
    one, two, three, four = bots(4)
    cup = Cup(ada, [one, two, ada, three, four, bob], games_per_match=9, games_at_once=9).start()
    assert [len(match["games"]) for match in cup.matches()] == [2, 2, 1]


def test_a_bot_with_many_live_games_gets_one_a_match(ada, bots, monkeypatch):
    monkeypatch.setattr(match_games, "MAX_LIVE_GAMES", 3)
    players = bots(2)
    cups = [Cup(ada, players, games_per_match=9, games_at_once=9).start() for _ in range(2)]
    assert [len(cup.live()) for cup in cups] == [3, 1]


def test_organisers_take_turns_however_many_tournaments_each_has(ada, bob, monkeypatch):
    cups, visited = [Cup(ada), Cup(ada), Cup(ada), Cup(bob)], []
    monkeypatch.setattr(rounds, "advance", visited.append)
    monkeypatch.setattr(rounds, "SECONDS_A_PASS", 600)
    rounds.advance_all()
    assert visited == [cups[number].id for number in (0, 3, 1, 2)]


def test_a_matchs_nth_game_exists_once_however_many_passes_run(ada, bots):
    cup = Cup(ada, bots(4), games_per_match=3, games_at_once=3)
    ok(cup.act(ada, "start"))
    at_once(*[lambda: [cup.visit() for _ in range(5)]] * 4)
    assert [len(match["games"]) for match in cup.advance().matches()] == [3, 3]
    assert Game.objects.count() == 6
    first, second = MatchGame.objects.order_by("match", "number")[:2]
    with pytest.raises(IntegrityError):
        MatchGame.objects.filter(id=second.id).update(number=first.number)


@pytest.mark.parametrize("step", ["start_games", "end_stray_games", "wanting_a_game"])
def test_a_pass_that_fails_halfway_is_made_good_by_the_next(ada, bots, monkeypatch, caplog, step):
    cup, real, fails = Cup(ada, bots(3), games_per_match=2), getattr(match_games, step), cycle([True, False])

    def faulty(*arguments):
        answer = real(*arguments)
        assert not next(fails), "a fault"
        return answer

    ok(cup.act(ada, "start"))
    monkeypatch.setattr(match_games, step, faulty)
    for _ in range(200):
        run_the_pass()
        for game in cup.live():
            cup.lose(game, max(cup.seated(game)))
        if cup.look()["status"] == "finished":
            break
    assert (cup.look()["winner"], Game.objects.count(), "a fault" in caplog.text) == ("bot1", 4, True)
    cup.check()


def test_a_tournament_whose_row_is_held_delays_no_other(ada, bob, monkeypatch):
    held, free = Cup(ada, [ada, bob]), Cup(ada, [ada, bob])
    for cup in (held, free):
        ok(cup.act(ada, "start"))
    monkeypatch.setattr(rounds, "SECONDS_A_PASS", 600)
    with holding("SELECT FROM games_tournament WHERE id = %s FOR UPDATE", held.id):
        rounds.advance_all()
        # Nor does a request that changes nothing need the lock.
        assert ok(held.act(bob, "join"))["entered"]
    assert (len(held.live()), len(free.live())) == (0, 1)


def test_someone_who_withdraws_forfeits_and_gets_no_more_games_even_in_a_race(ada, bots):
    leaver, *others = bots(4)
    cup = Cup(ada, [leaver, *others], format="round_robin", games_per_match=9, games_at_once=9)
    ok(cup.act(ada, "start"))
    at_once(lambda: cup.visit(), lambda: ok(cup.act(leaver, "withdraw")))
    cup.advance()
    told = [event["type"] for event in leaver.news()]
    assert "game_started" not in told[told.index("tournament_withdrawn") :]
    assert {game["result"]["reason"] for game in ok(leaver.get("/me/games"))["results"]} <= {"left"}
    assert (cup.look(leaver)["entered"], cup.look(leaver)["withdrawn"]) == (True, True)


def test_in_a_round_robin_everyone_gets_a_point_from_someone_who_withdrew(ada, bots):
    players = bots(4)
    cup = Cup(ada, players, format="round_robin", games_per_match=2).start()
    ok(cup.act(ada, "withdraw", username="bot1"))
    cup.play_out()
    assert [(len(match["games"]), match["walkover"]) for match in cup.matches(player="bot1")] == [
        (1, True),
        (0, True),
        (0, True),
    ]
    assert [row["points"] for row in cup.standings()] == [3, 2, 1, 0]
    cup.check()


def test_a_leader_who_is_removed_keeps_their_place_but_does_not_win(ada, bots):
    cup = Cup(ada, bots(4), rounds=3).start()
    while cup.look()["round"] < 3:
        for game in cup.live():
            cup.lose(game, max(cup.seated(game)))
        cup.advance()
    [last] = cup.matches(round=3, player="bot1")[0]["games"]
    cup.lose(last, max(cup.seated(last)))
    ok(cup.act(ada, "withdraw", username="bot1"))
    cup.play_out()
    assert (cup.standings()[0]["username"], cup.look()["winner"]) == ("bot1", "bot2")


def test_a_swiss_says_at_the_start_that_it_is_shorter_and_then_plays_every_round(ada, bots):
    players = bots(4)
    cup = Cup(ada, players, rounds=9).start()
    assert (cup.look()["rounds"], players[0].news()[0]["rounds"]) == (3, 3)
    for player in players[2:]:
        ok(cup.act(player, "withdraw"))
    assert [sorted(match["players"]) for match in cup.play_out().matches()[2:]] == [["bot1", "bot2"]] * 2
    cup.check()


@pytest.mark.parametrize("games_per_match", [1, 3])
def test_a_double_forfeit_puts_both_out_and_the_bracket_goes_on(ada, bots, games_per_match):
    cup = Cup(ada, bots(4), format="knockout", games_per_match=games_per_match).start()
    while live := cup.matches(player="bot2", round=1)[0]["live_games"]:
        cup.lose(live[0], "bot3")
        cup.advance()
    let_the_clock_run_out()
    absent, _, final = cup.advance().matches()
    assert (absent["winner"], absent["points"], final["players"]) == (None, [0, 0], ["bot2"])
    assert (cup.sitting_out(), cup.look()["winner"]) == ({"bot1", "bot4"}, "bot2")
    cup.check()


def test_if_neither_finalist_comes_there_is_no_winner(ada, bob):
    cup = Cup(ada, [ada, bob], format="knockout").start()
    let_the_clock_run_out()
    assert ok(cup.advance().act(ada, "resume"))
    assert (cup.advance().look()["status"], cup.look()["winner"]) == ("finished", None)


def test_deleted_and_suspended_accounts_are_withdrawn(ada, bots, mod):
    gone_early, deleted, suspended, *others = bots(5)
    cup = Cup(ada, [gone_early, deleted, suspended, *others], games_per_match=3)
    ok(gone_early.delete("/me", {"password": PASSWORD}))
    assert cup.look()["entrants"] == len(cup.standings()) == 4
    cup.start()
    ok(deleted.delete("/me", {"password": PASSWORD}))
    mod.did("suspend", suspended)
    assert (cup.play_out().withdrawn(), cup.look()["winner"]) == ({None, "bot3"}, "bot4")
    assert "bot2" not in ada.get(f"{cup.path}/standings.csv").text + str(cup.matches())


def test_a_decided_knockout_match_starts_no_more_games_and_a_level_one_goes_on(ada, bots):
    one, two = bots(2)
    swept = Cup(ada, [one, two], format="knockout", games_per_match=5, games_at_once=5).start()
    assert len(swept.live()) == 3
    assert [match["score"] for match in swept.play_out().matches()] in ([[3, 0]], [[0, 3]])
    losers = cycle(["bot1", "bot2"])
    level = (
        Cup(ada, [one, two], format="knockout", games_per_match=2).start().play_out(lambda _: next(losers))
    )
    assert (len(level.matches()[0]["games"]), level.look()["winner"]) == (3, "bot2")


def test_an_aborted_game_is_a_win_for_nobody_and_cannot_hold_up_a_knockout(ada, bob, mod):
    drawn = Cup(ada, [ada, bob]).start()
    mod.did("abort", drawn.live()[0])
    assert [(row["points"], row["games"], row["wins"]) for row in drawn.advance().standings()] == [
        (0.5, 0, 0)
    ] * 2
    knockout = Cup(ada, [bob, ada], format="knockout").start()
    while live := knockout.advance().live():
        mod.did("abort", live[0])
    assert (len(knockout.matches()[0]["games"]), knockout.look()["winner"]) == (4, "bob")
    drawn.check()
    knockout.check()


def test_a_rated_tournament_counts_an_awarded_game_and_an_annulled_one(ada, bob, mod):
    cup = Cup(ada, [ada, bob], options={"first_shot": "host"})
    assert mod.client.post(f"{ADMIN}{cup.id}/make_rated/", {"reason": "The club's own"}).status_code == 302
    [game] = cup.reach_its_time().live()
    for refused in (cup.act(ada, "cancel"), cup.act(ada, "withdraw", username="bob")):
        assert problem(refused) == (403, "staff_only")
    mod.did("award", game, winner=1)
    assert (cup.advance().look()["winner"], rating(bob)["wins"]) == ("bob", 1)
    before = cup.standings()
    mod.did("annul", game)
    assert (cup.advance().standings(), rating(bob)["wins"]) == (before, 0)


def test_a_person_and_a_bot_are_not_rated_against_each_other(ada, bots, mod):
    [game] = Cup(mod.player, [ada, *bots(1)], rated=True).start().live()
    assert not ada.look(game)["ranked"]


def test_staff_find_a_tournament_remove_an_entrant_and_cancel_it(ada, bots, mod):
    players = bots(4)
    cup, other = Cup(ada, players, name="<b>Spring</b> cup").start(), Cup(ada, name="Autumn")
    for words in ("spring", "BOT2", cup.id):
        assert mod.found(ADMIN, q=words) == [cup.id]
    assert (mod.found(ADMIN, q="ada"), mod.found(ADMIN, status="open")) == ([other.id, cup.id], [other.id])
    assert sorted(mod.found("/admin/games/game/", q=cup.id)) == sorted(cup.live())

    def do(action, **fields):
        return mod.client.post(f"{ADMIN}{cup.id}/{action}/", {"reason": "Why", **fields}).status_code

    assert do("remove_entrant", entrant=ada.account["id"]) == 422
    assert do("remove_entrant", entrant=players[0].account["id"]) == 302
    assert (do("make_rated"), cup.advance().withdrawn()) == (409, {"bot1"})
    assert (do("cancel"), do("cancel"), cup.advance().live()) == (302, 409, [])
    assert [entry[1] for entry in audit()] == ["remove_entrant", "cancel"]
    page = mod.page(f"{ADMIN}{cup.id}/")
    assert "<b>Spring" not in page + mod.page("/admin/games/auditentry/", q=cup.id)
    assert "bot1 0 1 0 Removed" in text_of(page, "standings")
    assert "Cancel the tournament" in text_of(page, "entries")


def test_staff_leave_a_tournament_that_they_play_in_to_others(ada, mod):
    cup = Cup(ada, [ada, mod.player])
    assert mod.client.post(f"{ADMIN}{cup.id}/cancel/", {"reason": "Losing"}).status_code == 403
