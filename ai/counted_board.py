"""The one board on which Hard and Expert can count layouts: their compiled code has its tables built in.

Easy and Normal play on whichever board a chart has.
"""

from core.board import Board, positions

SIZE = 10
COUNTED_BOARD = Board(SIZE, SIZE)
AREA = COUNTED_BOARD.area
LENGTHS = range(1, 6)

# A position is the set of squares under a ship. These are listed by the ship's length.
POSITIONS = {length: positions(COUNTED_BOARD, length) for length in LENGTHS}
