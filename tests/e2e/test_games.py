"""The API on the real `serve`: whole games, and what only a real server is sent."""

import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

import pytest

from tests.support.players import ok, problem
from tests.support.sockets import raw_exchange

README = Path(__file__).parents[2] / "README.md"
pytestmark = pytest.mark.xdist_group("shared_serve")

TABLES = list(product(["classic", "ten_ship"], ["alternate", "fire_again"]))


@pytest.fixture
def api(shared_serve):
    return shared_serve[1]


def test_the_game_in_the_readme_runs_as_printed(shared_serve):
    script = re.search(r"## A game in curl.*?```sh\n(.*?)```", README.read_text(), re.DOTALL)[1]
    script = script.replace("http://127.0.0.1:8000", shared_serve[0].url)
    first, *shots, last = subprocess.check_output(
        ["bash", "-ec", script], text=True, timeout=200
    ).splitlines()
    assert first == "firing"
    assert len(shots) >= 16
    assert all(re.fullmatch(r"[A-J]\d+ (miss|hit|sunk)", line) for line in shots)
    assert re.match(r'"result":\{.*"reason":"sunk"', last)


@pytest.mark.parametrize(("ruleset", "after_hit"), TABLES)
def test_games_against_the_computer_and_between_two_accounts_are_played_to_the_end(api, ruleset, after_hit):
    host, guest = api.account(), api.account()
    duel = host.create(ruleset=ruleset, invite=guest.username, options={"after_hit": after_hit})
    ok(guest.act(duel, "join"))
    seats = [(host, duel), (guest, duel)]
    for level in ("easy", "normal", "hard", "expert"):
        seats.append(
            (host, host.create(ruleset=ruleset, options={"after_hit": after_hit, "computer": level}))
        )
    with ThreadPoolExecutor(len(seats)) as threads:
        for game in threads.map(lambda seat: seat[0].play_out(seat[1]), seats):
            assert (game["status"], game["result"]["reason"]) == ("finished", "sunk")
            assert game["players"][1 - game["result"]["winner"]]["afloat"] == 0


def test_a_chunked_body_is_read_and_one_that_grows_too_large_is_refused(api):
    guest = api.guest()
    assert ok(guest.post("/games", content=iter([b'{"ruleset":', b'"ten_ship"}'])))["ruleset"] == "ten_ship"
    ok(guest.post("/games", content=b" " * 65536), 201)
    for content in (iter([b" " * 40_000] * 2), b" " * 5_000_000):
        response = guest.post("/games", content=content)
        assert (problem(response), response.headers["Access-Control-Allow-Origin"]) == (
            (413, "too_large"),
            "*",
        )


@pytest.mark.parametrize(
    ("target", "header"),
    [
        (b"/api/v1/games?status=\xff", b""),
        (b"/api/v1/games/%ff%00", b""),
        (b"/api/v1/games?" + b"a=1&" * 2000, b""),
        (b"/oauth/token?a=1", b"Content-Type: a/b; charset=hex\r\n"),
        (b"/api/v1/me", b"Authorization: Bearer \xff\xfe\r\n"),
        (b"/api/v1/games?status=x", b"Content-Type: text/plain; charset=rot13\r\n"),
        (b"/api/v1/games?status=x", b"Content-Type: ;;x*=nope''%ff\r\n"),
    ],
)
def test_bytes_that_no_client_library_would_send_are_the_callers_fault(shared_serve, target, header):
    reply = raw_exchange(shared_serve[0].port, b"GET " + target + b" HTTP/1.1\r\nHost: x\r\n" + header)
    assert reply.startswith(b"HTTP/1.1 4"), reply


def test_the_reference_and_its_files_are_served(api):
    for source in re.findall(r'(?:src|href)="([^"]+)"', api.http.get("/api/docs").text):
        assert api.http.get(source).status_code == 200, source
