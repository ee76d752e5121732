"""The board of both rulesets."""

from functools import cache

from core.board import square_name
from games.engine.rules import CLASSIC
from games.engine.ships import Direction, ship_at

BOARD = CLASSIC.rules.board
NAMES = BOARD.names


def parse_square(typed):
    return BOARD.square(square_name(typed))


@cache
def ways_to_lie(board, name, length):
    """Every way in which the ship can lie on an empty board, each once."""
    ships = (ship_at(board, name, length, start, way) for start in range(board.area) for way in Direction)
    return tuple(dict.fromkeys(ship for ship in ships if ship))
