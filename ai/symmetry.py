"""A board's turns and mirrorings: eight if it is square, and four if not."""

from dataclasses import replace
from functools import lru_cache

from ai.chart import Chart
from core.board import Board, Square, Squares, each

# Where each square goes.
Symmetry = tuple[Square, ...]


@lru_cache(32)
def symmetries(board: Board) -> tuple[Symmetry, ...]:
    steps = [(board.columns, 1), (1, board.columns)]
    return tuple(
        tuple(row * row_step + column * column_step for row in rows for column in columns)
        for row_step, column_step in (steps if board.rows == board.columns else steps[:1])
        for rows in (range(board.rows), range(board.rows)[::-1])
        for columns in (range(board.columns), range(board.columns)[::-1])
    )


@lru_cache(32)
def _side_by_side(board: Board) -> list[int]:
    """Each square's images in one integer, so that one pass over a set of squares turns it every way."""
    return [
        sum(1 << index * board.area + image for index, image in enumerate(turned))
        for turned in zip(*symmetries(board), strict=True)
    ]


def images(board: Board, squares: Squares) -> list[Squares]:
    """The squares under each of the board's `symmetries`."""
    packed, area = sum(map(_side_by_side(board).__getitem__, each(squares))), board.area
    return [packed >> index * area & board.everywhere for index in range(len(symmetries(board)))]


def standard_form(chart: Chart) -> tuple[Chart, Symmetry]:
    """The one chart that stands for this one and its images, and the symmetry that leads to it."""
    marks = (images(chart.board, squares) for squares in (chart.misses, chart.hits, *chart.sunk))
    misses, hits, sunk, symmetry = min(
        (misses, hits, sorted(sunk), symmetry)
        for symmetry, misses, hits, *sunk in zip(symmetries(chart.board), *marks, strict=True)
    )
    afloat = tuple(sorted(chart.afloat))
    return replace(chart, misses=misses, hits=hits, sunk=tuple(sunk), afloat=afloat), symmetry
