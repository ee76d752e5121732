"""The client takes the board from the rules."""

import json
import random
from dataclasses import asdict, replace
from typing import Any

import pytest
from seabattle_client import (
    BUILT_IN,
    Board,
    OfflineGame,
    Placement,
    Ruleset,
    ShipClass,
    make_chart,
    verify_record,
)
from seabattle_client._board import positions
from seabattle_client._offline.fleets import read_fleet
from seabattle_client._play import display
from seabattle_client._rulesets import CLASSIC, RULESETS, TEN_SHIP
from seabattle_client.errors import BadRecord

from core import board as servers
from tests.client.gateway import answer
from tests.client.workbench import Workbench
from tests.support.fleets import FLEETS, OCCUPIED
from tests.support.players import Player, ok
from tests.support.tools import program

TALL, WIDE = Board(columns=7, rows=12), Board(columns=12, rows=7)
STRAIT = replace(CLASSIC, name="strait", board=TALL)


@pytest.mark.parametrize("board", [TALL, WIDE], ids=["7x12", "12x7"])
def test_squares_and_positions_are_the_servers(board: Board) -> None:
    theirs = servers.Board(board.columns, board.rows)
    assert tuple(board.squares) == theirs.names
    for length in (1, 3, 8):
        ours = sorted((way.body, way.reach) for way in positions(board, length))
        assert ours == [(body, theirs.with_ring(body)) for body in servers.positions(theirs, length)]


@pytest.mark.parametrize("bot", BUILT_IN)
@pytest.mark.parametrize("ruleset", RULESETS)
@pytest.mark.parametrize("board", [TALL, WIDE], ids=["7x12", "12x7"])
def test_each_built_in_bot_sinks_a_drawn_fleet(board: Board, ruleset: str, bot: str) -> None:
    random.seed(1)
    game = OfflineGame(replace(RULESETS[ruleset], board=board), seed=1)
    assert read_fleet(game.fleet, game.rules) == game.fleet
    assert (game.chart.board, len(game.chart.unfired)) == (board, 84)
    game.play(BUILT_IN[bot])
    assert [len(row) for row in game.chart.waters] == [board.columns] * board.rows
    assert "".join(game.chart.waters).count("#") == sum(ship.length for ship in game.fleet)


def test_a_chart_ends_where_its_board_does() -> None:
    chart = make_chart(STRAIT, misses="12a", sunk=[Placement("destroyer", "G11", "down")])
    assert str(chart).splitlines()[::12] == ["   A B C D E F G", "12 o . . . . . #"]
    assert (chart.beside("G12"), chart.beside("A10")) == (["G11", "F12"], ["A9", "B10", "A11"])
    with pytest.raises(ValueError, match="from A1 to G12"):
        make_chart(STRAIT, misses="H1")
    with pytest.raises(ValueError, match="runs off the board"):
        make_chart(STRAIT, sunk=[Placement("destroyer", "G1", "across")])


def test_a_ruleset_that_names_no_board_has_the_published_one() -> None:
    rules = Ruleset(name="duel", ships=(ShipClass(name="boat", length=2, count=1),), touching=True)
    assert OfflineGame(rules).chart.board == CLASSIC.board


def test_a_board_too_small_for_its_fleet_is_refused() -> None:
    with pytest.raises(ValueError, match="too long for a board of 4 by 4"):
        OfflineGame(replace(CLASSIC, board=Board(columns=4, rows=4)))


def test_rulesets_come_with_the_services_boards(connect: Any, gateway: Any, web: Any) -> None:
    rulesets = connect().rulesets()
    assert rulesets == RULESETS
    assert [rules.ranked for rules in rulesets.values()] == [rules.ranked for rules in RULESETS.values()]
    listed = ok(web.api.guest().get("/rulesets"))
    listed["results"][0]["board"] = asdict(TALL)
    gateway.on("GET /api/v1/rulesets", answer(200, listed))
    assert connect().rulesets()["classic"].board == TALL


def test_the_terminal_draws_every_square_and_lists_every_ship() -> None:
    game = make_chart(STRAIT, misses="G12").game
    lines = display.boards(game, ()).plain.splitlines()
    assert (len(lines), lines[1].split()) == (14, [*"ABCDEFG"] * 2)
    assert lines[-1][lines[1].rindex("G")] == "o"

    me = make_chart(replace(TEN_SHIP, board=WIDE)).game.me
    lines = display.layout(me).plain.splitlines()
    assert lines[1].split() == [*"ABCDEFGHIJKL"]
    assert [line[44:].split()[-2] for line in lines[2:]] == [ship.start for ship in me.fleet]


@pytest.mark.parametrize(
    ("columns", "width", "headings"), [(10, 80, 1), (16, 80, 1), (20, 80, 2), (20, 140, 1), (20, 45, 2)]
)
def test_the_boards_fit_the_terminal(columns: int, width: int, headings: int) -> None:
    rules = {"board": {"columns": columns, "rows": 20}, "ships": [{"name": "x" * 30, "length": 2}]}
    game = make_chart(rules=rules).game
    boards, layout = display.boards(game, (), width).plain, display.layout(game.me, width).plain
    assert max(map(len, f"{boards}\n{layout}".splitlines())) <= width
    assert (boards.count("\n20 "), "x" * 30 in layout) == (headings, True)


@pytest.mark.parametrize(("language", "bot"), [("python", "bot.py"), ("javascript", "exec:node bot.js")])
def test_the_workbench_tests_and_shows_each_starter(workbench: Workbench, language: str, bot: str) -> None:
    if language == "javascript":
        program("node")
    workbench.run("new", "--language", language)
    fleet = [*FLEETS["classic"][:-1], {"name": "destroyer", "start": "F12", "direction": "across"}]
    options = [
        "--rules",
        json.dumps({"board": asdict(TALL)}),
        "--fleets",
        workbench.write("fleets.json", json.dumps(fleet)),
    ]
    (figures,) = workbench.figures(bot, *options, games=1)
    *_, last_row, verdict = workbench.run("show", bot, *options).splitlines()
    assert (last_row.split()[0], last_row.split()[6:]) == ("12", ["#", "#"])
    assert verdict == f"{bot} sank the fleet in {figures['mean']:g} shots."


def test_the_verifier_checks_a_record_on_its_own_board(ada: Player, bob: Player) -> None:
    options = {"after_hit": "fire_again", "first_shot": "host"}
    game = ada.create(opponent="player", rules={"board": asdict(TALL)}, options=options)
    ok(bob.act(game, "join"))
    for player in (ada, bob):
        ok(player.place(game, FLEETS["classic"], ready=True))
    ok(ada.fire(game, "G12"))
    ok(bob.fire(game, "A11"))
    for square in OCCUPIED["classic"]:
        ok(ada.fire(game, square))
    record = ok(ada.get(f"/games/{game}/record"))
    verify_record(record, rules=STRAIT)
    with pytest.raises(BadRecord, match="board is not as in the rules that you kept"):
        verify_record(record, rules=CLASSIC)
    next(event["shot"] for event in record["events"] if "shot" in event)["square"] = "H1"
    with pytest.raises(BadRecord, match="no square of the board"):
        verify_record(record)
