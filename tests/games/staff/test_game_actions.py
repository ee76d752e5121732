from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta
from functools import partial

import pytest
from django.db import IntegrityError, connection

from accounts.models import Account
from games.models import Game, RatingChange
from games.play.store import locked
from games.staff.actions import games as on_games
from tests.games.staff.staff import audit, page_of, text_of
from tests.support.fleets import FLEETS, OCCUPIED
from tests.support.players import firing, ok, placing, problem, sink_all
from tests.support.ranked import ranked, rated_win, rating
from tests.support.service import eventually


def endings(player, game):
    return [event for event in player.events(game) if event["type"] == "game_ended"]


def test_extending_moves_the_deadline_and_tells_the_players(mod, ada, bob):
    game = firing(ada, bob)
    before = datetime.fromisoformat(ada.look(game)["deadline"])
    mod.did("extend", game, seconds=120)
    told = ada.events(game)[-1]
    assert (told["type"], told["reason"]) == ("deadline_extended", "staff")
    assert datetime.fromisoformat(told["deadline"]) == before + timedelta(seconds=120)
    assert Game.objects.get(id=game).due_at == before + timedelta(seconds=120)
    assert audit() == [("mod", "extend", "A reason to extend")]


def test_aborting_a_ranked_game_rates_nobody_and_frees_both_tickets(mod, ada, bob):
    game = ranked(ada, bob)
    mod.did("abort", game)
    result = ada.look(game)["result"]
    assert (result["winner"], result["reason"], result["unrated_because"]) == (None, "staff", "aborted")
    assert [ok(player.get("/queue"))["status"] for player in (ada, bob)] == ["idle", "idle"]
    assert bob.news()[-1]["type"] == "game_ended"


def test_an_awarded_game_is_rated_and_can_then_be_annulled_once(mod, ada, bob):
    game = ranked(ada, bob)
    seat = bob.look(game)["you"]
    assert "bob won (adjudicated)" in text_of(mod.did("award", game, winner=seat))
    assert rating(bob)["rating"] > 1500 > rating(ada)["rating"]

    assert "by annulment" in text_of(mod.did("annul", game), "game")
    assert ada.look(game)["result"]["unrated_because"] == "annulled"
    assert ada.news()[-1]["type"] == "rating_changed"
    assert mod.do("annul", game).status_code == 409
    assert rating(bob)["rating"] == rating(ada)["rating"] == 1500
    assert [deed for _, deed, _ in audit()] == ["award", "annul"]


def test_opening_a_confirmation_or_giving_bad_input_changes_nothing(mod, ada, bob):
    game = firing(ada, bob)
    events = ada.events(game)
    assert "Confirm" in mod.page(f"{page_of(game)}abort/", reason="In the address")
    for deed, fields, complaint in [
        ("abort", {"reason": ""}, "required"),
        ("abort", {"reason": " \n "}, "required"),
        ("abort", {"reason": "x" * 501}, "at most 500"),
        ("abort", {"reason": "a\0b"}, "Null characters"),
        ("award", {}, "required"),
        ("award", {"winner": 2}, "valid choice"),
        ("extend", {"seconds": 0}, "greater than or equal to 1"),
        ("extend", {"seconds": 10**30}, "less than or equal to 86400"),
        ("extend", {"seconds": "soon"}, "whole number"),
    ]:
        response = mod.do(deed, game, **fields)
        assert (response.status_code, complaint in response.text) == (422, True), (deed, fields)
    assert (ada.events(game), audit()) == (events, [])


def test_an_action_that_does_not_fit_the_game_says_why_and_leaves_no_entry(root, ada, bob):
    waiting, ended = ada.create(opponent="player"), placing(ada, bob)
    untimed = ada.create(options={"timer": "off"})
    ok(bob.act(ended, "leave"))
    for deed, game, why in [
        ("award", waiting, "still waiting"),
        ("reveal", waiting, "still waiting"),
        ("extend", untimed, "No timer is running"),
        ("annul", ended, "Only a rated game"),
        *((deed, ended, "already ended") for deed in ("abort", "award", "extend", "reveal")),
    ]:
        response = root.do(deed, game, winner=0, seconds=5)
        assert (response.status_code, why in response.text) == (409, True), deed
        assert f"/{deed}/" not in root.page(page_of(game))
    assert root.do("abort", "nosuchgame00").status_code == 404
    assert audit() == []


def test_a_change_whose_entry_cannot_be_written_does_not_happen(mod, ada, bob):
    game = firing(ada, bob)
    with pytest.raises(IntegrityError):
        on_games.abort(Account.objects.named("mod"), game, reason="")
    assert ada.look(game)["status"] == "firing"


def test_a_moderator_cannot_judge_their_own_game(mod, ada):
    lost, live = rated_win(ada, mod.player), firing(mod.player, ada)
    for deed, game in [("award", live), ("abort", live), ("extend", live), ("annul", lost)]:
        response = mod.do(deed, game, winner=0, seconds=5)
        assert (response.status_code, "You play in this game" in response.text) == (403, True)
    assert audit() == []


def waiting_for_a_lock():
    with connection.cursor() as cursor:
        cursor.execute("SELECT count(*) FROM pg_locks WHERE NOT granted")
        return cursor.fetchone()[0]


def racing(game, *calls):
    """Each call has read the game as live, and they are queued on its lock in this order."""

    def run(call):
        try:
            return call()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(calls)) as threads, locked(game):
        started = []
        for call in calls:
            started.append(threads.submit(run, call))
            eventually(lambda: waiting_for_a_lock() == len(started), "the call to reach the lock")
    return [future.result() for future in started]


@pytest.mark.parametrize("first", ["shot", "staff"])
@pytest.mark.parametrize("deed", ["award", "abort"])
def test_an_action_racing_the_winning_shot_ends_the_game_once(mod, ada, bob, deed, first):
    game = ranked(ada, bob)
    for player in (ada, bob):
        ok(player.place(game, FLEETS["classic"], ready=True))
    seat = sink_all(game, ada, bob, spare=1)["turn"]["seat"]
    shoot = partial(ada.fire, game, OCCUPIED["classic"][-1])
    judge = partial(mod.do, deed, game, winner=1 - seat)

    if first == "shot":
        shot, action = racing(game, shoot, judge)
        assert (shot.status_code, action.status_code, audit()) == (201, 409, [])
        winner = seat
    else:
        action, shot = racing(game, judge, shoot)
        assert (problem(shot), action.status_code, len(audit())) == ((409, "game_over"), 302, 1)
        winner = 1 - seat if deed == "award" else None

    assert [ending["result"]["winner"] for ending in endings(ada, game)] == [winner]
    assert RatingChange.objects.filter(game=game).count() == (0 if winner is None else 2)
