"""What a chart promises: where its ships may lie, and figures that foretell how many misses are to come."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ai.chart import Chart
from ai.counting.positions import Floats, Integers, Positions, flags_of, positions_of
from ai.expert.estimate import estimate
from core.board import Square, each

_TINY = 1e-12
_IMPOSSIBLE = 1e-6
# The lengths of a search, in shots, at which `_longest_search` takes a reading.
_READINGS = np.arange(0.5, 100, 2)


class Outlook(NamedTuple):
    """`by_position` and `by_square` are chances of a ship. `summary` is what `features` works from."""

    by_position: Floats
    by_square: Floats
    summary: Floats


@lru_cache(32)
def outlook(chart: Chart) -> Outlook:
    """With every layout that fits being equally likely. It may raise `TooSlow`."""
    table = positions_of(chart)
    if not chart.afloat:
        return Outlook(np.zeros(len(table)), np.zeros(chart.board.area), np.zeros(4 * (table.kinds - 1) + 6))
    _, unhit, wounded = estimate(chart, table.allowed(chart).astype(float), not chart.may_touch)

    def by_length(values: Floats) -> Floats:
        return np.bincount(table.length, values, table.kinds).astype(float)

    hidden = by_length(unhit)
    share = unhit / (hidden[table.length] + _TINY)
    # A shot rules out every position that covers its square. So a search is as long as the sum of each
    # position's part in its likeliest square, and that is less after a tidy checkerboard.
    search = np.zeros(table.kinds)
    for length in set(chart.afloat):
        own = share * (table.length == length)
        search[length] = (own / (table.by_square(own)[_squares(table)].max(1) + _TINY)).sum()
    places = np.exp(by_length(-share * np.log(share + _TINY)))
    to_find = table.by_square(unhit)
    to_finish = table.by_square(wounded) * ~flags_of(chart.board, chart.fired)
    overall = [
        -(wounded * np.log(wounded / (wounded.sum() + _TINY) + _TINY)).sum(),
        to_finish.max(),
        (to_finish * (1 - np.minimum(to_finish, 1))).sum(),
        to_find.max(),
        sum(chart.afloat) - chart.hits.bit_count(),
        (to_find > _IMPOSSIBLE).sum() * min(hidden.sum(), 1),
    ]
    there = hidden > _IMPOSSIBLE
    per_length = np.array([hidden, by_length(wounded), search * there, places * there])[:, 1:]
    return Outlook(unhit + wounded, np.minimum(to_find + to_finish, 1), np.append(per_length, overall))


def outcomes(chart: Chart, square: Square) -> list[tuple[float, Chart]]:
    """Each chart that a shot could lead to, with its chance: a sinking, another hit, or a miss."""
    table, seen, shot = positions_of(chart), outlook(chart), 1 << square
    found = []
    sinkable = table.meeting(shot) & ~table.meeting(~(chart.hits | shot)) & (seen.by_position > _IMPOSSIBLE)
    for number in np.flatnonzero(sinkable):
        ship, afloat = table.all[number], list(chart.afloat)
        afloat.remove(ship.bit_count())
        sunk = replace(chart, hits=chart.hits & ~ship, sunk=(*chart.sunk, ship), afloat=tuple(afloat))
        found.append((float(seen.by_position[number]), sunk))
    hit = float(seen.by_square[square])
    found.append((hit - sum(chance for chance, _ in found), replace(chart, hits=chart.hits | shot)))
    found.append((1 - hit, replace(chart, misses=chart.misses | shot)))
    return [(chance, after) for chance, after in found if chance > _IMPOSSIBLE]


def features(summaries: Floats) -> Floats:
    """A row for each chart's summary. The misses to come are a weighted sum of it, and 0 once all is sunk."""
    hidden, wounded, search, places = np.split(summaries[:, :-6], 4, axis=1)
    room = places / np.arange(1, places.shape[1] + 1)
    longest = [_longest_search(hidden, each, power) for each in (search, room) for power in (1, 2)]
    sizes = [search / 10, np.sqrt(search), np.log1p(places), room / 10]
    plain = np.column_stack(
        [hidden, wounded, *(hidden * size for size in sizes), summaries[:, -6:], *longest]
    )
    nearly_done = 1 / (1 + hidden.sum(1, keepdims=True))
    finishing = np.minimum(wounded.sum(1, keepdims=True), 1)
    return np.hstack([plain, plain * nearly_done, plain * finishing])


def _longest_search(hidden: Floats, search: Floats, power: int) -> Floats:
    """About how long it takes to find the last hidden ship, if each turns up at random within its search."""
    unfound = np.clip(1 - _READINGS / (search[:, :, None] + _TINY), 0, 1) ** power
    whole = np.floor(hidden + _IMPOSSIBLE)[:, :, None]
    all_found = ((1 - unfound) ** whole * (1 - np.maximum(hidden[:, :, None] - whole, 0) * unfound)).prod(1)
    longest: Floats = (1 - all_found).mean(1) * 10
    return longest


@lru_cache(4)
def _squares(table: Positions) -> Integers:
    """Each position's squares, repeated to fill a row."""
    return np.array([np.resize([*each(ship)], table.kinds - 1) for ship in table.all])
