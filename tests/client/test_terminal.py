"""`seabattle-play`, through a terminal."""

import json
import re
import socket

import pytest
from seabattle_client import Ship
from seabattle_client._play.moving import moved

from tests.client.gateway import answer
from tests.support.clock import sweep_after
from tests.support.fleets import FLEETS, OCCUPIED
from tests.support.players import PASSWORD, ok, unfired
from tests.support.service import eventually


def plain(shown):
    return re.sub(r"\x1b\[[0-9;?]*[a-zA-Z]", "", shown)


def test_a_guest_places_fires_quits_comes_back_and_resigns(web, computer, play):
    terminal = play(web.url, "--ruleset", "Ten Ship", "--computer", "easy")
    terminal.answer(r"Ready\?", "carrier J10 across")
    assert "runs off the board" in terminal.answer(r"Ready\?", "shuffle")
    assert "patrol boat" in terminal.answer(r"Ready\?", "")
    terminal.answer("Fire at >", " b-7 ")
    shown = terminal.answer("Fire at >", "B7")
    assert "You fire at B7" in shown
    assert "\x1b[1;32m S " in shown
    assert max(map(len, plain(shown).splitlines())) <= 80
    assert "already fired at B7" in terminal.answer("Fire at >", "[bold]")
    assert "Name a square" in terminal.answer("Fire at >", "quit")
    assert terminal.ends()[0] == 0

    terminal = play(web.url)
    assert "Resuming" in terminal.answer("Fire at >", "resign")
    terminal.answer("Give this game up", "y")
    shown = terminal.answer("Play again", "y")
    assert ("You lose. You resigned." in shown, "no ship moved" in shown) == (True, False)
    terminal.expect(r"Ready\?")
    terminal.sendeof()
    status, shown = terminal.ends()
    assert (status, "To come back" in shown) == (0, True)


def test_a_player_signs_up_joins_by_a_link_times_out_once_and_wins(web, play):
    bob = web.api.account("bob")
    game = bob.create(opponent="player", options={"after_hit": "fire_again", "first_shot": "host"})
    terminal = play(f"{web.url}/#/games/{game}", "--user", "ada")
    terminal.answer("Sign up", "y")
    terminal.answer("New password", PASSWORD)
    assert PASSWORD not in terminal.answer("Once more", PASSWORD)
    terminal.expect(r"Ready\? \(\d+ s\)")
    ok(bob.place(game, FLEETS["classic"], ready=True))
    sweep_after(91)
    terminal.answer("Your time ran out", "")
    terminal.expect("new random layout")
    terminal.expect("bob is aiming")
    while (seen := bob.look(game))["turn"]["seat"] == 0:
        ok(bob.fire(game, unfired(seen)[0]))
    for square in OCCUPIED["classic"]:
        terminal.answer("Fire at", square)
    shown = terminal.answer("Play again", "n")
    for words in ("their destroyer sinks!", "You win.", "no ship moved, and every answer was true"):
        assert words in shown
    assert terminal.ends()[0] == 0


def test_a_salvo_is_typed_over_several_lines_on_a_wide_board(web, computer, play):
    ships = [{"name": "[red]", "length": 2}]
    status, shown = play(web.url, "--rules", json.dumps({"ships": ships})).ends()
    assert (status, "rules.ships[0].name: Name a ship with" in shown) == (1, True)

    ships = [{"name": "Zo\xeb's 2", "length": 6}]
    rules = {"board": {"columns": 20, "rows": 12}, "ships": ships, "shots": 3}
    terminal = play(web.url, "--ruleset", "salvo", "--rules", json.dumps(rules), "--computer", "easy")
    shown = plain(terminal.answer(r"Ready\?", "Zo\xeb's 2 T7 d"))
    assert "20 across and 12 down. Ships may touch.\r\nThe fleet is zo\xeb's 2 (6)." in shown
    assert re.search("zo\xeb's 2 +T7 +down", plain(terminal.answer(r"Ready\?", "")))
    shown = plain(terminal.answer("Call 3 squares", "a1"))
    assert max(map(len, shown.splitlines())) <= 80
    terminal.answer("Call 2 more", "clear")
    terminal.answer("Call 3 squares", "t12, b 2")
    terminal.answer("Call 1 more", "B2")
    assert "B2 is already in this salvo" in terminal.answer("Call 1 more", "c3 d4")
    assert "only 1 can be called" in terminal.answer("Call 1 more", "c3")
    assert re.findall(r"You fire at (\w+)", terminal.answer("Call 3 squares", "resign")) == [
        "T12",
        "B2",
        "C3",
    ]
    terminal.answer("Give this game up", "y")
    assert "no ship moved" in terminal.answer("Play again", "n")


def test_ctrl_c_closes_an_empty_table_and_leaves_the_queue(web, play):
    ada = web.api.account("ada")
    terminal = play(web.url, "--user", "ada", "--host")
    terminal.answer("Password", PASSWORD)
    terminal.expect(r"/#/games/(\S+)\r")
    game = terminal.match[1]
    terminal.sendintr()
    assert (terminal.ends()[0], ada.look(game)["result"]["reason"]) == (130, "cancelled")

    terminal = play(web.url, "--user", "ada", "--ranked")
    eventually(lambda: ok(ada.get("/queue"))["status"] == "waiting", "a ticket")
    terminal.sendintr()
    assert (terminal.ends()[0], ok(ada.get("/queue"))["status"]) == (130, "idle")


def test_a_servers_words_cannot_command_the_terminal(web, gateway, play):
    gateway.upstream = web.url
    guest = web.api.guest()
    game = ok(guest.act(guest.create(options={"first_shot": "host"}), "ready"))
    game["players"][1]["username"] = "[red]\x1b[2Jeve"
    gateway.on("/join", answer(200, game))
    gateway.on("/shots", answer(403, {"code": "suspended", "detail": "\x1b]0;title\x07"}))
    terminal = play(gateway.url, "--join", game["id"])
    assert r"[red]\x1b[2Jeve: 5 afloat" in terminal.answer("Fire at", "A1")
    status, shown = terminal.ends()
    assert (status, r"\x1b]0;title\x07" in shown) == (1, True)


def test_a_server_that_is_not_there_is_reported(play):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        status, shown = play(f"127.0.0.1:{closed.getsockname()[1]}").ends()
    assert (status, "No answer from http://127.0.0.1" in shown) == (1, True)


FLEET = [
    Ship("carrier", "A1", length=2, squares=("A1", "B1")),
    Ship("patrol_boat", "J10", length=1, squares=("J10",)),
    Ship("cruiser", "C3", "down", length=2, squares=("C3", "C4")),
    Ship("ship_1", "E7", length=2, squares=("E7", "F7")),
    Ship("ship_10", "E9", length=2, squares=("E9", "F9")),
]


@pytest.mark.parametrize(
    ("order", "index", "start", "direction"),
    [
        ("carrier b2 down", 0, "b2", "down"),
        ("move car to b 2 v", 0, "b 2", "down"),
        ("carrier d", 0, "A1", "down"),
        ("carrier 2 d", 0, "2 d", "across"),
        ("patrol boat e5", 1, "e5", "across"),
        ("10j e5", 1, "e5", "across"),
        ("ship 1 d", 3, "E7", "down"),
        ("ship_10 a 9", 4, "a 9", "across"),
        ("c4 h1", 2, "h1", "down"),
        ("c-04 horizontal", 2, "C3", "across"),
    ],
)
def test_an_order_moves_one_ship(order, index, start, direction):
    fleet = moved(FLEET, order)
    ship = fleet.pop(index)
    assert (ship.name, ship.start, ship.direction) == (FLEET[index].name, start, direction)
    assert fleet == FLEET[:index] + FLEET[index + 1 :]


@pytest.mark.parametrize(
    ("order", "words"),
    [("carrier", "Move a ship"), ("c b2", "A1, C3"), ("e5 b2", "no ship"), ("?!", "Move a ship")],
)
def test_an_order_that_is_unclear_says_what_to_type(order, words):
    with pytest.raises(ValueError, match=words):
        moved(FLEET, order)
