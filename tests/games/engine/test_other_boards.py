"""The rules, their stored form and the computer take the board from the game."""

import json
from dataclasses import replace
from random import Random

import pytest

from ai.players import LEVELS, choose_square
from core.board import Board, OffBoard, each, positions
from games.engine.firing import fire
from games.engine.fleets import IllegalFleet, Placement, build_fleet
from games.engine.placing import declare_ready
from games.engine.rules import CLASSIC, TEN_SHIP, ShipClass
from games.engine.ships import Direction
from games.engine.storage import dump_setup, dump_state, load_setup, load_state
from games.play.charts import chart_of
from tests.support.board import ways_to_lie
from tests.support.engine import NOON, placing

TALL, WIDE = Board(7, 12), Board(12, 7)


def on(board, ruleset=CLASSIC, **changes):
    return replace(ruleset, rules=replace(ruleset.rules, board=board, **changes))


def stored_and_read(state):
    setup = load_setup(json.dumps(dump_setup(state.setup)))
    return load_state(state.game_id, setup, json.dumps(dump_state(state)))


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("ruleset", [CLASSIC, TEN_SHIP], ids=["classic", "ten_ship"])
@pytest.mark.parametrize("board", [TALL, WIDE], ids=["7x12", "12x7"])
def test_the_computer_plays_a_whole_game_that_is_stored_after_every_shot(board, ruleset, level, caplog):
    rng, state, shots = Random(1), placing(on(board, ruleset)), []
    for seat in (0, 1):
        state = declare_ready(state, seat, NOON, rng).state
    while not state.over:
        assert stored_and_read(state) == state
        square = choose_square(chart_of(state.setup.rules, state.side(1 - state.turn)), level, rng)
        state, events = fire(stored_and_read(state), state.turn, square, NOON)
        shots.append(events[0]["shot"])
    assert not caplog.records  # A level that fails is logged, and Normal takes its shot.
    hits = {shot["square"] for shot in shots if shot["seat"] == state.winner and shot["result"] != "miss"}
    fleet = state.side(1 - state.winner).fleet
    assert hits == {name for ship in fleet for name in ship.plain["squares"]}
    for ship in fleet:
        letters, rows = ({part(name) for name in ship.plain["squares"]} for part in (_letter, _row))
        assert sorted([len(letters), len(rows)]) == [1, ship.length]
        assert (max(letters) <= board.letters[-1], max(rows) <= board.rows) == (True, True)


def _letter(name):
    return name[0]


def _row(name):
    return int(name[1:])


@pytest.mark.parametrize("board", [TALL, WIDE])
def test_rings_and_positions_agree_with_rows_and_columns(board):
    for square in range(board.area):
        row, column = board.row_and_column(square)
        near = [
            other
            for other in range(board.area)
            if abs(other // board.columns - row) <= 1 and abs(other % board.columns - column) <= 1
        ]
        assert list(each(board.with_ring(1 << square))) == near
    for length, count in ((1, 84), (3, 5 * 12 + 10 * 7), (8, 5 * 7)):
        assert len(positions(board, length)) == count
        assert {ship.squares for ship in ways_to_lie(board, "any", length)} == set(positions(board, length))


def test_a_fleet_is_checked_against_its_own_board():
    rules = on(TALL, ships=(ShipClass("boat", 3),)).rules
    [ship] = build_fleet(rules, [Placement("boat", "G10", Direction.DOWN)])
    assert ship.plain["squares"] == ["G10", "G11", "G12"]
    with pytest.raises(IllegalFleet, match="runs off the board"):
        build_fleet(rules, [Placement("boat", "F12", Direction.ACROSS)])
    with pytest.raises(OffBoard, match="from A to G and a row from 1 to 12"):
        build_fleet(rules, [Placement("boat", "H1", Direction.DOWN)])
