from datetime import timedelta

import pytest
from django.db.models import F

from games.models import Heartbeat, Presence, WebProcess
from games.play import heartbeat
from tests.support.clock import sweep_after
from tests.support.players import firing, ok, placing
from tests.support.service import eventually
from tests.support.streams import stream

# Past the away time, and short of the time to place.
AWAY = 70


@pytest.fixture
def drop(web):
    """Opens a stream and closes it, and returns once the server has dealt with that."""

    def drop(player, game, **params):
        others = len(web.router.hub.listeners)
        with stream(player, f"/games/{game}/events", **params):
            web.until_listeners(others + 1)
        web.until_listeners(others)

    return drop


def away(api, game):
    return [player["away_until"] is not None for player in api.look(game)["players"]]


def test_a_player_who_closes_their_stream_is_shown_away_and_then_forfeits(drop, api, ada, bob):
    game = placing(ada, bob)
    drop(ada, game)
    assert bob.look(game)["players"][0]["away_until"] == bob.events(game)[-1]["away_until"] is not None
    sweep_after(AWAY - 30)
    assert api.look(game)["status"] == "placing"
    sweep_after(AWAY)
    result = api.look(game)["result"]
    assert (result["winner"], result["reason"]) == (1, "disconnected")


@pytest.mark.parametrize(
    "request_",
    [
        lambda player, game: player.get(f"/games/{game}"),
        lambda player, game: player.get(f"/games/{game}/shots"),
        lambda player, game: player.act(game, "shuffle"),
        lambda player, game: player.act(game, "join"),
        lambda player, game: player.act(game, "decline"),
        lambda player, game: player.fire(game, "A1"),
        lambda player, game: player.fire(game, "Z9"),
    ],
    ids=["look", "shots", "shuffle", "join", "a forbidden request", "a refused shot", "bad input"],
)
def test_any_request_of_theirs_to_the_game_brings_a_player_back(drop, api, ada, bob, request_):
    game = placing(ada, bob)
    drop(ada, game)
    request_(ada, game)
    sweep_after(AWAY)
    assert [event["type"] for event in api.events(game, after=3)] == ["player_away", "player_back"]


def test_a_new_stream_brings_a_player_back(drop, api, ada, bob):
    game = placing(ada, bob)
    drop(ada, game)
    with stream(ada, f"/games/{game}/events", after=4) as events:
        assert next(events)["type"] == "player_back"
        sweep_after(AWAY)
        assert api.look(game)["status"] == "placing"


def test_away_starts_only_when_the_last_stream_closes(drop, web, api, ada, bob):
    game = placing(ada, bob)
    with stream(ada, f"/games/{game}/events", after=3) as events:
        drop(ada, game)
        sweep_after(AWAY)
        ok(bob.act(game, "ready"))
        assert next(events)["type"] == "player_ready"
    web.until_listeners(0)
    assert away(api, game) == [True, False]


def test_other_ways_of_listening_are_not_presence(drop, api, ada, bob, eve):
    game = placing(ada, bob)
    drop(ada, game, presence="false")
    drop(ada.with_token(scopes=["read"]), game)
    drop(eve, game)
    ada.events(game, after=3, wait=0.05)
    sweep_after(AWAY)
    assert api.events(game, after=3) == []


def test_a_stream_that_is_no_presence_does_not_keep_bringing_its_player_back(drop, api, ada, bob):
    game = firing(ada, bob)
    with stream(ada, f"/games/{game}/events", after=6, presence="false") as events:
        drop(ada, game)
        ok(ada.with_token().delete("/tokens/current"))  # Makes the stream ask its view again.
        ok(bob.act(game, "leave"))
        assert [event["type"] for event in events] == ["player_away", "game_ended"]


def test_a_host_who_dropped_while_waiting_is_away_from_the_start_of_placing(drop, api, ada, bob):
    game = ada.create(opponent="player")
    drop(ada, game)
    sweep_after(AWAY)
    assert away(api, game) == [False]
    ok(bob.act(game, "join"))
    assert away(api, game) == [True, False]


def test_a_process_whose_lease_has_lapsed_closes_its_streams_and_takes_another(api, ada, bob):
    game = placing(ada, bob)
    with stream(ada, f"/games/{game}/events", after=3) as events:
        while Presence.objects.exists():  # The process may renew between these two steps.
            age_the_leases()
            sweep_after(0)
        assert [event["type"] for event in events] == ["player_away"]
    eventually(WebProcess.objects.filter(lapsed=False).exists, "a new lease")
    sweep_after(0)
    assert WebProcess.objects.count() == 1


def age_the_leases():
    WebProcess.objects.update(renewed_at=F("renewed_at") - timedelta(seconds=16))


def test_a_shutdown_ends_streams_and_leaves_their_players_a_lease_in_which_to_come_back(web, ada, bob):
    game = placing(ada, bob)
    with stream(ada, f"/games/{game}/events", after=3) as events:
        web.stop()
        assert list(events) == []
    sweep_after(0)
    assert Presence.objects.count() == 1
    age_the_leases()
    sweep_after(0)
    assert not Presence.objects.exists()


def test_no_lease_lapses_during_an_outage_or_just_after_it(web, ada, bob):
    game = placing(ada, bob)
    with stream(ada, f"/games/{game}/events", after=3):
        web.stop()
    age_the_leases()
    sweep_after(-16)
    heartbeat.beat()
    sweep_after(0)
    assert Presence.objects.count() == 1
    Heartbeat.objects.update(outage_at=F("outage_at") - timedelta(seconds=16))
    sweep_after(0)
    assert not Presence.objects.exists()


def test_a_stream_opened_before_joining_becomes_its_players_presence(drop, web, api, ada, bob):
    game = ada.create(invite="bob")
    with stream(bob, f"/games/{game}/events", after=1) as events:
        ok(bob.act(game, "join"))
        assert next(events)["type"] == "player_joined"
        drop(bob, game)
        assert away(api, game) == [False, False]
    web.until_listeners(0)
    assert away(api, game) == [False, True]
