"""How long a tournament is, and who meets whom in each round."""

from collections.abc import Collection, Sequence

from games.tournaments.rules import swiss
from games.tournaments.rules.matches import MOST_DECIDERS, Format, MatchState, Seed

# The players at each position of a round.
Pairings = dict[int, tuple[Seed, ...]]


def rounds_for(form: Format, entrants: int, asked: int | None = None) -> int:
    """A Swiss is never longer than a round robin, which has every pairing that there is."""
    all_play_all, to_find_a_winner = entrants - 1 + entrants % 2, (entrants - 1).bit_length()
    if form is Format.ROUND_ROBIN:
        return all_play_all
    return min(asked, all_play_all) if asked and form is Format.SWISS else to_find_a_winner


def most_games(form: Format, entrants: int, games_per_match: int, rounds: int | None = None) -> int:
    if form is Format.KNOCKOUT:
        return (entrants - 1) * (games_per_match + MOST_DECIDERS)
    return rounds_for(form, entrants, rounds) * (entrants // 2) * games_per_match


def pair_round(
    form: Format, number: int, entrants: int, withdrawn: Collection[Seed], earlier: Sequence[MatchState]
) -> Pairings:
    """`earlier` has the matches of all earlier rounds."""
    staying = set(range(1, entrants + 1)).difference(withdrawn)
    if form is Format.SWISS:
        return dict(enumerate(swiss.pair(staying, earlier)))
    if form is Format.ROUND_ROBIN:
        # Someone who has withdrawn keeps their place, so that every opponent gets the same point from them.
        return dict(enumerate(pair for pair in _circle(entrants, number) if staying.intersection(pair)))
    places = _bracket(entrants) if number == 1 else _winners(earlier, number - 1)
    pairings: Pairings = {}
    for place, seed in sorted(places.items()):
        if seed in staying:
            pairings[place // 2] = (*pairings.get(place // 2, ()), seed)
    return pairings


def _circle(entrants: int, number: int) -> list[tuple[Seed, ...]]:
    """Seed 1 stands still and the others move round, so that it meets seed 2 last. An odd one out rests."""
    others = list(range(2, entrants + 1 + entrants % 2))
    turned = len(others) - (number - 1)
    ring = [1, *others[turned:], *others[:turned]]
    pairs = (sorted((ring[index], ring[-1 - index])) for index in range(len(ring) // 2))
    return [tuple(pair) for pair in pairs if pair[1] <= entrants]


def _bracket(entrants: int) -> dict[int, Seed]:
    """The best seeds meet as late as they can, and get the byes."""
    seeds = [1]
    while len(seeds) < entrants:
        seeds = [each for seed in seeds for each in (seed, 2 * len(seeds) + 1 - seed)]
    return dict(enumerate(seeds))


def _winners(matches: Sequence[MatchState], number: int) -> dict[int, Seed]:
    return {match.position: match.winner for match in matches if match.round == number and match.winner}
