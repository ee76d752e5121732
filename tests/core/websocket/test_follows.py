"""Following logs on the socket, and how sockets end."""

from datetime import timedelta

import pytest

from accounts.models import Token
from core.server import socket_protocol
from core.sql import database_time
from games.models import Presence
from tests.support.blackhole import Blackhole
from tests.support.players import firing, ok, sink_all
from tests.support.service import eventually
from tests.support.websocket import Socket, refusal


def test_each_follow_gets_its_own_log_in_order_and_once(web, socket_of, ada, bob):
    game, socket = firing(ada, bob), socket_of(ada)
    assert socket.follow("all", f"/games/{game}/events")["status"] == 200
    assert socket.follow("late", f"/games/{game}/events?presence=false", after=3)["status"] == 200
    assert socket.follow(0, "/me/events")["status"] == 200
    sink_all(game, ada, bob)
    log, news = ada.events(game), ada.news()
    assert socket.events("all", len(log)) == log
    assert socket.events("late", len(log) - 3) == log[3:]
    assert socket.events(0, len(news)) == news
    web.until_listeners(2)
    assert socket.is_silent()

    # The id is free again, and there is nothing after the end.
    assert socket.follow("all", f"/games/{game}/events", after=len(log))["status"] == 200
    assert socket.is_silent()
    assert socket.follow("all", f"/games/{game}/events")["status"] == 200
    assert socket.events("all", len(log)) == log


def test_a_follow_is_refused_as_a_stream_is(socket_of, ada, bob, eve):
    path = f"/games/{firing(ada, bob, visibility='private')}/events"
    assert refusal(socket_of(eve).follow(1, path)) == ("reply", "not_found", None)
    assert refusal(socket_of().follow(1, "/me/events")) == ("reply", "not_authenticated", None)
    assert refusal(socket_of(ada).follow(1, path, after=999)) == ("reply", "cursor_expired", None)


def test_a_follow_that_loses_access_gets_the_refusal_and_nothing_more(socket_of, ada, bob, eve):
    game, socket = ada.create(opponent="player", visibility="private"), socket_of(eve)
    assert socket.follow(1, f"/games/{game}/events")["status"] == 200
    socket.events(1, 1)
    ok(bob.act(game, "join"))
    assert refusal(socket.next(1)) == ("reply", "not_found", None)
    assert socket.is_silent()


def test_after_unfollow_nothing_comes_and_the_player_is_away(web, socket_of, ada, bob):
    game, socket = firing(ada, bob), socket_of(bob)
    socket.follow(1, f"/games/{game}/events", after=len(ada.events(game)))
    assert refusal(socket.follow(1, "/me/events")) == ("reply", "invalid", "id")
    socket.send(type="unfollow", id=1)
    socket.send(type="unfollow", id="unknown")
    eventually(lambda: ada.events(game)[-1]["type"] == "player_away", "bob to be away")
    ok(ada.fire(game, "A1"), 201)
    assert socket.is_silent()
    web.until_listeners(1)


def test_a_new_socket_works_while_a_dead_one_lingers_and_its_end_makes_nobody_away(
    web, socket_of, ada, bob, monkeypatch
):
    monkeypatch.setattr(socket_protocol, "PING_EVERY", 0.1)
    game = firing(ada, bob)
    path = f"/games/{game}/events"
    with (
        Blackhole(web.port) as proxy,
        Socket(f"http://127.0.0.1:{proxy.port}", ada.token, close_timeout=0) as dead,
    ):
        dead.follow(1, path)
        new = socket_of(ada)
        new.follow(1, path, after=len(ada.events(game)))
        assert new.ask("POST", f"/games/{game}/shots", {"square": "A1"})["status"] == 201
        assert Presence.objects.count() == 2
        proxy.vanish()
        eventually(lambda: Presence.objects.count() == 1, "the dead socket to be dropped")
    assert [event["type"] for event in new.events(1, 1)] == ["shot_fired"]
    assert ada.events(game)[-1]["type"] == "shot_fired"


@pytest.mark.parametrize("following", [True, False])
@pytest.mark.parametrize("how", ["revoked", "expired", "suspended"])
def test_a_token_that_stops_working_closes_its_socket(socket_of, ada, bob, suspend, how, following):
    game, stopping = firing(ada, bob), ada.with_token(name="stopping")
    socket, other = socket_of(stopping), socket_of(bob)
    if following:
        socket.follow(1, f"/games/{game}/events")
    if how == "revoked":
        ok(stopping.delete("/tokens/current"))
    elif how == "expired":
        Token.objects.filter(name="stopping").update(expires_at=database_time() - timedelta(seconds=1))
    else:
        suspend(ada)
    assert socket.last_words() == ("suspended" if how == "suspended" else "not_authenticated", 1008)
    assert other.is_silent()


def test_a_move_that_comes_before_the_close_is_refused(socket_of, ada, bob):
    game, socket = firing(ada, bob), socket_of(ada)
    ok(socket.player().fire(game, "J10"), 201)
    ok(bob.fire(game, "J10"), 201)
    Token.objects.filter(account__username="ada").delete()  # Nothing tells the socket.
    socket.send(type="request", id=1, method="POST", path=f"/games/{game}/shots", body={"square": "A1"})
    assert socket.last_words() == ("not_authenticated", 1008)
    assert [event["type"] for event in bob.events(game)].count("shot_fired") == 2


def test_signing_out_on_the_socket_is_answered_before_it_closes(socket_of, ada):
    socket = socket_of(ada)
    assert socket.ask("DELETE", "/tokens/current")["status"] == 204
    assert socket.last_words() == ("not_authenticated", 1008)


def test_a_suspended_player_hears_their_game_end(socket_of, ada, bob, suspend):
    game, socket = firing(ada, bob), socket_of(ada)
    socket.follow(1, f"/games/{game}/events", after=len(ada.events(game)))
    suspend(ada)
    assert socket.next(1)["event"]["type"] == "game_ended"
    assert socket.last_words() == ("suspended", 1008)


def test_a_shutdown_tells_clients_to_come_back_and_makes_nobody_away(web, socket_of, ada, bob):
    game, socket = firing(ada, bob), socket_of(ada)
    socket.follow(1, f"/games/{game}/events")
    web.stop()
    assert socket.last_words() == (1012,)
    assert Presence.objects.count() == 1
