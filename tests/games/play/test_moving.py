"""A move is made on what the process remembers. Nothing that it remembers may ever count."""

from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.models import Account, Token
from core.api.replies import reply
from core.sql import database_time
from games.models import Event, Game
from games.play import cache
from games.play.api import moves
from tests.support import tasks
from tests.support.clock import let_pass, sweep_after
from tests.support.fleets import FLEETS
from tests.support.players import firing, ok, placing, problem

MINIMAL = {"Prefer": "return=minimal"}
ENDS_OF_ACCESS = {
    "revoked": (lambda tokens: tokens.delete(), (401, "not_authenticated")),
    "expired": (lambda tokens: tokens.update(expires_at=database_time()), (401, "not_authenticated")),
    "paused": (lambda tokens: tokens.update(paused=True), (401, "not_authenticated")),
    "suspended": (
        lambda tokens: Account.objects.filter(id=tokens[0].account_id).update(suspended_at=timezone.now()),
        (403, "suspended"),
    ),
}


def rows():
    return list(Game.objects.order_by("id").values())


@pytest.mark.parametrize("how", ENDS_OF_ACCESS)
def test_a_token_that_has_just_stopped_working_stores_nothing_and_learns_nothing(api, bob, how):
    end_access, refusal = ENDS_OF_ACCESS[how]
    requests = [
        lambda player, game, _: player.fire(game, "B1"),
        lambda player, game, _: player.fire(game, "A1", 1),
        lambda player, game, _: player.fire(game, "A1"),
        lambda player, game, _: player.fire(game, "nowhere"),
        lambda player, game, _: player.fire("missing", "B1"),
        lambda player, game, _: player.act(game, "ready"),
        lambda player, game, _: player.act(game, "leave"),
        lambda player, game, _: player.get(f"/games/{game}/shots"),
        lambda player, _, other: player.act(other, "shuffle"),
        lambda player, _, other: player.place(other, FLEETS["classic"]),
    ]
    for request in requests:
        player = api.guest()
        game, other = firing(player, bob), placing(player, bob)
        ok(player.act(other, "shuffle"))
        ok(player.fire(game, "A1"))
        ok(bob.fire(game, "A1"))
        end_access(Token.objects.filter(account=player.account["id"]))
        before = rows()
        assert problem(request(player, game, other)) == refusal
        assert rows() == before


def test_a_game_that_another_process_has_moved_on_is_read_again(ada, bob):
    game = firing(ada, bob)
    stale = cache._games[game]
    ok(ada.fire(game, "A1"))
    cache._games[game] = stale
    assert problem(ada.fire(game, "A2")) == (409, "not_your_turn")
    cache._games[game] = stale
    assert ok(bob.fire(game, "A1"))["shot"]["number"] == 2
    cache._games[game] = stale
    assert ok(ada.fire(game, "A2"))["shot"]["number"] == 3


def test_a_secret_change_that_made_no_event_is_not_undone(ada, bob):
    game = placing(ada, bob)
    ok(ada.act(game, "shuffle"))
    stale = cache._games[game]
    chosen = ok(ada.place(game, FLEETS["classic"]))["players"][0]["fleet"]
    cache._games[game] = stale
    assert ok(ada.act(game, "ready"))["players"][0]["fleet"] == chosen


def test_a_moves_reply_has_the_names_of_now(ada, bob):
    game = firing(ada, bob)
    Account.objects.filter(username="bob").update(username="robert")
    assert ok(ada.fire(game, "A1"))["game"]["players"][1]["username"] == "robert"


@pytest.mark.parametrize("seconds", [-5, 5])
def test_a_shots_time_is_postgress_whatever_this_machines_clock_has_done(ada, bob, seconds):
    game = firing(ada, bob)
    known, seen_at = cache._games[game]
    cache._games[game] = known, seen_at + seconds
    before = ada.look(game)["server_time"]
    assert before <= ok(ada.fire(game, "A1"))["shot"]["at"] <= ada.look(game)["server_time"]


def test_a_due_time_that_was_left_early_ends_no_turn_early_and_loses_no_deadline(api, ada, bob):
    game = firing(ada, bob)
    early = timezone.now() + timedelta(seconds=25)
    Game.objects.update(due_at=early)
    ok(ada.fire(game, "A1"))
    assert Game.objects.get().due_at == early
    let_pass(early)
    tasks.sweep()
    assert api.look(game)["turn"]["number"] == 2
    sweep_after(31)
    assert api.look(game)["turn"]["number"] == 3


@pytest.mark.parametrize("prefer", ["return=minimal", 'wait=5, Return = "minimal"; x=y'])
def test_a_minimal_reply_is_the_shot_alone_and_so_is_its_repeats(api, ada, bob, prefer):
    game = firing(ada, bob)
    for status in (201, 200):
        reply = ada.post(f"/games/{game}/shots", {"square": "A1", "number": 1}, headers={"Prefer": prefer})
        assert ok(reply, status) == {"shot": api.events(game)[-1]["shot"]}
        assert reply.headers["Preference-Applied"] == "return=minimal"
    assert problem(ada.post(f"/games/{game}/shots", {"square": "A2"}, headers=MINIMAL))[0] == 409
    whole = bob.post(f"/games/{game}/shots", {"square": "A1"}, headers={"Prefer": "return=representation"})
    assert (ok(whole).keys(), "Preference-Applied" in whole.headers) == ({"shot", "game"}, False)


def test_a_game_that_postgres_has_taken_back_in_time_goes_on_from_there(ada, bob):
    game = firing(ada, bob)
    [earlier] = rows()
    ok(ada.fire(game, "J10", 1))
    Event.objects.filter(number__gt=earlier["last_event"]).delete()
    Game.objects.update(**earlier)
    assert ok(ada.fire(game, "J9", 1), 201)["shot"]["square"] == "J9"


@pytest.mark.parametrize("asks_who", [False, True])
def test_a_view_that_forgets_the_token_cannot_let_a_revoked_one_in(ada, bob, monkeypatch, asks_who):
    game, reached = firing(ada, bob), []

    def careless(self, request, game_id):
        if asks_who:
            reached.append(self.me)
        return reply({})

    careless.operation = moves.Ready.post.operation
    monkeypatch.setattr(moves.Ready, "post", careless)
    Token.objects.all().delete()
    assert (problem(ada.act(game, "ready")), reached) == ((401, "not_authenticated"), [])
