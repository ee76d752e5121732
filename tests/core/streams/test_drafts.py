"""Shots that are answered on the event loop, and committed together."""

import logging
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event, current_thread

import pytest
from django.db import OperationalError

from accounts.models import Token
from core.scheduling import group_commit
from core.scheduling.bridge import Bridge
from games.models import Game
from games.play import presenters, store
from tests.support.players import firing, ok, problem
from tests.support.races import holding
from tests.support.service import eventually


@pytest.fixture(autouse=True)
def unhurried(monkeypatch):
    """A busy machine must not send a shot the slow way."""
    monkeypatch.setattr(store, "_SAVE_IF_UNCHANGED", store._SAVE_IF_UNCHANGED.replace("0.25 s", "60 s"))
    monkeypatch.setattr(group_commit, "GATHER_SECONDS", 60)


def warmed(api, opponent):
    """A player who is to fire, in a game that the process remembers."""
    player = api.guest()
    game = firing(player, opponent)
    ok(player.fire(game, "J10"))
    ok(opponent.fire(game, "J10"))
    return player, game


def squares(api, game):
    return [event["shot"]["square"] for event in api.events(game) if event["type"] == "shot_fired"][2:]


def in_one_commit(web, bob, monkeypatch, calls):
    """The calls' replies. They gather behind a first shot, whose commit is held up."""
    (first, first_game), sizes, let_go, save = warmed(web.api, bob), [], Event(), store._save

    def held(statement, changes):
        sizes.append(len(changes))
        let_go.wait(30)
        return save(statement, changes)

    monkeypatch.setattr(store, "_save", held)
    batch = web.router._bridge.lanes.moves.group_commit(store._save_if_unchanged)
    with ThreadPoolExecutor(len(calls) + 1) as threads:
        try:
            threads.submit(first.fire, first_game, "A1")
            eventually(lambda: sizes, "the first commit")
            replies = [threads.submit(call) for call in calls]
            eventually(lambda: len(batch._gathered) == len(calls), "the others to gather")
            time.sleep(0.05)
            assert not any(reply.done() for reply in replies)
        finally:
            let_go.set()
    assert sizes[:2] == [1, len(calls)]
    return [reply.result() for reply in replies]


def test_a_shot_takes_no_thread_and_is_logged_once(api, bob, monkeypatch, caplog):
    (player, game), threads, call = warmed(api, bob), [], Bridge._call
    monkeypatch.setattr(Bridge, "_call", lambda *given: threads.append(current_thread().name) or call(*given))
    with caplog.at_level(logging.INFO, "seabattle.requests"):
        caplog.clear()
        ok(player.fire(game, "A1", 3), 201)
        ok(player.fire(game, "A1", 3), 200)
    assert [name.startswith("moves") for name in threads] == [False, False, True]
    assert [record.fields["status"] for record in caplog.records] == [201, 200]


def test_each_shot_of_one_commit_has_its_own_outcome(web, bob, monkeypatch):
    api = web.api
    (good, revoked, stale, locked) = tables = [warmed(api, bob) for _ in range(4)]
    Token.objects.filter(account=revoked[0].account["id"]).delete()
    Game.objects.filter(id=stale[1]).update(last_event=Game.objects.get(id=stale[1]).last_event)
    with holding("SELECT FROM games_game WHERE id = %s FOR UPDATE", locked[1]):
        calls = [lambda player=player, game=game: player.fire(game, "A1") for player, game in tables]
        replies = in_one_commit(web, bob, monkeypatch, calls)
    assert [reply.status_code for reply in replies] == [201, 401, 201, 503]
    assert [squares(api, game) for _, game in (good, revoked, stale, locked)] == [["A1"], [], ["A1"], []]


def test_of_two_changes_to_one_game_in_one_commit_only_one_is_saved(api, bob, monkeypatch):
    (player, game), save, outcomes = warmed(api, bob), store._save_if_unchanged, []

    def twice(changes):
        outcomes.extend(save([*changes, *changes]))
        return [True]

    monkeypatch.setattr(store, "_save_if_unchanged", twice)
    ok(player.fire(game, "A1"), 201)
    assert (sorted(outcomes), squares(api, game)) == ([False, True], ["A1"])


def test_a_commit_whose_outcome_is_unknown_is_a_503_and_is_not_tried_again(api, bob, monkeypatch):
    (player, game), save = warmed(api, bob), store._save

    def cut_off(statement, changes):
        save(statement, changes)
        raise OperationalError

    with monkeypatch.context() as patch:
        patch.setattr(store, "_save", cut_off)
        refused = player.fire(game, "A1", 3)
    assert (problem(refused), len(refused.headers["X-Request-ID"])) == ((503, "unavailable"), 16)
    ok(player.fire(game, "A1", 3), 200)
    assert squares(api, game) == ["A1"]


def test_what_could_take_long_to_read_never_holds_up_the_event_loop(api, bob, monkeypatch):
    (player, game), threads, call = warmed(api, bob), [], Bridge._call
    monkeypatch.setattr(Bridge, "_call", lambda *given: threads.append(current_thread().name) or call(*given))
    assert problem(player.salvo(game, ["A1"] * 200)) == (422, "invalid")
    assert problem(player.post(f"/games/{game}/shots?what=1", {"square": "A1"})) == (422, "invalid")
    assert [name.startswith("moves") for name in threads] == [True, True]


def test_a_view_that_turns_out_to_need_the_orm_stores_its_shot_once(api, bob, monkeypatch, caplog):
    player, game = warmed(api, bob)
    monkeypatch.setattr(
        presenters,
        "game_detail",
        lambda *given, real=presenters.game_detail: Game.objects.count() and real(*given),
    )
    ok(player.fire(game, "A1"), 201)
    assert (squares(api, game), "A request failed" in caplog.text) == (["A1"], False)
