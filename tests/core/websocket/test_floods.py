"""What one socket can take of the service. These tests look at counts and order, never at speed."""

import json
import socket as sockets
from contextlib import suppress

import pytest
from websockets.exceptions import ConnectionClosed

from core import asgi
from core.scheduling.lanes import CpuThrottle
from core.server import socket_protocol
from core.server.socket_protocol import SocketProtocol
from core.streams import caps
from core.streams.responder import Responder
from core.websocket import call, connection
from tests.support.players import firing, problem, sink_all
from tests.support.service import eventually
from tests.support.sockets import connect, read_until

HANDSHAKE = (
    b"GET /api/v1/socket HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
    b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
)


def frame(payload=b"", first_byte=0x81):
    """A short one, masked with zeros."""
    return bytes([first_byte, 0x80 | len(payload), 0, 0, 0, 0]) + payload


def by_hand(web, **options):
    opened = connect(web.port, HANDSHAKE + frame(b'{"type": "hello"}'), **options)
    read_until(opened, b"welcome")
    return opened


def test_requests_and_follows_are_capped_apart(web, socket_of, ada, monkeypatch):
    monkeypatch.setattr(connection, "MAX_REQUESTS", 2)
    monkeypatch.setattr(connection, "MAX_FOLLOWS", 2)
    socket = socket_of(ada)
    for each in (1, 2):
        socket.send(type="request", id=f"held {each}", method="GET", path="/me/events?wait=30")
        assert socket.follow(each, "/me/events")["status"] == 200
    refused = socket.ask("GET", "/me"), socket.follow(3, "/me/events")
    assert [(each["status"], each["body"]["limit"], each["headers"]["retry-after"]) for each in refused] == [
        (429, "requests_per_socket", "1"),
        (429, "follows_per_socket", "1"),
    ]
    for each in ("held 1", 1):
        socket.send(type="unfollow", id=each)
    web.until_listeners(3)
    assert socket.follow(3, "/me/events")["status"] == 200
    assert socket.is_silent()


def test_a_socket_and_its_follows_count_as_streams(socket_of, ada, monkeypatch):
    assert 2 * (connection.MAX_FOLLOWS + 1) <= caps.MAX_PER_ACCOUNT
    monkeypatch.setattr(caps, "MAX_PER_ACCOUNT", 2)
    first, second = socket_of(ada), socket_of(ada, hello=False)
    assert first.follow(1, "/me/events")["status"] == 200
    assert first.follow(2, "/me/events")["body"]["limit"] == "streams_per_account"
    assert problem(ada.get("/me/events", wait=1)) == (429, "rate_limited")
    second.send(type="hello", token=ada.token)
    assert second.last_words() == ("rate_limited", 1013)


def test_what_takes_no_thread_is_charged_to_its_caller_too(socket_of, ada, bob, monkeypatch):
    game, socket, charged = firing(ada, bob), socket_of(ada), []
    sink_all(game, ada, bob)
    events = len(ada.events(game))

    async def pace(responder, requester, seconds=0):
        charged.append(requester.caller)

    monkeypatch.setattr(Responder, "pace", pace)
    monkeypatch.setattr(connection, "FREE_TO_READ_SECONDS", 60)
    for message in ({"type": "ping"}, {"type": "nonsense"}, {"type": "unfollow", "id": 1}):
        socket.send(**message)
    socket.follow(1, f"/games/{game}/events")
    socket.events(1, events)
    socket.ask("GET", "/me")
    assert charged == [ada.account["id"]] * (3 + events // call.EVENTS_AT_ONCE)

    charged.clear()
    monkeypatch.setattr(connection, "FREE_TO_READ_SECONDS", 0)  # Now any call is slow to read.
    socket.ask("GET", "/me")
    assert charged == [ada.account["id"]]


def test_a_message_over_the_limit_closes_the_socket(socket_of):
    socket = socket_of()
    socket.wire.send(json.dumps({"type": "ping"}).ljust(socket_protocol.MAX_MESSAGE_BYTES))
    assert socket.next()["type"] == "pong"
    with suppress(ConnectionClosed):
        socket.wire.send(" " * (socket_protocol.MAX_MESSAGE_BYTES + 1))
    assert socket.last_words() == (1009,)


@pytest.mark.parametrize(
    "flood",
    [frame(first_byte=0x89) * 300, frame(first_byte=0x8A) * 300, frame(b"", 0x01) + frame(b"", 0x00) * 300],
    ids=["pings", "pongs", "parts"],
)
def test_a_flood_of_frames_that_are_no_message_is_cut_off_and_charged(web, flood, monkeypatch):
    charged = []
    with by_hand(web) as opened:
        monkeypatch.setattr(
            CpuThrottle, "charge", lambda _, caller, seconds: charged.append((caller, seconds))
        )
        opened.sendall(flood)
        web.until_listeners(0)
    assert ("no token at 127.0.0.1", connection.FLOOD_CPU_SECONDS) in charged


def test_a_flood_of_messages_is_parsed_only_as_it_is_answered(web, monkeypatch, settings):
    settings.RATE_LIMITS, queued, receive = False, [], SocketProtocol.receive

    async def watched(protocol):
        queued.append(protocol.queue.qsize())
        return await receive(protocol)

    monkeypatch.setattr(SocketProtocol, "receive", watched)
    with by_hand(web) as opened:
        opened.sendall(frame() * 3000 + frame(b'{"type": "ping"}'))
        assert read_until(opened, b"pong").count(b"malformed_json") == 3000
    assert 1 < max(queued) <= socket_protocol.SLICE_BYTES // len(frame()) + 1


def test_a_reader_that_takes_nothing_is_dropped(web, monkeypatch, settings):
    monkeypatch.setattr(asgi, "STALLED_AFTER", 0.1)
    with by_hand(web, receive_buffer=1024) as opened:
        [protocol] = web.server.server_state.connections
        protocol.transport.get_extra_info("socket").setsockopt(sockets.SOL_SOCKET, sockets.SO_SNDBUF, 1024)
        opened.sendall(frame() * 2000)
        web.until_listeners(0)
        eventually(lambda: not web.server.server_state.connections, "the connection to go")
