"""What each shot's choice was worth, before anyone knew whether it would hit."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ai.chart import Chart
from ai.counting.layouts import TooSlow
from ai.counting.positions import Floats, flags_of, positions_of
from ai.expert.estimate import estimate
from ai.habits import styles_on
from ai.hard import PRIORS
from ai.skill.estimates import Choice
from ai.skill.outlook import features, outcomes, outlook
from core.board import Square

# Before the first shot, habits have a weight of about 0.1.
HABIT_SUSPECTED = 0.25
NEARLY_BEST = 0.85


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
    leaning = None
    for (chart, square), prospect in zip(shots, prospects(shots), strict=True):
        leaning = leaning if chart.hits else _leaning(chart)
        if prospect is None:
            choices.append(None)
            continue
        progress, left = (float((each * weights).sum()) for each in (prospect.fall, prospect.before))
        excused = leaning is not None and progress < prospect.miss and _suits(chart, square, leaning)
        choices.append(
            Choice(prospect.miss, prospect.miss if excused else progress, left, not chart.hits, excused)
        )
    return choices


def _leaning(chart: Chart) -> Floats | None:
    """How likely each position is, if the chart points to one of Hard's habits. It has no open hit.

    This takes each ship on its own, which is far quicker than Hard's count, and near enough.
    """
    table = positions_of(chart)
    priors, shares = _habits(chart.opening)
    allowed = table.allowed(chart)
    afloat = {length: shares[:, allowed & (table.length == length)].sum(1) for length in set(chart.afloat)}
    sunk = [shares[:, table.numbers[ship]] for ship in chart.sunk]
    beliefs = priors * np.prod([*(afloat[length] for length in chart.afloat), *sunk], axis=0)
    if beliefs[0] > (1 - HABIT_SUSPECTED) * beliefs.sum():
        return None
    leaning = np.zeros(len(table))
    for length, fitting in afloat.items():
        of_length = table.length == length
        leaning[of_length] = (shares[:, of_length].T * beliefs / (fitting + 1e-12)).sum(1) / beliefs.sum()
    return leaning


def _suits(chart: Chart, square: Square, leaning: Floats) -> bool:
    """Whether the square is about the likeliest, for a fleet that leans so."""
    table = positions_of(chart)
    _, unhit, wounded = estimate(chart, leaning * table.allowed(chart), not chart.may_touch)
    odds = table.by_square(unhit + wounded) * ~flags_of(chart.board, chart.fired)
    return bool(odds[square] >= NEARLY_BEST * odds.max())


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
