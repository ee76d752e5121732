from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from functools import partial

from django.utils import timezone

from games.matchmaking import actions as pairing
from games.models import Game, Ticket
from tests.support import tasks
from tests.support.clock import let_pass
from tests.support.players import PASSWORD, firing, ok, problem
from tests.support.races import at_once
from tests.support.ranked import age_tickets, ranked, rated_win
from tests.support.service import eventually

IDLE = {"status": "idle", "ruleset": None, "game": None, "last_game": None}


def status(player):
    return ok(player.get("/queue"))["status"]


def queue(*players, **asked):
    return [ok(player.put("/queue", asked)) for player in players]


def test_a_ticket_from_idle_to_idle(ada, bob):
    assert ok(ada.get("/queue")) == ok(ada.delete("/queue")) == IDLE
    assert queue(ada, bob, ruleset="Ten Ship")[0] == {**IDLE, "status": "waiting", "ruleset": "ten_ship"}
    assert queue(ada)[0]["ruleset"] == "ten_ship"
    tasks.pair()
    ticket = ok(bob.get("/queue"))
    assert (ticket["status"], ticket["last_game"]) == ("matched", ticket["game"])
    assert queue(ada, ruleset="classic")[0] == ok(ada.delete("/queue")) == ticket

    game = ada.look(ticket["game"])
    assert (game["ranked"], game["visibility"], game["status"]) == (True, "public", "placing")
    assert game["options"] == {
        "after_hit": "fire_again",
        "timer": "normal",
        "first_shot": "random",
        "computer": None,
    }
    assert [player["rating"] for player in game["players"]] == [1500, 1500]
    assert [(event["type"], event["game"]) for event in bob.news()] == [("game_started", game["id"])]
    ok(ada.act(game["id"], "leave"))
    assert ok(bob.get("/queue")) == {**IDLE, "last_game": game["id"]}
    assert not ok(bob.act(game["id"], "rematch"))["ranked"]


def test_guests_are_refused_and_nobody_can_walk_into_a_ranked_game(api, ada, bob, eve):
    guest = api.guest()
    assert {problem(guest.request(method, "/queue")) for method in ("PUT", "GET", "DELETE")} == {
        (403, "account_required")
    }
    assert problem(eve.act(ranked(ada, bob), "join")) == (409, "table_full")


def test_each_ruleset_and_kind_has_its_own_pool(api, ada, bob):
    bot = api.account(kind="bot")
    queue(ada, bot)
    queue(bob, ruleset="ten_ship")
    age_tickets("waiting_since", 30)
    tasks.pair()
    assert not Game.objects.exists()
    queue(bob, ruleset="classic")
    tasks.pair()
    assert [status(player) for player in (ada, bob, bot)] == ["matched", "matched", "waiting"]


def test_a_closed_client_is_not_thrown_into_a_game_and_its_ticket_lapses(ada, bob):
    queue(ada)
    age_tickets("seen_at", 6)
    queue(bob)
    assert status(ada.with_token(scopes=["read"])) == "waiting"
    tasks.pair()
    assert not Game.objects.exists()
    assert status(ada) == "waiting"
    assert len(pairing.choose_matches(timezone.now())) == 1
    age_tickets("seen_at", 61)
    assert status(ada) == "idle"


def test_a_held_request_keeps_its_ticket_fresh_and_gives_the_game(web):
    ada, bob = web.api.account(), web.api.account()
    with ThreadPoolExecutor() as threads:
        held = threads.submit(ada.put, "/queue", params={"wait": 30})
        web.until_listeners(1)
        seen_at = Ticket.objects.get().seen_at
        eventually(lambda: Ticket.objects.get().seen_at > seen_at, "the ticket to be renewed")
        queue(bob)
        tasks.pair()
        assert ok(held.result()) == ok(bob.get("/queue"))
    assert status(ada) == "matched"


def test_cancelling_ends_a_held_join_without_joining_again(web):
    ada = web.api.account()
    with ThreadPoolExecutor() as threads:
        held = threads.submit(ada.put, "/queue", params={"wait": 30})
        web.until_listeners(1)
        assert ok(ada.delete("/queue")) == ok(held.result()) == IDLE


def test_the_last_opponent_is_avoided(ada, bob, eve):
    rated_win(ada, bob)
    queue(ada, bob, eve)
    age_tickets("waiting_since", 20)
    tasks.pair()
    assert [status(player) for player in (ada, bob, eve)] == ["matched", "waiting", "matched"]


def test_a_double_tap_makes_one_ticket_and_no_game_with_oneself(ada):
    replies = at_once(*[partial(ada.put, "/queue")] * 6, tasks.pair)[:-1]
    tasks.pair()
    assert {ok(reply)["status"] for reply in replies} == {"waiting"}
    assert (Ticket.objects.count(), Game.objects.count()) == (1, 0)


def test_passes_that_run_at_once_give_each_account_one_game(api):
    players = [api.account() for _ in range(6)]
    queue(*players)
    at_once(*[tasks.pair] * 4)
    tasks.pair()
    assert [len(ok(player.get("/me/games"))["results"]) for player in players] == [1] * 6


def test_cancelling_answers_idle_or_gives_the_game(api):
    for _ in range(10):
        one, other = api.account(), api.account()
        queue(one, other)
        ticket = ok(at_once(partial(one.delete, "/queue"), tasks.pair)[0])
        games = [game["id"] for game in ok(one.get("/me/games"))["results"]]
        assert (ticket["status"], games) in [("idle", []), ("matched", [ticket["game"]])]
        ok(other.delete("/queue"))


def test_a_choice_is_dropped_if_a_ticket_has_changed_since(api):
    changes = [
        lambda player: player.delete("/queue"),
        lambda player: player.put("/queue", {"ruleset": "ten_ship"}),
        lambda player: player.delete("/me", {"password": PASSWORD}),
    ]
    for change in changes:
        Ticket.objects.all().delete()
        one, other = api.account(), api.account()
        queue(one, other)
        now = timezone.now()
        [match] = pairing.choose_matches(now)
        ok(change(one))
        pairing.start_matches([match], now)
        assert not Game.objects.exists()


def test_a_pass_of_several_batches_carries_out_the_timers_that_it_would_hold_up(api, ada, bob, monkeypatch):
    monkeypatch.setattr(pairing, "BATCH", 1)
    monkeypatch.setattr(pairing, "SECONDS_A_PASS", 600)
    game, players = firing(ada, bob), [api.account() for _ in range(4)]
    queue(*players)
    let_pass(timezone.now() + timedelta(hours=1))
    tasks.pair()
    assert [status(player) for player in players] == ["matched"] * 4
    assert api.events(game, after=6)[0]["type"] == "timed_out"


def test_maintenance_stops_a_pass_between_its_batches(api, monkeypatch):
    monkeypatch.setattr(pairing, "BATCH", 1)
    monkeypatch.setattr(pairing, "SECONDS_A_PASS", 600)
    monkeypatch.setattr(pairing, "in_maintenance", Game.objects.exists)
    queue(*(api.account() for _ in range(4)))
    tasks.pair()
    assert Game.objects.count() == 1
