"""HTTP/1.1 as real clients speak it, and the bounds on a request's head."""

import json
import select
import subprocess
import time
from http.client import HTTPResponse

import pytest

from core.problems import MAX_HEAD_BYTES
from core.server import http_protocol
from tests.support.players import problem
from tests.support.sockets import connect
from tests.support.tools import program

PRIVATE = b'{"visibility": "private"}'
FRAMINGS = {
    "length": (b"Content-Length: %d" % len(PRIVATE), PRIVATE),
    "chunks": (
        b"Transfer-Encoding: chunked",
        b"5\r\n%s\r\n%x\r\n%s\r\n0\r\n\r\n" % (PRIVATE[:5], len(PRIVATE) - 5, PRIVATE[5:]),
    ),
}
HEALTH = b"GET /healthz HTTP/1.1\r\nHost: x\r\n"


def answer(connection):
    response = HTTPResponse(connection)
    response.begin()
    return response.status, json.loads(response.read())


def refusal(connection):
    status, document = answer(connection)
    assert connection.recv(1) == b""
    return status, document["code"]


def new_game(player, *headers):
    lines = [b"POST /api/v1/games HTTP/1.1", b"Host: x", f"Authorization: Bearer {player.token}".encode()]
    return b"\r\n".join([*lines, *headers, b"", b""])


def head_of(size):
    return (HEALTH + b"Padding: ").ljust(size - 4, b"x") + b"\r\n\r\n"


@pytest.mark.parametrize("framing", FRAMINGS)
def test_an_upgrade_is_declined_and_the_body_is_read(web, framing):
    header, body = FRAMINGS[framing]
    player = web.api.guest()
    with connect(web.port, b"") as connection:
        for protocol in (b"h2c", b"websocket"):
            head = new_game(player, b"Connection: Upgrade, HTTP2-Settings", b"Upgrade: " + protocol, header)
            for cut in (0, len(head) - 9, len(head), len(head) + 7):
                connection.sendall((head + body)[:cut])
                time.sleep(0.02)
                connection.sendall((head + body)[cut:])
                status, game = answer(connection)
                assert (status, game["visibility"]) == (201, "private")


def test_requests_behind_an_upgrade_in_the_same_packet_are_answered(web):
    header, body = FRAMINGS["length"]
    request = new_game(web.api.guest(), b"Connection: Upgrade", b"Upgrade: h2c", header) + body
    with connect(web.port, request * 2 + HEALTH + b"Connection: close\r\n\r\n") as connection:
        replies = connection.makefile("rb").read()
    assert (replies.count(b'"visibility":"private"'), replies.count(b'{"up":true}')) == (2, 1)


def test_curl_asking_for_http2_gets_a_private_game(web):
    authorization = f"Authorization: Bearer {web.api.guest().token}"
    command = [
        program("curl"),
        "-s",
        "--http2",
        "-H",
        authorization,
        "-d",
        PRIVATE,
        f"{web.url}/api/v1/games",
    ]
    assert json.loads(subprocess.check_output(command))["visibility"] == "private"


def test_the_limit_on_a_head_is_exact_and_is_for_each_request(web):
    with connect(web.port, b"") as connection:
        for _ in range(3):
            connection.sendall(head_of(MAX_HEAD_BYTES))
            assert answer(connection)[0] == 200
        connection.sendall(head_of(MAX_HEAD_BYTES + 1))
        assert refusal(connection) == (431, "headers_too_large")


@pytest.mark.parametrize(
    "unfinished",
    [
        b"GET /" + b"x" * MAX_HEAD_BYTES,
        HEALTH + b"A: " + b"x" * MAX_HEAD_BYTES,
        HEALTH + b"A: b\r\n" * MAX_HEAD_BYTES,
        b"POST /api/v1/guests HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n0\r\nA: " + b"x" * 100_000,
    ],
    ids=["address", "one header", "many headers", "trailer"],
)
def test_a_head_past_the_limit_is_refused_before_it_ends(web, unfinished):
    with connect(web.port, unfinished) as connection:
        assert refusal(connection) == (431, "headers_too_large")


def test_a_client_that_sends_megabytes_of_headers_can_read_why_not(web):
    assert problem(web.api.get("/me", headers={"Padding": "x" * 5_000_000})) == (431, "headers_too_large")


def test_a_refusal_is_never_taken_for_the_reply_to_an_earlier_request(web):
    with connect(web.port, HEALTH + b"\r\nnonsense\r\n\r\n") as connection:
        assert answer(connection) == (200, {"up": True})
        assert connection.recv(1) == b""


@pytest.mark.parametrize("sent", [b"nonsense\r\n\r\n", b"CONNECT localhost:1 HTTP/1.1\r\n\r\n"])
def test_what_is_no_request_for_us_gets_a_problem(web, sent):
    with connect(web.port, sent) as connection:
        assert refusal(connection) == (400, "bad_request")


@pytest.fixture
def impatient(web, monkeypatch):
    monkeypatch.setattr(http_protocol, "HEAD_SECONDS", 0.3)
    return web


def dribble(connection, byte):
    for _ in range(100):
        connection.sendall(byte)
        if select.select([connection], [], [], 0.08)[0]:
            return
    pytest.fail("The server is still listening.")


def test_a_connection_that_sends_nothing_is_closed(impatient):
    with connect(impatient.port, b"") as connection:
        connection.settimeout(8)
        assert connection.recv(1) == b""


@pytest.mark.parametrize("earlier_requests", [0, 1])
def test_dribbled_headers_are_timed_out(impatient, earlier_requests):
    with connect(impatient.port, b"") as connection:
        for _ in range(earlier_requests):
            connection.sendall(HEALTH + b"\r\n")
            answer(connection)
        connection.sendall(HEALTH + b"A: ")
        dribble(connection, b"x")
        assert refusal(connection) == (408, "request_timeout")


def test_the_body_of_a_refused_request_cannot_be_dribbled_for_ever(impatient):
    with connect(
        impatient.port, b"POST /api/v1/guests HTTP/1.1\r\nContent-Length: 999999\r\n\r\n"
    ) as connection:
        assert answer(connection)[0] == 413
        dribble(connection, b"x")


def test_the_time_for_a_head_binds_neither_an_idle_connection_nor_a_slow_body(impatient):
    header, body = FRAMINGS["length"]
    head = new_game(impatient.api.guest(), header)
    with connect(impatient.port, b"") as connection:
        for _ in range(2):
            connection.sendall(head)
            time.sleep(0.5)
            connection.sendall(body)
            assert answer(connection)[0] == 201
            time.sleep(0.5)
