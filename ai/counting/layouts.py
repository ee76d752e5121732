"""The ways in which the ships afloat can still lie together."""

from dataclasses import replace
from math import inf
from typing import NamedTuple

import numpy as np

from ai.chart import Chart
from ai.counting import branching, sampling, scanning
from ai.counting.positions import Floats, positions_of
from ai.habits import ANYWHERE, Style


class TooSlow(Exception):
    """These layouts cannot be counted exactly with the effort allowed."""


class Layouts(NamedTuple):
    """Ships of one length count as alike. `by_position` is how many layouts have a ship in each."""

    total: float
    by_position: Floats


def count(chart: Chart, style: Style = ANYWHERE, effort: float = inf) -> Layouts:
    """Count the layouts in this style that fit the chart. Its sunk ships must be in the style too.

    An `effort` of 1 is about what the empty boards of `classic` and `ten_ship` take. It is measured
    in steps and not in seconds, so that every machine gives the same answer.
    """
    table = positions_of(chart)
    if not style.admits(chart.board, chart.sunk):
        return Layouts(0, np.zeros(len(table)))
    apart = style.apart or not chart.may_touch
    allowed = table.allowed(replace(chart, may_touch=False) if style.apart else chart) & table.suiting(style)
    if not chart.may_touch and scanning.can_scan(chart):
        counted = scanning.count(table, allowed, chart, effort)
    else:
        counted = branching.count(table, allowed, chart, apart, effort)
    if counted is None:
        raise TooSlow
    return Layouts(*counted)


def estimate(chart: Chart, effort: float = 1) -> Floats:
    """The chance of a ship in each position, from a sample of the layouts that fit."""
    table = positions_of(chart)
    return sampling.chances(table, table.allowed(chart), chart, effort)
