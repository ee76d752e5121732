"""An ended game's shots, each with the chart that it was chosen from."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ai.chart import Chart
from core.board import Square
from games.engine.events import Shot
from games.engine.state import Seat, State
from games.play import log
from games.play.charts import chart_of


class ChartedShot(NamedTuple):
    shot: Shot
    chart: Chart
    square: Square


def charted_calls(state: State, shots: list[Shot]) -> Iterator[list[ChartedShot]]:
    """Each salvo, or single shot. A salvo's shots have one chart."""
    rules, struck = state.setup.rules, [0, 0]
    for called in log.as_called(rules, shots):
        enemy = 1 - called[0]["seat"]
        chart = chart_of(rules, replace(state.side(enemy), struck=struck[enemy]))
        charted = [ChartedShot(shot, chart, state.board.square(shot["square"])) for shot in called]
        yield charted
        struck[enemy] |= sum(1 << each.square for each in charted)


def shots_of(seat: Seat, state: State, shots: list[Shot]) -> list[ChartedShot]:
    """With those that the timer fired for them."""
    return [each for called in charted_calls(state, shots) for each in called if each.shot["seat"] == seat]
