"""Many listeners, slow ones and stalled ones do not get in a player's way."""

import asyncio
from contextlib import ExitStack
from threading import Event

from django.db import connection

from core import asgi as wire
from core.exchange import Hold
from core.scheduling.bridge import Bridge
from core.scheduling.requesters import Requester
from core.server.http_outlet import HttpOutlet
from core.streams import caps, hub
from core.streams.following import Stream
from core.streams.listener import MAX_BATCHES, Listener
from tests.support.players import firing, ok, problem
from tests.support.service import eventually
from tests.support.sockets import connect, open_stream, read_until
from tests.support.streams import ACCEPT, stream


def database_connections():
    with connection.cursor() as cursor:
        cursor.execute("SELECT count(*) FROM pg_stat_activity WHERE backend_type = 'client backend'")
        return cursor.fetchone()[0]


def test_far_more_streams_than_connections_and_shots_still_answer(web, ada, bob):
    game, before = firing(ada, bob), database_connections()
    with ExitStack() as stack:
        readers = [
            stack.enter_context(open_stream(web.port, f"/games/{game}/events", bob.token)) for _ in range(150)
        ]
        for reader in readers:
            read_until(reader, b"firing_started")
        assert database_connections() - before < 15
        ok(ada.fire(game, "A1"), 201)
        for reader in readers:
            read_until(reader, b"shot_fired")


def test_streams_and_held_requests_are_capped_by_account_and_by_address(
    web, api, ada, bob, monkeypatch, settings
):
    monkeypatch.setattr(caps, "MAX_PER_ACCOUNT", 1)
    monkeypatch.setattr(caps, "MAX_PER_ADDRESS", 2)
    with stream(ada, "/me/events"):
        refused = ada.get("/me/events", wait=30)
        assert (problem(refused), refused.json()["limit"]) == ((429, "rate_limited"), "streams_per_account")
        assert refused.headers["Retry-After"] == str(refused.json()["retry_after"])
        with stream(bob, "/me/events"):
            assert api.guest().get("/me/events", ACCEPT).json()["limit"] == "streams_per_address"
            settings.RATE_LIMITS = False
            ok(ada.get("/me/events", wait=0.01))
            settings.RATE_LIMITS = True
    web.until_listeners(0)
    ok(ada.get("/me/events", wait=0.01))


def test_a_reader_that_stops_keeps_no_backlog_and_is_dropped(monkeypatch):
    monkeypatch.setattr(wire, "STALLED_AFTER", 0.2)

    async def scenario():
        listeners = hub.Hub()
        slow, quick = (Listener(Hold("game:g", 0, None, None), Requester("", "")) for _ in range(2))
        written = []

        async def never(message):
            await asyncio.Future()

        async def at_once(message):
            written.append(message["body"])

        with listeners.listening(slow, 0), listeners.listening(quick, 0):
            following = [
                asyncio.create_task(Stream(None, None, {}, HttpOutlet(None, send), listener).follow())
                for send, listener in ((never, slow), (at_once, quick))
            ]
            for number in range(1, 1001):
                listeners.wake(
                    "game:g", [{"id": number, "type": "game_ended" if number == 1000 else "shot_fired"}]
                )
                await asyncio.sleep(0)
                assert len(slow.inbox) <= MAX_BATCHES
            return written, await asyncio.gather(*following, return_exceptions=True)

    written, (slow_ending, quick_ending) = asyncio.run(scenario())
    assert (type(slow_ending), quick_ending) == (wire.Gone, None)
    assert b"".join(written).count(b"data: ") == 1000


def test_stalled_uploads_and_downloads_hold_no_thread(web, ada, bob, monkeypatch):
    game = firing(ada, bob)
    upload = b"POST /api/v1/guests HTTP/1.1\r\nHost: x\r\nContent-Length: 10\r\n\r\n{"
    downloads = b"GET /api/schema HTTP/1.1\r\nHost: x\r\n\r\n" * 20
    with ExitStack() as stack:
        for _ in range(6):
            stack.enter_context(connect(web.port, upload))
            stack.enter_context(connect(web.port, downloads, receive_buffer=1024))
        ok(ada.fire(game, "A1"), 201)
    monkeypatch.setattr(wire, "UPLOAD_SECONDS", 0.05)
    with connect(web.port, upload) as stalled:
        assert read_until(stalled, b"request_timeout").startswith(b"HTTP/1.1 408")


def test_a_ticket_past_the_cap_is_answered_at_once_since_it_was_made(web, ada, monkeypatch):
    monkeypatch.setattr(caps, "MAX_PER_ACCOUNT", 0)
    assert ok(ada.put("/queue?wait=30"))["status"] == "waiting"
    assert problem(ada.get("/queue", wait=30)) == (429, "rate_limited")


def test_onlookers_who_hold_requests_do_not_crowd_out_the_next_move(web, ada, bob, monkeypatch):
    game, released, call = firing(ada, bob), Event(), Bridge._call

    def slow_when_woken(bridge, scope, body, exchange):
        if exchange.again:
            released.wait(60)
        return call(bridge, scope, body, exchange)

    monkeypatch.setattr(Bridge, "_call", slow_when_woken)
    request = f"GET /api/v1/games/{game}?wait=30 HTTP/1.1\r\nHost: x\r\n\r\n".encode()
    with ExitStack() as stack:
        stack.callback(released.set)
        crowd = [stack.enter_context(connect(web.port, request)) for _ in range(10)]
        web.until_listeners(len(crowd))
        ok(ada.fire(game, "A1"), 201)
        eventually(lambda: web.router._bridge.lanes.background.threads.load, "the crowd to wake")
        ok(bob.fire(game, "A1"), 201)
        assert ada.look(game)["turn"]["number"] == 3
        released.set()
        ok(ada.act(game, "leave"))
        for onlooker in crowd:
            assert read_until(onlooker, b"last_event").startswith(b"HTTP/1.1 200")


def test_players_hear_of_a_shot_before_a_crowd_does_and_then_all_the_crowd_does():
    async def scenario():
        listeners, share = hub.Hub(), Requester("", "")
        crowd = [Listener(Hold("game:g", 0, None, None, onlooker=True), share) for _ in range(100)]
        player = Listener(Hold("game:g", 0, "ada", "token"), share)
        with ExitStack() as stack:
            for listener in (*crowd, player):
                stack.enter_context(listeners.listening(listener, 0))
            watching = [asyncio.create_task(listener.wait(3600)) for listener in crowd]
            playing = asyncio.create_task(player.wait(3600))
            await asyncio.sleep(0)
            listeners.wake("game:g", [{"id": 1, "type": "shot_fired"}])
            await playing
            woken_first = sum(task.done() for task in watching)
            await asyncio.gather(*watching)
        return woken_first, {len(listener.inbox) for listener in crowd}

    woken_first, heard = asyncio.run(scenario())
    assert woken_first <= 2 * hub.CROWD_STEP
    assert heard == {1}
