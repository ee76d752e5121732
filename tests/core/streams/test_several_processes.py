"""Two web servers in this process, on one Postgres and Redis: draining, being cut off, and sharing caps."""

import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import timedelta
from threading import Event

import httpx
import pytest
from django.db import OperationalError
from django.utils import timezone

from config import web as server
from core.scheduling import heartbeat as stalls
from core.streams import caps, handover, peers
from games.models import Heartbeat, Presence, Stall
from games.play import actions, heartbeat, presence
from tests.support.clock import let_pass, sweep_after
from tests.support.players import Player, firing, ok, problem
from tests.support.service import eventually
from tests.support.streams import stream
from tests.support.web import WebThread
from tests.support.websocket import Socket


@pytest.fixture
def other(web):
    with WebThread() as other:
        yield other


def at(web, player):
    return Player(web.api.http, player.token)


def ask_to_stop(web):
    web.server.handle_exit(signal.SIGTERM, None)
    eventually(lambda: web.api.http.get("/readyz").status_code == 503, "/readyz to fail")


def change_the_beat(web, beat):
    web.router._heartbeat._backend = web.router._backend._replace(beat=beat)


def test_a_draining_process_goes_on_answering_and_then_sends_everyone_away_present(
    web, other, api, ada, bob, monkeypatch
):
    monkeypatch.setattr(server, "NOTICE_SECONDS", 3)
    game, quiet, path = firing(ada, bob), firing(ada, bob), "/games/{}/events"
    with (
        ThreadPoolExecutor() as threads,
        stream(at(other, ada), path.format(game), after=6) as events,
        Socket(other.url, bob.token) as socket,
    ):
        socket.follow(1, path.format(game), after=6)
        socket.send(type="request", id=2, method="GET", path=path.format(quiet) + "?after=6&wait=30")
        held = threads.submit(at(other, ada).get, path.format(quiet), after=6, wait=30)
        other.until_listeners(5)
        ask_to_stop(other)
        eventually(lambda: other.server.server_state.lame_duck, "the drain")
        fired = at(other, ada).fire(game, "J10")
        assert (fired.status_code, fired.headers["Connection"]) == (201, "close")
        assert [event["type"] for event in events] == ["shot_fired"]
        assert (socket.next(2)["status"], socket.last_words()) == (200, (1012,))
        assert ok(held.result())["events"] == []
    with pytest.raises(httpx.ConnectError):
        httpx.get(f"{other.url}/healthz")
    assert other.has_stopped()
    sweep_after(0)
    assert [event["type"] for event in api.events(game, after=6)] == ["shot_fired"]


def test_a_socket_answers_the_move_that_it_has_begun_before_it_closes(web, ada, bob, monkeypatch):
    game, begun, fire = firing(ada, bob), Event(), actions.fire

    def slowly(*arguments, **more):
        begun.set()
        time.sleep(0.5)
        return fire(*arguments, **more)

    monkeypatch.setattr(actions, "fire", slowly)
    with Socket(web.url, ada.token) as socket:
        socket.send(type="request", id=1, method="POST", path=f"/games/{game}/shots", body={"square": "A1"})
        assert begun.wait(30)
        web.stop()
        assert (socket.next(1)["status"], socket.last_words()) == (201, (1012,))


def test_streams_are_sent_away_a_few_at_a_time(web, other, ada, monkeypatch):
    monkeypatch.setattr(server, "NOTICE_SECONDS", 0)
    monkeypatch.setattr(handover, "FEWEST_IN_A_STEP", 2)
    monkeypatch.setattr(handover, "STEP_SECONDS", 3)
    with ExitStack() as stack:
        for _ in range(5):
            stack.enter_context(stream(at(other, ada), "/me/events"))
        other.server.should_exit = True
        other.until_listeners(3)


def test_a_second_signal_cuts_a_drain_short_and_a_lone_process_has_none(web, other, monkeypatch):
    monkeypatch.setattr(server, "NOTICE_SECONDS", 3600)
    ask_to_stop(other)
    other.server.handle_exit(signal.SIGTERM, None)
    assert other.has_stopped()
    web.server.handle_exit(signal.SIGTERM, None)
    assert web.has_stopped()


@pytest.mark.parametrize("another_beats", [True, False])
def test_a_first_beat_ends_an_outage_only_if_no_other_process_is_beating(
    database, monkeypatch, another_beats
):
    monkeypatch.setattr(heartbeat, "WATCH_SECONDS", 0.3)
    let_pass(timezone.now() - timedelta(seconds=2))
    presence.take_lease("other")
    if another_beats:
        monkeypatch.setattr(time, "sleep", lambda _: heartbeat.beat(time.monotonic() - 1.5))
    heartbeat.beat(first=True)
    assert (Heartbeat.objects.get().outage_at is None) == another_beats


def test_a_process_that_alone_has_lost_postgres_sends_its_players_away_present(
    web, other, api, ada, bob, monkeypatch
):
    def fail(*_):
        raise OperationalError

    monkeypatch.setattr(handover, "CUT_OFF_AFTER", 0)
    game = firing(ada, bob)
    with Socket(other.url, ada.token) as socket:
        socket.follow(1, f"/games/{game}/events", after=6)
        change_the_beat(other, fail)
        assert socket.last_words() == (1012,)
    other.until_listeners(0)
    sweep_after(0)
    assert (Presence.objects.count(), api.events(game, after=6)) == (1, [])


def test_a_move_that_hangs_with_its_processs_beat_is_reported_by_another(web, other, ada, bob, monkeypatch):
    game, stuck, freed = firing(ada, bob), Event(), Event()
    monkeypatch.setattr(stalls, "STALLED_AFTER", 0.2)
    monkeypatch.setattr(actions, "fire", lambda *a, fire=actions.fire, **k: freed.wait() and fire(*a, **k))
    change_the_beat(other, lambda *_: stuck.set() or freed.wait())
    with ThreadPoolExecutor() as threads:
        try:
            assert stuck.wait(30)
            threads.submit(at(other, ada).fire, game, "A1")
            eventually(Stall.objects.exists, "the stall to be stored", 10)
        finally:
            freed.set()


@pytest.mark.parametrize("cap", ["ACCOUNT", "ADDRESS"])
def test_a_cap_counts_even_a_few_streams_elsewhere_until_their_process_falls_silent(
    web, other, ada, monkeypatch, cap
):
    monkeypatch.setattr(caps, f"MAX_PER_{cap}", 3)
    monkeypatch.setattr(caps, "MANY", 2)
    with stream(ada, "/me/events"), stream(ada, "/me/events"), stream(at(other, ada), "/me/events"):
        for player in (ada, at(other, ada)):
            eventually(lambda p=player: p.get("/me/events", wait=0.01).status_code == 429, "the cap")
        refused = ada.get("/me/events", wait=0.01)
        assert (problem(refused)[1], refused.json()["limit"]) == (
            "rate_limited",
            f"streams_per_{cap.lower()}",
        )
        monkeypatch.setattr(peers, "COUNTS_FOR", 0.2)
        monkeypatch.setattr(other.router.hub.peers, "tell", lambda **_: None)
        eventually(lambda: ada.get("/me/events", wait=0.01).status_code == 200, "the count to lapse")
