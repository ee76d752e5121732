"""Pausing, correcting a match, and taking a tournament on or back."""

from datetime import datetime, timedelta
from random import Random

import pytest
from django.db.models import F

from accounts.online import note_seen
from core.sql import database_time
from games.models import Entrant, Tournament
from tests.games.staff.staff import audit, text_of
from tests.support.fleets import FLEETS
from tests.support.players import errors, ok, problem, sink_all
from tests.support.races import at_once
from tests.support.tournaments import Cup, let_the_clock_run_out

ADMIN = "/admin/games/tournament/"


def length_of(pause):
    return datetime.fromisoformat(pause["until"]) - datetime.fromisoformat(pause["since"])


def test_a_pause_holds_every_game_and_starts_none_until_it_is_resumed(ada, bots):
    one, *_ = players = bots(4)
    cup = Cup(ada, players, games_per_match=2).start()
    held, ended = cup.match_of("bot1")["games"][0], cup.match_of("bot2")["games"][0]
    cup.lose(ended, "bot2")
    for _ in range(2):
        seen = ok(cup.act(ada, "pause", reason="Fire drill"))
    assert (seen["paused"], seen["pause"]["note"], length_of(seen["pause"]).days) == (True, "Fire drill", 14)
    let_the_clock_run_out()
    assert (cup.advance().live(), one.look(held)["pause"]["note"]) == ([held], "Fire drill")
    assert problem(one.act(held, "ready")) == (409, "paused")

    for _ in range(2):
        assert ok(cup.act(ada, "resume"))["pause"] is None
    ok(one.act(held, "ready"))
    assert len(cup.advance().live()) == 2
    assert [each["change"] for each in cup.history()] == ["paused", "resumed"]
    assert [event["change"] for event in one.news() if "change" in event] == ["paused", "resumed"]


def test_a_pause_that_races_with_the_start_of_games_holds_them_all(ada, bots):
    cup = Cup(ada, bots(6), games_per_match=5, games_at_once=5)
    ok(cup.act(ada, "start"))
    at_once(cup.visit, lambda: ok(cup.act(ada, "pause")))
    assert all(ada.look(game)["paused"] for game in cup.advance().live())


def test_a_removal_that_is_undone_in_a_pause_costs_nothing(ada, bob, eve):
    cup = Cup(ada, [bob, eve]).start()
    before = cup.matches()
    ok(cup.act(ada, "pause"))
    ok(cup.act(ada, "withdraw", username="bob"))
    ok(cup.advance().act(ada, "reinstate", username="bob"))
    ok(cup.act(ada, "resume"))
    assert cup.advance().matches() == before


def test_a_pause_ends_by_itself_and_a_rated_one_is_short(ada, bob, eve, mod):
    cup = Cup(ada, [bob, eve])
    mod.client.post(f"{ADMIN}{cup.id}/make_rated/", {"reason": "The club's"})
    [game] = cup.reach_its_time().live()
    lengths = []
    while (paused := cup.act(ada, "pause")).is_success:
        lengths.append(length_of(paused.json()["pause"]) / timedelta(minutes=1))
        Tournament.objects.update(paused_until=database_time())
        assert (cup.advance().look()["paused"], bob.look(game)["paused"]) == (False, False)
    assert (lengths, problem(paused)) == ([30, 25, 20, 15, 10, 5], (403, "staff_only"))


def test_an_organiser_who_plays_cannot_pause_a_rated_one_nor_any_resume_what_staff_paused(ada, bob, mod):
    rated, casual = Cup(ada, [ada, bob]), Cup(ada, [ada, bob]).start()
    mod.client.post(f"{ADMIN}{rated.id}/make_rated/", {"reason": "The club's"})
    assert problem(rated.reach_its_time().act(ada, "pause")) == (403, "staff_only")
    mod.client.post(f"{ADMIN}{casual.id}/pause/", {"reason": "A private matter", "note": "Back soon"})
    for verb in ("resume", "pause", "finish"):
        assert problem(casual.act(ada, verb)) == (403, "staff_only")
    [entry] = casual.history()
    assert (entry["role"], entry["by"], entry["reason"]) == ("staff", None, "Back soon")


@pytest.mark.parametrize("replay_missed", [True, False])
def test_it_pauses_itself_when_most_of_a_round_is_missed(ada, bots, replay_missed):
    cup = Cup(ada, bots(6), rounds=2).start()
    cup.lose(cup.match_of("bot1")["games"][0], "bot4")
    let_the_clock_run_out()
    seen = cup.advance().look()
    assert (seen["pause"]["by"], seen["round"], len(cup.sitting_out())) == ("service", 1, 4)
    assert (ada.news()[-1]["change"], sum(row["wins"] for row in cup.standings())) == ("paused", 1)

    ok(cup.act(ada, "resume", replay_missed=replay_missed))
    seen = cup.advance().look()
    assert (seen["paused"], seen["round"], len(cup.live()), len(cup.sitting_out())) == (
        (False, 1, 2, 0) if replay_missed else (False, 2, 1, 4)
    )
    cup.play_out().check()


def test_games_that_everyone_walked_away_from_half_played_pause_it_too(ada, bots):
    players = bots(4)
    cup = Cup(ada, players).start()
    for player in players:
        ok(player.act(cup.match_of(player.username)["games"][0], "ready"))
    let_the_clock_run_out()
    assert cup.advance().look()["paused"]
    ok(cup.act(ada, "resume", replay_missed=True))
    assert (len(cup.advance().live()), sum(row["wins"] for row in cup.standings())) == (2, 0)


def test_the_rounds_do_not_rush_by_while_everyone_sits_out(ada, bots):
    players = bots(4)
    cup = Cup(ada, players, rounds=3).start()
    for player in players:
        ok(cup.act(player, "sit-out"))
    assert (cup.advance().look()["paused"], cup.look()["round"]) == (True, 1)


def test_a_replay_clears_a_match_and_can_be_undone(ada, bots):
    one, _, three, _ = players = bots(4)
    cup = Cup(ada, players).start()
    [first] = cup.match_of("bot1")["games"]
    for player in (one, three):
        ok(player.place(first, FLEETS["classic"], ready=True))
    sink_all(first, one, three)
    match, standings = cup.advance().match_of("bot1"), cup.standings()
    for _ in range(2):
        ok(cup.correct(match, "replay"))
        again = cup.advance().match_of("bot1")
    assert (again["status"], again["void_games"], len(again["live_games"])) == ("running", [first], 1)
    assert {(row["points"], row["wins"], row["mean_shots"]) for row in cup.standings()} == {(0, 0, None)}

    for _ in range(2):
        assert ok(cup.undo(match, "replay"))["games"] == [first]
    assert (cup.advance().standings(), one.look(again["games"][0])["status"]) == (standings, "aborted")
    assert [(each["change"], sorted(each["players"])) for each in cup.history()] == [
        ("replayed", ["bot1", "bot3"]),
        ("replay_undone", ["bot1", "bot3"]),
    ]


def test_a_result_that_is_set_gives_the_points_and_no_win(ada, bots):
    cup = Cup(ada, bots(5), next_round="manual").start()
    match = cup.match_of("bot1")
    assert errors(cup.correct(match, "result", winner="ada")) == [("winner", "not_a_player")]
    assert problem(cup.correct(cup.match_of("bot5"), "result", winner="bot5")) == (409, "wrong_phase")
    assert problem(Cup(ada).correct(match, "result", winner="bot1")) == (404, "not_found")
    assert ok(cup.correct(match, "result", winner=None))["points"] == [0.5, 0.5]
    for _ in range(2):
        assert ok(cup.correct(match, "result", winner="BOT1"))["set_by_organiser"]
    top = cup.advance().standings()[0]
    assert (top["username"], top["points"], top["wins"]) == ("bot1", 1, 0)
    assert (ada.look(match["games"][0])["status"], len(cup.history())) == ("aborted", 2)

    ok(cup.undo(match, "result"))
    assert len(cup.advance().match_of("bot1")["live_games"]) == 1
    ok(cup.play_round().act(ada, "next-round"))
    assert problem(cup.correct(match, "replay")) == (409, "wrong_phase")


def test_manual_rounds_wait_for_the_organiser_but_not_for_ever(ada, bots):
    cup = Cup(ada, bots(6), rounds=4, next_round="manual").start()
    assert problem(cup.act(ada, "next-round")) == (409, "wrong_phase")
    seen = cup.play_round().look()
    assert (seen["round"], seen["awaits_next_round"], "next_round" in seen["you_may"]) == (1, True, True)
    for _ in range(2):
        assert ok(cup.advance().act(ada, "next-round"))["round"] == 2
    assert ok(cup.play_round().act(ada, "next-round", round=2))["round"] == 2
    Tournament.objects.update(waiting_since=F("waiting_since") - timedelta(days=15))
    assert cup.advance().play_round().look()["round"] == 3
    ok(cup.edit(next_round="automatic"))
    assert cup.play_out().look()["round"] == 4


def test_finishing_early_keeps_the_standings_and_reopening_undoes_it(ada, bots):
    cup = Cup(ada, bots(4), rounds=3).start().play_round()
    standings, called_off = cup.standings(), cup.live()
    for _ in range(2):
        seen = ok(cup.act(ada, "finish"))
    assert (seen["status"], seen["winner"], cup.advance().standings()) == ("finished", "bot1", standings)
    assert [ada.look(game)["status"] for game in called_off] == ["aborted"] * 2
    assert Tournament.objects.get().due_at is None

    for _ in range(2):
        seen = ok(cup.act(ada, "reopen"))
    assert (seen["status"], seen["paused"], seen["winner"], seen["round"]) == ("running", True, None, 2)
    ok(cup.act(ada, "resume"))
    assert sum(row["wins"] for row in cup.play_out().standings()) == 6
    Tournament.objects.update(ended_at=F("ended_at") - timedelta(days=15))
    assert problem(cup.act(ada, "reopen")) == (409, "wrong_phase")


def test_a_round_that_has_just_begun_can_be_taken_back_to_mend_the_one_before(ada, bots):
    cup = Cup(ada, bots(4), format="knockout").start().play_round()
    [final] = cup.live()
    assert ok(cup.act(ada, "reopen", round=1))["round"] == 1
    assert (len(cup.advance().matches()), ada.look(final)["status"]) == (2, "aborted")
    assert errors(cup.correct(cup.match_of("bot4"), "result", winner=None)) == [("winner", "required")]
    ok(cup.correct(cup.match_of("bot4"), "result", winner="bot4"))
    ok(cup.act(ada, "resume"))
    assert sorted(cup.play_out().matches()[-1]["players"]) == ["bot2", "bot4"]
    assert problem(cup.act(ada, "reopen", round=1)) == (409, "wrong_phase")


def test_staff_make_each_correction_in_the_admin(ada, bots, mod):
    players = bots(4)
    cup = Cup(ada, players, rounds=3, next_round="manual").start()
    match, entrant = {"match": cup.match_of("bot1")["id"]}, {"entrant": players[1].account["id"]}
    settings = {"name": "<i>New", "timer": "quick", "next_round": "manual", "rounds": 2}
    done = []

    def do(action, **fields):
        address = f"{ADMIN}{cup.id}/{action}/"
        assert address in mod.page(f"{ADMIN}{cup.id}/")
        assert mod.client.post(address, {"reason": "Why", **fields}).status_code == 302, action
        done.append(action)
        return cup.advance().look()

    assert do("pause")["paused"]
    assert do("edit", **settings)["rounds"] == 2
    for action in ("sit_out", "bring_back", "remove_entrant", "reinstate"):
        do(action, **entrant)
    assert do("add_organiser", account="bot4")["co_organisers"] == ["bot4"]
    assert do("remove_organiser", account="bot4")["co_organisers"] == []
    assert not do("resume")["paused"]
    cup.play_round()
    do("replay", **match)
    do("undo_replay", **match)
    do("set_result", **match, winner="level", note="Agreed")
    assert cup.match_of("bot1")["points"] == [0.5, 0.5]
    do("undo_result", **match)
    assert do("next_round")["round"] == 2
    assert do("finish")["status"] == "finished"
    assert do("reopen", number=1)["round"] == 1
    assert [entry[1] for entry in audit()] == done
    page = mod.page(f"{ADMIN}{cup.id}/")
    assert ("Agreed" in text_of(page, "history"), "<i>New" in page) == (True, False)


def mix(cup, newcomers, rng):
    """One step of a chaotic evening. It may be refused, but only for a reason that the manual gives."""
    ada, name = cup.organiser, rng.choice(sorted(cup.players))
    seen, live = cup.look(), cup.live()
    match = rng.choice(cup.matches(round=seen["round"]) or [{"id": 0, "players": []}])
    steps = [
        lambda: cup.act(ada, "pause"),
        *[lambda: cup.act(ada, "resume", replay_missed=rng.random() < 0.5)] * 3,
        lambda: cup.enter(newcomers.pop() if newcomers else cup.players[name]),
        *(
            lambda verb=verb: cup.act(cup.players[name], verb)
            for verb in ("sit-out", "withdraw", "join", "join")
        ),
        *(lambda verb=verb: cup.act(ada, verb, username=name) for verb in ("sit-out", "withdraw", "join")),
        lambda: cup.act(ada, "reinstate", username=rng.choice([*sorted(cup.withdrawn()), name])),
        lambda: cup.correct(match, "replay"),
        lambda: cup.correct(match, "result", winner=rng.choice([*match["players"], None])),
        *(lambda what=what: cup.undo(match, what) for what in ("replay", "result")),
        lambda: cup.act(ada, "next-round"),
        lambda: cup.act(ada, "reopen", round=rng.randint(max(seen["round"] - 1, 1), seen["round"])),
        lambda: cup.edit(
            **rng.choice([{"rounds": rng.randint(1, 4)}, {"next_round": rng.choice(["manual", "auto"])}])
        ),
    ]
    if seen["status"] == "finished":
        return cup.act(ada, "reopen")
    if rng.random() < 0.02:
        return cup.act(ada, "finish")
    if not live or rng.random() < 0.65:
        return rng.choice(steps)()
    game = rng.choice(live)
    if ada.look(game)["result"] is None:
        loser, winner = rng.sample(cup.seated(game), 2)
        if rng.random() < 0.7:
            cup.players[winner].act(game, "ready")
        (cup.miss if rng.random() < 0.3 else cup.lose)(game, loser)
    return None


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("form", ["swiss", "round_robin", "knockout", "arena"])
def test_any_mix_of_corrections_ends_and_the_standings_follow_from_the_matches(ada, bots, form, seed):
    rng, players = Random(f"{form} {seed}"), bots(7)
    settings = {"minutes": 30} if form == "arena" else {"games_per_match": 1 + seed % 2}
    cup, newcomers = (
        Cup(ada, players[:5], format=form, options={"first_shot": "host"}, **settings),
        players[5:],
    )
    cup.start()
    for _ in range(50):
        if (reply := mix(cup, newcomers, rng)) is not None:
            assert reply.status_code in (200, 403, 404, 409, 422), reply.text
        if rng.random() < 0.6:
            note_seen([player.account["id"] for player in players])
            Entrant.objects.update(free_since=F("free_since") - timedelta(minutes=1))
            cup.advance()

    # The organiser now goes home, and each wait runs out.
    for _ in range(60):
        long_ago = database_time() - timedelta(days=15)
        Tournament.objects.exclude(waiting_since=None).update(waiting_since=long_ago)
        Tournament.objects.exclude(ends_at=None).update(ends_at=database_time())
        Tournament.objects.update(paused_until=long_ago)
        if cup.advance().play_round(rng.choice).look()["status"] == "finished":
            break
    assert cup.look()["status"] == "finished"
    cup.check()
    for number in range(1, cup.look()["round"] + 1):
        paired = [name for match in cup.matches(round=number) for name in match["players"]]
        assert form == "arena" or len(paired) == len(set(paired))
