"""The board's eight turns and mirrorings."""

from ai.chart import Chart
from ai.counted_board import AREA, SIZE
from core.board import Square, Squares, each

# Where each square goes.
Symmetry = tuple[Square, ...]

_WAYS = (range(SIZE), range(SIZE - 1, -1, -1))
SYMMETRIES: tuple[Symmetry, ...] = tuple(
    tuple(row * row_step + column * column_step for row in rows for column in columns)
    for row_step, column_step in ((SIZE, 1), (1, SIZE))
    for rows in _WAYS
    for columns in _WAYS
)
# A square's eight images side by side, so that one pass over a set of squares turns it every way.
_IMAGES = [
    sum(1 << index * AREA + symmetry[square] for index, symmetry in enumerate(SYMMETRIES))
    for square in range(AREA)
]


def images(squares: Squares) -> list[Squares]:
    """The squares under each of `SYMMETRIES`."""
    packed = sum(_IMAGES[square] for square in each(squares))
    return [packed >> index * AREA & (1 << AREA) - 1 for index in range(len(SYMMETRIES))]


def standard_form(chart: Chart) -> tuple[Chart, Symmetry]:
    """The one chart that stands for this one and its images, and the symmetry that leads to it."""
    turned = zip(SYMMETRIES, *map(images, (chart.misses, chart.hits, *chart.sunk)), strict=True)
    misses, hits, sunk, symmetry = min(
        (misses, hits, sorted(sunk), symmetry) for symmetry, misses, hits, *sunk in turned
    )
    return Chart(
        misses, hits, tuple(sunk), tuple(sorted(chart.afloat)), chart.may_touch, chart.board
    ), symmetry
