"""Requests on the socket, and the messages that it refuses."""

import json
import logging

import pytest

from core.problems import MAX_BODY_BYTES
from core.websocket import call, connection
from tests.support.fleets import FLEETS
from tests.support.players import PASSWORD, firing, ok, problem, sink_all, timeless
from tests.support.tournaments import Cup
from tests.support.websocket import refusal


def test_a_whole_game_is_played_on_two_sockets(socket_of, ada, bob):
    host, guest = (socket_of(player).player() for player in (ada, bob))
    game = firing(host, guest)
    assert sink_all(game, host, guest)["result"]["winner"] == 0
    assert {**host.look(game), "server_time": 0} == {**ada.look(game), "server_time": 0}


def test_a_repeated_shot_is_stored_once_whichever_way_it_comes(socket_of, ada, bob):
    game, socket = firing(ada, bob), socket_of(ada)
    shot = "POST", f"/games/{game}/shots", {"square": "A1", "number": 1}
    first, again = socket.ask(*shot), socket.ask(*shot, headers={"Prefer": "return=minimal"})
    assert (first["status"], again["status"]) == (201, ada.fire(game, "A1", 1).status_code)
    assert again["body"] == {"shot": first["body"]["shot"]}
    assert again["headers"]["preference-applied"] == "return=minimal"
    assert [event["type"] for event in ada.events(game)].count("shot_fired") == 1


def test_the_headers_that_matter_pass_both_ways(socket_of, ada):
    socket, headers = socket_of(ada), {"IDEMPOTENCY-KEY": "one", "X-Request-ID": "my-own-id"}
    first, again = (socket.ask("post", "/games", headers=headers) for _ in "12")
    assert first["body"]["id"] == again["body"]["id"]
    assert first["headers"]["x-request-id"] == "my-own-id"
    assert socket.ask("GET", "/me")["headers"].keys() == {"x-request-id"}
    assert socket.ask("PUT", "/me/games")["headers"]["allow"] == ada.put("/me/games").headers["allow"]


def test_a_lists_next_page_can_be_asked_for_as_it_is_given(socket_of, ada):
    games, socket = [ada.create() for _ in "12"], socket_of(ada)
    first = socket.ask("GET", "/me/games?limit=1")["body"]
    second = socket.ask("GET", first["next"])["body"]
    assert [page["results"][0]["id"] for page in (second, first)] == games
    assert ok(ada.get(first["next"]))["results"][0]["id"] == games[0]


def test_a_held_request_holds_up_no_other(web, socket_of, ada, bob):
    game, socket = firing(ada, bob), socket_of(bob)
    socket.send(type="request", id="held", method="GET", path=f"/games/{game}?wait=30")
    web.until_listeners(2)
    assert socket.is_silent()
    ok(ada.fire(game, "J10"), 201)
    assert socket.next("held")["body"]["turn"]["seat"] == 1


def test_what_is_not_json_comes_as_text_up_to_a_limit(socket_of, ada, bob, monkeypatch):
    sink_all(firing(ada, bob), ada, bob)
    socket = socket_of(ada)
    for path in ("/players/ada/records", f"/tournaments/{Cup(ada, [ada, bob]).id}/standings.csv"):
        assert timeless(socket.player().get(path)) == timeless(ada.get(path)) != b""
    monkeypatch.setattr(call, "MAX_DOWNLOAD_BYTES", 100)
    assert refusal(socket.ask("GET", "/players/ada/records")) == ("reply", "too_large", None)


def test_only_the_api_can_be_reached(socket_of, ada):
    socket = socket_of(ada)
    for path in ("/admin/", "/../../admin/", "/%2e%2e/%2e%2e/metrics", "/readyz", "/gämes?ü=\ud7ff", "/%00"):
        assert refusal(socket.ask("GET", path)) == ("reply", "not_found", None)
    assert refusal(socket.ask("GET", "/socket")) == ("reply", "upgrade_required", None)


def test_only_the_hello_says_who_is_calling(api, socket_of, ada, caplog):
    caplog.set_level(logging.INFO)
    socket = socket_of(additional_headers={**ada.headers, "Cookie": "sessionid=x"})
    assert problem(socket.player().get("/me")) == (401, "not_authenticated")
    assert refusal(socket.ask("GET", "/me", headers=ada.headers)) == ("reply", "invalid", "headers")

    careless = socket_of(hello=False, query=f"?token={ada.token}")
    careless.send(type="hello")
    assert careless.last_words() == ("invalid", 1008)
    assert not [
        each for each in caplog.records if ada.token in each.getMessage() and "client" not in each.name
    ]

    plain = api.get("/socket", {"Upgrade": "websocket"})
    assert (problem(plain), plain.headers["Upgrade"]) == ((426, "upgrade_required"), "websocket")


@pytest.mark.parametrize(
    ("first", "code"),
    [
        ('{"type": "hello", "token": "sb_unknown"}', "not_authenticated"),
        ('{"type": "hello", "token": ""}', "not_authenticated"),
        ('{"type": "hello", "token": "é\\r\\nHost: x"}', "not_authenticated"),
        ('{"type": "hello", "tokn": "sb_misspelt"}', "invalid"),
        ('{"type": "request", "id": 1, "method": "POST", "path": "/guests"}', "invalid"),
        ("hello", "malformed_json"),
    ],
)
def test_a_bad_hello_gets_a_problem_and_a_close(socket_of, first, code):
    socket = socket_of(hello=False)
    socket.wire.send(first)
    assert socket.last_words() == (code, 1008)


def test_a_socket_that_says_nothing_is_closed(socket_of, monkeypatch):
    monkeypatch.setattr(connection, "HELLO_SECONDS", 0.05)
    assert socket_of(hello=False).last_words() == ("request_timeout", 1013)


def test_a_bad_message_is_refused_and_the_socket_stays_open(socket_of, ada):
    socket, good = socket_of(ada), {"type": "request", "id": 1, "method": "POST", "path": "/games"}
    nested = json.loads("[" * 500 + "]" * 500)
    refused = [
        ("{", ("problem", "malformed_json", None)),
        (b"\xff", ("problem", "malformed_json", None)),
        ([good], ("problem", "invalid", "")),
        ({}, ("problem", "invalid", "type")),
        ({"type": "hello"}, ("problem", "invalid", "type")),
        ({"type": "unfollow"}, ("problem", "invalid", "id")),
        *(
            ({**good, "id": bad}, ("problem", "invalid", "id"))
            for bad in (None, True, 1.5, [1], "x" * 65, 2**70)
        ),
        *(({**good, "type": bad}, ("reply", "invalid", "type")) for bad in ("shoot", [], None)),
        *(
            ({**good, "path": bad}, ("reply", "invalid", "path"))
            for bad in ("games", "//games", "http://[", 1)
        ),
        ({**good, "method": "OPTIONS"}, ("reply", "invalid", "method")),
        ({**good, "bdy": {}}, ("reply", "invalid", "bdy")),
        ({**good, "headers": {"Prefer": "a\r\nb"}}, ("reply", "invalid", "headers")),
        ({**good, "headers": {"Prefer": 1}}, ("reply", "invalid", "headers.Prefer")),
        ({**good, "headers": dict.fromkeys(map(str, range(21)), "")}, ("reply", "invalid", "headers")),
        ({**good, "body": "{}"}, ("reply", "invalid", "")),
        ({**good, "body": nested}, ("reply", "malformed_json", None)),
        ({**good, "body": {"invite": "x" * MAX_BODY_BYTES}}, ("reply", "too_large", None)),
        ({"type": "follow", "id": 1, "path": "/me"}, ("reply", "invalid", "path")),
        ({"type": "follow", "id": 1, "path": "/me/events", "after": -1}, ("reply", "invalid", "after")),
    ]
    for message, expected in refused:
        socket.wire.send(message if isinstance(message, str | bytes) else json.dumps(message))
        assert refusal(socket.next()) == expected, message
    assert ok(ada.get("/me/games"))["results"] == []
    socket.wire.send(json.dumps({**good, "id": 7.0}).encode())  # As some game engines do.
    assert socket.next(7)["status"] == 201
    socket.send(type="ping")
    assert socket.next()["type"] == "pong"


def test_a_refusal_about_another_account_leaves_the_socket_open(socket_of, ada, bob, suspend):
    suspend(bob)
    socket = socket_of(ada)
    refused = socket.ask("POST", "/tokens", {"username": "bob", "password": PASSWORD})
    assert refusal(refused) == ("reply", "suspended", None)
    game = socket.player().create()
    ok(socket.player().place(game, FLEETS["classic"]))
