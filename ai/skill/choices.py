"""What each shot's choice was worth, before anyone knew whether it would hit."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ai.chart import Chart
from ai.counting.layouts import TooSlow
from ai.counting.positions import Floats, positions_of
from ai.habits import styles_on
from ai.hard import PRIORS
from ai.skill.estimates import Choice
from ai.skill.outlook import features, outcomes, outlook
from core.board import Square

# Before the first shot, habits have a weight of about 0.1.
HABIT_SUSPECTED = 0.25


class Prospect(NamedTuple):
    """A shot's chance of missing, its chart's features, and by how much it should lower them."""

    miss: float
    before: Floats
    fall: Floats


def prospects(shots: Sequence[tuple[Chart, Square]]) -> list[Prospect | None]:
    """None for a chart with too many open hits to work out."""
    summaries: list[Floats] = []
    spans: list[tuple[float, int, list[float]] | None] = []
    for chart, square in shots:
        try:
            seen, possible = outlook(chart), outcomes(chart, square)
            after = [outlook(each).summary for _, each in possible]
        except TooSlow:
            spans.append(None)
            continue
        spans.append((1 - float(seen.by_square[square]), len(summaries), [chance for chance, _ in possible]))
        summaries += [seen.summary, *after]
    rows = features(np.array(summaries)) if summaries else np.zeros(0)

    def prospect(miss: float, first: int, chances: list[float]) -> Prospect:
        expected = (rows[first + 1 : first + 1 + len(chances)].T * chances).sum(1)
        return Prospect(miss, rows[first], rows[first] - expected)

    return [span and prospect(*span) for span in spans]


def judge(shots: Sequence[tuple[Chart, Square]], weights: Sequence[float]) -> list[Choice | None]:
    """One player's shots in one game, in order."""
    choices: list[Choice | None] = []
    habit = False
    for (chart, _), prospect in zip(shots, prospects(shots), strict=True):
        habit = habit if chart.hits else chance_of_a_habit(chart) > HABIT_SUSPECTED
        choices.append(
            prospect
            and Choice(
                miss=prospect.miss,
                progress=float((prospect.fall * weights).sum()),
                misses_left=float((prospect.before * weights).sum()),
                searching=not chart.hits,
                excused=habit,
            )
        )
    return choices


def chance_of_a_habit(chart: Chart) -> float:
    """That the fleet was placed by one of Hard's habits, for a chart with no open hit.

    It takes each ship on its own, which is a thousand times quicker than Hard's count, and near enough.
    """
    table = positions_of(chart)
    priors, shares = _habits(chart.opening)
    allowed = table.allowed(chart)
    ships = [allowed & (table.length == length) for length in chart.afloat]
    fitting = [shares[:, ship].sum(1) for ship in ships] + [
        shares[:, table.numbers[ship]] for ship in chart.sunk
    ]
    beliefs = priors * np.prod(fitting, axis=0)
    return float(1 - beliefs[0] / beliefs.sum())


@lru_cache(4)
def _habits(empty: Chart) -> tuple[Floats, Floats]:
    """Each style's prior, uniform first, and the share of its ships of a length in each position."""
    table, styles, habits = positions_of(empty), styles_on(empty.board), PRIORS[empty.may_touch]
    listed = [
        (prior / len(styles[habit]), table.suiting(style))
        for habit, prior in (("uniform", 1 - sum(prior for _, prior in habits)), *habits)
        for style in styles[habit]
    ]
    shares = [liked / np.bincount(table.length, liked)[table.length] for _, liked in listed]
    return np.array([prior for prior, _ in listed]), np.array(shares)
