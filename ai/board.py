"""The board's geometry. Squares are 0 to 99 in reading order; a set of them is an int, a bit for each."""

from collections.abc import Iterator
from random import Random

Square = int
Squares = int

SIZE = 10
AREA = SIZE * SIZE
LONGEST_SHIP = 5
LENGTHS = range(1, LONGEST_SHIP + 1)


def block(rows: range, columns: range) -> Squares:
    return sum(1 << row * SIZE + column for row in rows for column in columns)


BOARD = block(range(SIZE), range(SIZE))
RIM = BOARD ^ block(range(1, SIZE - 1), range(1, SIZE - 1))
_NOT_LEFTMOST = block(range(SIZE), range(1, SIZE))
_NOT_RIGHTMOST = block(range(SIZE), range(SIZE - 1))


def each(squares: Squares) -> Iterator[Square]:
    """In reading order."""
    while squares:
        rest = squares & squares - 1
        yield (squares ^ rest).bit_length() - 1
        squares = rest


def any_of(squares: Squares, rng: Random) -> Square:
    for _ in range(rng.randrange(squares.bit_count())):
        squares &= squares - 1
    return next(each(squares))


def _sideways(squares: Squares) -> Squares:
    return (squares & _NOT_RIGHTMOST) << 1 | (squares & _NOT_LEFTMOST) >> 1


def _up_and_down(squares: Squares) -> Squares:
    return squares << SIZE & BOARD | squares >> SIZE


def beside(squares: Squares) -> Squares:
    """The squares that share a side with one of these."""
    return _sideways(squares) | _up_and_down(squares)


def with_ring(squares: Squares) -> Squares:
    """These squares and all that touch them, even at a corner."""
    wide = squares | _sideways(squares)
    return wide | _up_and_down(wide)


def room_for(length: int, free: Squares) -> Squares:
    """The squares that a ship could cover if it lay wholly on `free`."""
    across = down = free
    for _ in range(length - 1):
        across &= (across & _NOT_LEFTMOST) >> 1
        down &= down >> SIZE
    for _ in range(length - 1):
        across |= across << 1
        down |= down << SIZE
    return across | down


def _positions(length: int) -> tuple[Squares, ...]:
    lines = [range(line, line + 1) for line in range(SIZE)]
    runs = [range(start, start + length) for start in range(SIZE - length + 1)]
    both_ways = {lying for line in lines for run in runs for lying in (block(line, run), block(run, line))}
    return tuple(sorted(both_ways))


# A position is the set of squares under a ship. These are listed by the ship's length.
POSITIONS = {length: _positions(length) for length in LENGTHS}
POSITIONS_THROUGH = {
    length: [[position for position in positions if position >> square & 1] for square in range(AREA)]
    for length, positions in POSITIONS.items()
}
