"""How long a tournament is, and who meets whom in each round."""

from collections.abc import Collection, Sequence

from games.tournaments.rules import swiss
from games.tournaments.rules.matches import MOST_DECIDERS, Format, MatchState, Seed

MAX_ENTRANTS = {Format.ROUND_ROBIN: 128, Format.SWISS: 1024, Format.KNOCKOUT: 1024, Format.ARENA: 1024}
MAX_GAMES = 50_000

# The players at each position of a round.
Pairings = dict[int, tuple[Seed, ...]]


def rounds_for(form: Format, entrants: int, asked: int | None = None) -> int:
    """A Swiss is never longer than a round robin, which has every pairing that there is."""
    all_play_all, to_find_a_winner = entrants - 1 + entrants % 2, (entrants - 1).bit_length()
    if form in (Format.ROUND_ROBIN, Format.ARENA):
        return 1 if form is Format.ARENA else all_play_all
    return min(asked, all_play_all) if asked and form is Format.SWISS else to_find_a_winner


def most_games(form: Format, entrants: int, games_per_match: int, rounds: int | None = None) -> int:
    if form is Format.KNOCKOUT:
        return (entrants - 1) * (games_per_match + MOST_DECIDERS)
    return rounds_for(form, entrants, rounds) * (entrants // 2) * games_per_match


def pair_round(
    form: Format, number: int, entrants: int, withdrawn: Collection[Seed], earlier: Sequence[MatchState]
) -> Pairings:
    """`earlier` has the matches of all earlier rounds. A round robin needs only the first's."""
    staying = set(range(1, entrants + 1)).difference(withdrawn)
    if form is Format.SWISS:
        return dict(enumerate(swiss.pair(staying, earlier)))
    if form is Format.ROUND_ROBIN:
        # Someone who has withdrawn keeps their place, so that every opponent gets the same point from them.
        return dict(enumerate(filter(staying.intersection, _round_robin(entrants, number, earlier))))
    places = _bracket(entrants) if number == 1 else _winners(earlier, number - 1)
    pairings: Pairings = {}
    for place, seed in sorted(places.items()):
        if seed in staying:
            pairings[place // 2] = (*pairings.get(place // 2, ()), seed)
    return pairings


def _round_robin(entrants: int, number: int, earlier: Sequence[MatchState]) -> list[tuple[Seed, ...]]:
    """An odd one out rests. After a late entry, seeds swap places to suit the first round as it was."""
    places = entrants + entrants % 2
    met = {tuple(sorted(match.players)) for match in earlier if match.round == 1}
    seed_at: dict[int, Seed] = {}
    if met:
        if resting := set(range(1, places + 1)).difference(*met):
            met.add(tuple(sorted(resting)))
        planned = set(_circle(places, 1))
        for plan, pair in zip(sorted(planned - met), sorted(met - planned), strict=True):
            seed_at.update(zip(plan, pair, strict=True))
    pairs = (sorted(seed_at.get(place, place) for place in pair) for pair in _circle(places, number))
    return [tuple(pair) for pair in pairs if pair[1] <= entrants]


def _circle(places: int, number: int) -> list[tuple[int, ...]]:
    """Place 1 stands still and the others move round, so that it meets place 2 last."""
    others = list(range(2, places + 1))
    turned = len(others) - (number - 1)
    ring = [1, *others[turned:], *others[:turned]]
    return [tuple(sorted((ring[index], ring[-1 - index]))) for index in range(places // 2)]


def _bracket(entrants: int) -> dict[int, Seed]:
    """The best seeds meet as late as they can, and get the byes."""
    seeds = [1]
    while len(seeds) < entrants:
        seeds = [each for seed in seeds for each in (seed, 2 * len(seeds) + 1 - seed)]
    return dict(enumerate(seeds))


def _winners(matches: Sequence[MatchState], number: int) -> dict[int, Seed]:
    return {match.position: match.winner for match in matches if match.round == number and match.winner}
