"""The order of the entrants, from the results alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import inf, sqrt
from statistics import NormalDist

from games.tournaments.rules.matches import Format, MatchState, Seed, points

TIE_BREAKS = {
    Format.ROUND_ROBIN: ("win_share", "sonneborn_berger"),
    Format.SWISS: ("buchholz", "sonneborn_berger", "win_share"),
    Format.KNOCKOUT: ("rounds_passed", "win_share"),
    Format.ARENA: ("win_share",),
}
Z_95 = NormalDist().inv_cdf(0.975)


@dataclass(slots=True)
class Tally:
    """`shots` is the total over the `sinkings`: the games that the entrant won by sinking the whole fleet."""

    seed: Seed
    withdrawn: bool = False
    sinkings: int = 0
    shots: int = 0
    points: float = 0
    games: int = 0
    wins: int = 0
    buchholz: float = 0
    sonneborn_berger: float = 0
    rounds_passed: int = 0
    streak: int = 0
    # What puts it above the next entrant, if the two are level.
    ahead_on: str | None = None

    @property
    def win_share(self) -> float:
        return self.wins / self.games if self.games else 0

    @property
    def mean_shots(self) -> float | None:
        return self.shots / self.sinkings if self.sinkings else None

    def tie_breaks(self, form: Format) -> dict[str, float]:
        return {name: getattr(self, name) for name in TIE_BREAKS[form]}


def rank(
    form: Format, entrants: Sequence[Tally], matches: Sequence[MatchState], *, count_aborted: bool = False
) -> list[Tally]:
    """Adds the matches to these tallies, and gives them best first."""
    by_seed = {tally.seed: tally for tally in entrants}
    for match in matches:
        for seed, wins, won in zip(match.players, match.wins, points(match, form), strict=True):
            tally = by_seed[seed]
            tally.points += won
            tally.games += match.ended if count_aborted else sum(match.wins)
            tally.wins += wins
            tally.rounds_passed += seed == match.winner
    for match in matches:
        if match.over and not match.is_bye:
            for seed, other, won in zip(match.players, match.players[::-1], points(match, form), strict=True):
                by_seed[seed].buchholz += by_seed[other].points
                by_seed[seed].sonneborn_berger += won * by_seed[other].points

    places = {tally.seed: _place(form, tally) for tally in entrants}
    ranked = sorted(entrants, key=lambda tally: tuple(places[tally.seed].values()))
    for tally, below in pairwise(ranked):
        ours, theirs = places[tally.seed], places[below.seed]
        decider = next(name for name in ours if ours[name] != theirs[name])
        tally.ahead_on = None if decider == "score" else decider
    return ranked


def _place(form: Format, tally: Tally) -> dict[str, float]:
    """What entrants are ordered by, in turn. Less is better."""
    return {
        # A bye in a knockout is worth no point, so there it is the rounds that count.
        "score": -(tally.rounds_passed if form is Format.KNOCKOUT else tally.points),
        "withdrawn": tally.withdrawn,
        **{name: -value for name, value in tally.tie_breaks(form).items()},
        "mean_shots": tally.mean_shots or inf,
        "seed": tally.seed,
    }


def champion(form: Format, ranked: Sequence[Tally], rounds: int) -> Seed | None:
    """Never someone who has withdrawn or was knocked out, and nobody if nobody has scored."""
    if not any(tally.points or tally.rounds_passed for tally in ranked):
        return None
    standing = (tally for tally in ranked if form is not Format.KNOCKOUT or tally.rounds_passed == rounds)
    return next((tally.seed for tally in standing if not tally.withdrawn), None)


def wilson_interval(wins: int, games: int) -> tuple[float, float]:
    """Where the true share of wins lies, at 95%."""
    middle, whole = wins + Z_95**2 / 2, games + Z_95**2
    reach = Z_95 * sqrt(wins * (games - wins) / (games or 1) + Z_95**2 / 4)
    # At either end, rounding alone could leave the share itself outside.
    return (middle - reach) / whole if wins else 0.0, (middle + reach) / whole if wins < games else 1.0
