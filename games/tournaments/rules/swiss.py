"""Swiss pairing, as a matching of least cost."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby, islice

import rustworkx

from games.tournaments.rules.matches import Format, MatchState, Seed, points

# Stands last in the line when the number is odd. Whoever is paired with it has the bye.
BYE = 0
# Each player is first offered only so many of the nearest, since the time grows with the pairs on offer.
NEAREST = 12
# One repeat costs more than any gaps in points, and a gap more than any distances in the line.
REPEAT, GAP = 10**15, 10**6

Pair = tuple[Seed, ...]


def pair(players: Collection[Seed], earlier: Sequence[MatchState]) -> list[Pair]:
    """The leaders first. In order of weight: a fair bye, the fewest repeats, and the closest points."""
    field = _Field(players, earlier)
    pairs: list[Pair] = list(zip(field.line[::2], field.line[1::2], strict=True))
    if not field.all_fresh(pairs):
        pairs = field.match(NEAREST)
    if not field.all_fresh(pairs):
        pairs = field.match(None)
    return [tuple(seed for seed in pair if seed != BYE) for pair in pairs]


class _Field:
    def __init__(self, players: Collection[Seed], earlier: Sequence[MatchState]) -> None:
        self.half_points: defaultdict[Seed, int] = defaultdict(int)
        for match in earlier:
            for seed, won in zip(match.players, points(match, Format.SWISS), strict=True):
                self.half_points[seed] += round(2 * won)
        self.meetings = Counter(frozenset(match.players) for match in earlier if not match.is_bye)
        byes = Counter(match.players[0] for match in earlier if match.is_bye)
        fewest = min((byes[seed] for seed in players), default=0)
        self.due_a_bye = {seed for seed in players if byes[seed] == fewest}
        self.line = self._line_up(players)

    def all_fresh(self, pairs: Sequence[Pair]) -> bool:
        return len(pairs) == len(self.line) // 2 and all(self._fresh(*pair) for pair in pairs)

    def match(self, nearest: int | None) -> list[Pair]:
        """With no limit to the nearest, repeats are on offer too, so that everyone is paired."""
        graph: rustworkx.PyGraph[Seed, int] = rustworkx.PyGraph()
        graph.add_nodes_from(self.line)
        graph.add_edges_from([(*places, -self._cost(*places)) for places in self._on_offer(nearest)])
        found = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
        return [(self.line[above], self.line[below]) for above, below in sorted(map(sorted, found))]

    def _line_up(self, players: Collection[Seed]) -> list[Seed]:
        """Neighbours are the ideal pairs: among those on equal points, the top half meets the bottom half."""
        ranked = sorted(players, key=lambda seed: (-self.half_points[seed], seed))
        tail = []
        if len(ranked) % 2:
            tail = [next(seed for seed in reversed(ranked) if seed in self.due_a_bye), BYE]
            ranked.remove(tail[0])
        line: list[Seed] = []
        for _, equals in groupby(ranked, self.half_points.__getitem__):
            group = list(equals)
            if len(line) % 2:
                line.append(group.pop(0))  # The best meets the odd one of the group above.
            half = len(group) // 2
            line += [seed for pair in zip(group[:half], group[half:], strict=False) for seed in pair]
            line += group[2 * half :]
        return line + tail

    def _on_offer(self, nearest: int | None) -> Iterator[tuple[int, int]]:
        """Places in the line."""
        players = len(self.line) - (BYE in self.line)
        for above, seed in enumerate(self.line[:players]):
            below = range(above + 1, players)
            offered = (place for place in below if nearest is None or self._fresh(seed, self.line[place]))
            yield from ((above, place) for place in islice(offered, nearest))
            if players < len(self.line) and seed in self.due_a_bye:
                yield above, players

    def _fresh(self, one: Seed, other: Seed) -> bool:
        return frozenset((one, other)) not in self.meetings

    def _cost(self, above: int, below: int) -> int:
        one, other = self.line[above], self.line[below]
        gap = self.half_points[one] - self.half_points[other]
        return self.meetings[frozenset((one, other))] * REPEAT + gap**2 * GAP + below - above
