"""What the client does when the network, or the server, lets it down."""

import socket
from itertools import islice

import pytest
from seabattle_client import Client, _retries, errors

from tests.client.gateway import answer, cut_stream_within, lose_reply, refuse
from tests.support.players import PASSWORD, firing, ok, sink_all


class Clock:
    """Time that passes only by sleeping."""

    def __init__(self):
        self.pauses = []
        self.sleep = self.pauses.append

    def monotonic(self):
        return sum(self.pauses)


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    monkeypatch.setattr(_retries, "time", clock := Clock())
    return clock


def test_a_game_and_a_shot_whose_replies_are_lost_each_happen_once(web, gateway, connect):
    ada, bob = web.api.guest(), web.api.guest()
    client = connect(ada)
    gateway.on("POST /api/v1/games", lose_reply, lose_reply)
    created = client.create_game()
    assert [game.id for game in client.my_games()] == [created.id]

    game = client.game(firing(ada, bob, after_hit="fire_again"))
    gateway.on("/shots", lose_reply, answer(502, "<h1>Bad Gateway</h1>"), refuse(500, "internal_error"))
    shot, game = client.fire(game, "A1")
    assert (shot.number, shot.result, game.turn.number, gateway.count("/shots")) == (1, "hit", 2, 4)

    gateway.on("/shots", lose_reply)
    shot = client.fire_at(game.id, "J10", 2)
    assert (shot.number, shot.square, client.shots(game.id)[1:]) == (2, "J10", [shot])


@pytest.mark.parametrize(
    ("failure", "error"), [(lose_reply, errors.Unreachable), (refuse(503, "unavailable"), errors.Unavailable)]
)
def test_what_may_have_happened_and_must_not_happen_twice_is_not_sent_again(gateway, connect, failure, error):
    client = connect()
    calls = [
        client.become_guest,
        lambda: client.sign_up("ada", PASSWORD),
        lambda: client.sign_in("ada", PASSWORD),
        lambda: client.shuffle("game"),
        lambda: client.rematch("game"),
        lambda: client.request("POST", "/games"),
    ]
    for call in calls:
        gateway.on("POST", failure)
        with pytest.raises(error):
            call()
    assert len(gateway.requests) == len(calls)


def test_retry_after_is_obeyed_unless_it_is_longer_than_the_client_may_wait(gateway, connect, clock):
    client = connect(retry_for=60)
    gateway.on("/guests", refuse(429, "rate_limited", Retry_After=17))
    assert client.become_guest().kind == "guest"
    assert 17 <= clock.monotonic() < 18
    gateway.on("/guests", answer(429, {"code": "rate_limited", "limit": "guests"}, Retry_After=3000))
    with pytest.raises(errors.RateLimited) as refused:
        client.become_guest()
    assert (refused.value.limit, refused.value.retry_after, len(clock.pauses)) == ("guests", 3000, 1)


def test_a_server_that_is_down_is_tried_ever_less_often_and_then_given_up(clock, caplog):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        with Client(address, retry_for=20) as client, pytest.raises(errors.Unreachable, match=address):
            client.become_guest()
    assert clock.pauses[0] <= 0.2 < 1.5 <= clock.pauses[-1] <= 3
    assert 17 <= clock.monotonic() <= 20
    assert caplog.text.count("Trying again") == 1


def test_a_stream_that_breaks_inside_an_event_resumes_with_no_gap_and_no_repeat(web, gateway, connect):
    ada, bob = web.api.guest(), web.api.guest()
    game = sink_all(firing(ada, bob), ada, bob)
    gateway.on("/events", cut_stream_within(4), refuse(503, "unavailable"), cut_stream_within(20))
    client = connect(ada)
    assert [event.data for event in client.events(game["id"])] == ada.events(game["id"])
    assert gateway.count("/events") == 4
    assert list(client.events(game["id"], after=game["last_event"])) == []


def test_an_accounts_stream_is_live_and_ends_in_an_error_when_its_token_is_revoked(web, connect):
    ada, bob = web.api.account("ada"), web.api.account("bob")
    first = bob.create(invite="ada")
    news = connect(ada).my_events()
    assert next(news).data["game"] == first
    ok(bob.act(first, "leave"))
    bob.create(invite="ada")
    assert [event.type for event in islice(news, 2)] == ["game_ended", "challenged"]
    ok(ada.delete("/tokens/current"))
    with pytest.raises(errors.NotAuthenticated):
        next(news)


def test_fields_events_and_codes_from_a_later_release_are_taken_in_stride(web, gateway, connect):
    ada = web.api.guest()
    game, client = ada.look(ada.create()), connect(ada)
    game["players"][1] |= {"kind": "kraken", "tentacles": 8}
    gateway.on("/games/", answer(200, game | {"weather": {"wind": 9}}))
    assert client.game(game["id"]).opponent.kind == "kraken"

    stream = 'data: {"id": 1, "type": "storm", "at": "2030-01-01T00:00:00.000Z", "wind": 9}\n\n'
    gateway.on("/events", answer(200, stream, Content_Type="text/event-stream"), answer(204, ""))
    assert [(event.type, event.data["wind"]) for event in client.events(game["id"])] == [("storm", 9)]

    gateway.on("/ready", refuse(409, "becalmed"))
    with pytest.raises(errors.ApiError) as refused:
        client.ready(game["id"])
    assert (type(refused.value), refused.value.code) == (errors.ApiError, "becalmed")


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (answer(200, "<html>"), "not JSON"),
        (answer(200, {"hello": "world"}), "the API's"),
        (answer(200, [1]), "the API's"),
        (answer(404, "<html>"), "Check the address"),
        (answer(301, "", Location="https://sea.test/"), "points to https://sea.test/"),
    ],
)
def test_something_that_is_not_the_api_is_named_as_such(gateway, reply, words):
    with Client(gateway.url) as client:
        for call in (client.me, client.become_guest, client.rulesets):
            gateway.on("/api/v1", reply)
            with pytest.raises(errors.BadReply, match=words):
                call()
