"""The board of both rulesets."""

from core.board import square_name
from games.engine.rules import CLASSIC

BOARD = CLASSIC.rules.board
NAMES = BOARD.names


def parse_square(typed):
    return BOARD.square(square_name(typed))
