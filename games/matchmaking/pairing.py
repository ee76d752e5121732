"""Who plays whom, in one pool."""

from bisect import bisect_left
from collections.abc import Container, Iterator, Sequence
from math import inf
from typing import NamedTuple

FIRST_REACH = 100
REACH_DOUBLES_EVERY = 5
ANYONE_AFTER = 18
HOUSE_AFTER = 3


class QueuedPlayer(NamedTuple):
    """They sort by rating. `waited` is in seconds."""

    rating: float
    id: str
    waited: float
    last_opponent: str | None = None
    takes_house: bool = False


Pair = tuple[QueuedPlayer, QueuedPlayer]
Barred = Container[frozenset[str]]


def reach(waited: float) -> float:
    """The widest rating gap that someone accepts after waiting this long."""
    return inf if waited >= ANYONE_AFTER else FIRST_REACH * 2 ** (waited / REACH_DOUBLES_EVERY)


def pair(queued: Sequence[QueuedPlayer], barred: Barred = ()) -> list[Pair]:
    """The longest waiter chooses first. Last opponents meet again only if nobody else fits either."""
    fresh, left = _round(queued, barred, repeats=False)
    return fresh + _round(left, barred, repeats=True)[0]


def ready_for_house(
    queued: Sequence[QueuedPlayer], pairs: Sequence[Pair], barred: Barred
) -> list[QueuedPlayer]:
    """Those who are left over and take a house bot, unless another left over will come within reach."""
    paired = {player.id for pair in pairs for player in pair}
    left = [player for player in queued if player.id not in paired]
    return [
        player
        for player in left
        if player.takes_house
        and player.waited >= HOUSE_AFTER
        and all(other is player or frozenset((player.id, other.id)) in barred for other in left)
    ]


def pair_with_house(queued: Sequence[QueuedPlayer], house: Sequence[QueuedPlayer]) -> list[Pair]:
    """The nearest in rating that was not the last opponent. A house bot takes any number at once."""

    def choice(player: QueuedPlayer) -> QueuedPlayer:
        return min(house, key=lambda bot: (bot.id == player.last_opponent, abs(bot.rating - player.rating)))

    return [(player, choice(player)) for player in queued if house]


def _round(
    queued: Sequence[QueuedPlayer], barred: Barred, *, repeats: bool
) -> tuple[list[Pair], list[QueuedPlayer]]:
    line = sorted(queued)
    pairs, left = [], []
    for player in sorted(queued, key=lambda player: -player.waited):
        place = bisect_left(line, player)
        if place == len(line) or line[place] is not player:
            continue  # Already chosen by someone who had waited longer.
        # Whoever finds nobody leaves the line: those who come later reach less far.
        del line[place]
        for index in _nearest_first(line, place, player):
            other = line[index]
            repeat = player.last_opponent == other.id or other.last_opponent == player.id
            if (repeats or not repeat) and frozenset((player.id, other.id)) not in barred:
                pairs.append((player, line.pop(index)))
                break
        else:
            left.append(player)
    return pairs, left


def _nearest_first(line: list[QueuedPlayer], place: int, player: QueuedPlayer) -> Iterator[int]:
    """Indexes of those within reach, working outwards from where the player stood."""
    below, above, widest = place - 1, place, reach(player.waited)
    while below >= 0 or above < len(line):
        down = player.rating - line[below].rating if below >= 0 else inf
        up = line[above].rating - player.rating if above < len(line) else inf
        if min(down, up) > widest:
            return
        if down <= up:
            yield below
            below -= 1
        else:
            yield above
            above += 1
