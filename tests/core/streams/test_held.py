from concurrent.futures import ThreadPoolExecutor

import pytest

from core.api import logs as base
from core.scheduling import bridge
from games.lobby.api import lists
from tests.support.players import firing, ok, placing, problem
from tests.support.sockets import connect


@pytest.fixture
def held(only_wakeups, web, monkeypatch):
    """Starts a request that is held for longer than the client would wait, and gives its future."""
    monkeypatch.setattr(base, "MAX_WAIT", 3600)
    with ThreadPoolExecutor() as threads:

        def hold(player, path, **params):
            reply = threads.submit(player.get, path, wait=3600, **params)
            web.until_listeners(1)
            return reply

        yield hold
        web.stop()


def test_a_game_is_held_until_the_caller_has_something_to_do(held, ada, bob):
    game = ada.create(opponent="player", options={"first_shot": "host"})
    reply = held(ada, f"/games/{game}")
    ok(bob.act(game, "join"))
    assert ok(reply.result())["status"] == ada.look(game, wait=3600)["status"] == "placing"

    ok(bob.act(game, "ready"))
    reply = held(bob, f"/games/{game}")
    ok(ada.act(game, "ready"))
    ok(ada.fire(game, "A1"))
    assert ok(reply.result())["turn"] == {"seat": 1, "number": 2, "shots": 1}


def test_my_turn_is_held_until_any_game_needs_the_caller(held, ada, bob, monkeypatch):
    monkeypatch.setattr(lists, "LOOK_AGAIN_EVERY", 3600)
    first = firing(bob, ada)
    reply = held(ada, "/me/games", status="my_turn")
    second = placing(bob, ada)
    assert [game["id"] for game in ok(reply.result())["results"]] == [second]

    ok(ada.act(second, "ready"))
    reply = held(ada, "/me/games", status="my_turn")
    ok(bob.fire(first, "J10"))
    assert [game["id"] for game in ok(reply.result())["results"]] == [first]


def test_a_spectator_is_held_until_the_end(held, api, ada, bob):
    game = firing(ada, bob)
    reply = held(api, f"/games/{game}")
    ok(ada.fire(game, "A1"))
    ok(ada.act(game, "leave"))
    assert ok(reply.result())["status"] == "finished"
    assert ok(api.get(f"/games/{game}/events", after=8, wait=3600)) == {"events": [], "last_event": 8}


def test_a_log_is_held_until_it_has_an_event(held, web, ada, bob):
    reply = held(bob, "/me/events")
    game = placing(ada, bob)
    assert [event["type"] for event in ok(reply.result())["events"]] == ["game_started"]
    web.until_listeners(0)
    reply = held(ada, f"/games/{game}/events", after=3)
    ok(bob.act(game, "ready"))
    assert ok(reply.result())["last_event"] == 4


def test_a_change_between_the_first_read_and_listening_is_not_missed(held, ada, bob, monkeypatch):
    game, call = firing(ada, bob), bridge.Bridge._call

    def with_a_shot_just_after(*arguments):
        answer = call(*arguments)
        if answer.hold:
            ok(ada.fire(game, "A1"))
        return answer

    monkeypatch.setattr(bridge.Bridge, "_call", with_a_shot_just_after)
    assert bob.look(game, wait=3600)["turn"]["seat"] == 1


def test_revoking_its_token_ends_a_held_request(held, ada):
    reply = held(ada, "/me/events")
    ok(ada.delete("/tokens/current"))
    assert problem(reply.result()) == (401, "not_authenticated")


def test_a_request_that_times_out_gives_things_as_they_are(ada, bob, monkeypatch):
    monkeypatch.setattr(base, "MAX_WAIT", 0.1)
    game = firing(ada, bob)
    assert bob.look(game, wait="1e9")["turn"]["seat"] == 0
    assert bob.events(game, after=6, wait=0.05) == []


def test_a_client_that_hangs_up_is_forgotten(held, web, ada):
    game = ada.create()
    with connect(web.port, f"GET /api/v1/games/{game}?wait=3600 HTTP/1.1\r\nHost: x\r\n\r\n".encode()):
        web.until_listeners(1)
    web.until_listeners(0)


def test_a_shutdown_answers_held_requests(held, web, ada):
    reply = held(ada, "/me/events")
    web.stop()
    assert ok(reply.result())["events"] == []
