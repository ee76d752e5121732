"""An arena's points, and its pairing of the players who are free."""

from collections.abc import Sequence
from typing import NamedTuple

import rustworkx

from games.tournaments.rules.matches import Seed

WIN, WIN_ON_A_STREAK, STREAK = 2, 4, 2
# Two who have just met wait this many seconds for anyone else to come free.
REMATCH_AFTER = 7
NEAREST = 8
# Avoiding one rematch outweighs anyone's wait, and a place in the queue outweighs any gaps in the table.
FRESH, WAITED = 10**14, 10**7


class Free(NamedTuple):
    seed: Seed
    rank: int
    waited: float
    last_opponent: Seed | None


def worth_of_a_win(streak: int) -> int:
    """To someone who had this many wins in a row before it."""
    return WIN_ON_A_STREAK if streak >= STREAK else WIN


def pair(free: Sequence[Free], *, rematch_after: float = REMATCH_AFTER) -> list[tuple[Seed, Seed]]:
    """In order of weight: nobody against their last opponent, the longest waits, and near ranks."""
    turn = {player: place for place, player in enumerate(sorted(free, key=lambda each: each.waited), 1)}
    line = sorted(free, key=lambda player: player.rank)
    graph: rustworkx.PyGraph[Free, int] = rustworkx.PyGraph()
    graph.add_nodes_from(line)
    for above, one in enumerate(line):
        for below, other in enumerate(line[above + 1 : above + 1 + NEAREST], above + 1):
            fresh = one.last_opponent != other.seed and other.last_opponent != one.seed
            if fresh or min(one.waited, other.waited) >= rematch_after:
                weight = fresh * FRESH + (turn[one] + turn[other]) * WAITED - (other.rank - one.rank)
                graph.add_edge(above, below, weight)
    found = rustworkx.max_weight_matching(graph, weight_fn=int)
    return [(line[above].seed, line[below].seed) for above, below in sorted(map(sorted, found))]
