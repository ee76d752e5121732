"""Who plays whom, in one pool."""

from bisect import bisect_left
from collections.abc import Container, Iterator, Sequence
from math import inf
from typing import NamedTuple

FIRST_REACH = 100
REACH_DOUBLES_EVERY = 5
ANYONE_AFTER = 18
HOUSE_AFTER = 3


class Seeker(NamedTuple):
    """They sort by rating. `waited` is in seconds."""

    rating: float
    id: str
    waited: float
    last_opponent: str | None = None
    takes_house: bool = False


Pair = tuple[Seeker, Seeker]
Barred = Container[frozenset[str]]


def reach(waited: float) -> float:
    """The widest rating gap that someone accepts after waiting this long."""
    return inf if waited >= ANYONE_AFTER else FIRST_REACH * 2 ** (waited / REACH_DOUBLES_EVERY)


def pair(seekers: Sequence[Seeker], barred: Barred = ()) -> list[Pair]:
    """The longest waiter chooses first. Last opponents meet again only if nobody else fits either."""
    fresh, left = _round(seekers, barred, repeats=False)
    return fresh + _round(left, barred, repeats=True)[0]


def ready_for_house(seekers: Sequence[Seeker], pairs: Sequence[Pair], barred: Barred) -> list[Seeker]:
    """Those who are left over and take a house bot, unless another left over will come within reach."""
    paired = {seeker.id for pair in pairs for seeker in pair}
    left = [seeker for seeker in seekers if seeker.id not in paired]
    return [
        seeker
        for seeker in left
        if seeker.takes_house
        and seeker.waited >= HOUSE_AFTER
        and all(other is seeker or frozenset((seeker.id, other.id)) in barred for other in left)
    ]


def pair_with_house(seekers: Sequence[Seeker], house: Sequence[Seeker]) -> list[Pair]:
    """The nearest in rating that was not the last opponent. A house bot takes any number at once."""

    def choice(seeker: Seeker) -> Seeker:
        return min(house, key=lambda bot: (bot.id == seeker.last_opponent, abs(bot.rating - seeker.rating)))

    return [(seeker, choice(seeker)) for seeker in seekers if house]


def _round(seekers: Sequence[Seeker], barred: Barred, *, repeats: bool) -> tuple[list[Pair], list[Seeker]]:
    line = sorted(seekers)
    pairs, left = [], []
    for seeker in sorted(seekers, key=lambda seeker: -seeker.waited):
        place = bisect_left(line, seeker)
        if place == len(line) or line[place] is not seeker:
            continue  # Already chosen by someone who had waited longer.
        # Whoever finds nobody leaves the line: those who come later reach less far.
        del line[place]
        for index in _nearest_first(line, place, seeker):
            other = line[index]
            repeat = seeker.last_opponent == other.id or other.last_opponent == seeker.id
            if (repeats or not repeat) and frozenset((seeker.id, other.id)) not in barred:
                pairs.append((seeker, line.pop(index)))
                break
        else:
            left.append(seeker)
    return pairs, left


def _nearest_first(line: list[Seeker], place: int, seeker: Seeker) -> Iterator[int]:
    """Indexes of those within reach, working outwards from where the seeker stood."""
    below, above, widest = place - 1, place, reach(seeker.waited)
    while below >= 0 or above < len(line):
        down = seeker.rating - line[below].rating if below >= 0 else inf
        up = line[above].rating - seeker.rating if above < len(line) else inf
        if min(down, up) > widest:
            return
        if down <= up:
            yield below
            below -= 1
        else:
            yield above
            above += 1
