"""Glicko-2, as in Mark Glickman's "Example of the Glicko-2 system"."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import exp, log, pi, sqrt

# The system works on a scale on which one unit multiplies the odds by e.
SCALE = 400 / log(10)
TAU = 0.5
MAX_DEVIATION = 350.0
# Below the usual 350: luck decides so many games that it would scatter new ratings.
# See docs/developing/rating-simulations.md.
FIRST_DEVIATION = 250.0
PROVISIONAL_ABOVE = 110.0
TOLERANCE = 1e-6


@dataclass(frozen=True, slots=True)
class Strength:
    rating: float = 1500.0
    deviation: float = FIRST_DEVIATION
    volatility: float = 0.06


def rested(player: Strength, days: float) -> Strength:
    """Each day away adds the doubt of one rating period with no game."""
    deviation = sqrt(player.deviation**2 + max(days, 0) * (player.volatility * SCALE) ** 2)
    return replace(player, deviation=min(deviation, MAX_DEVIATION))


def days_until_provisional(player: Strength) -> float:
    return max(PROVISIONAL_ABOVE**2 - player.deviation**2, 0) / (player.volatility * SCALE) ** 2


def rate(player: Strength, games: Sequence[tuple[Strength, float]]) -> Strength:
    """The player after one rating period. Each game is an opponent and a score: 1 for a win, 0 for a loss."""
    information = surprise = 0.0
    for opponent, score in games:
        weight = _weight(opponent.deviation)
        expected = _expected(player, opponent, weight)
        information += weight**2 * expected * (1 - expected)
        surprise += weight * (score - expected)

    doubt = (player.deviation / SCALE) ** 2
    volatility = _new_volatility(player.volatility, doubt, 1 / information, surprise / information)
    doubt = 1 / (1 / (doubt + volatility**2) + information)
    return Strength(
        player.rating + SCALE * doubt * surprise, min(SCALE * sqrt(doubt), MAX_DEVIATION), volatility
    )


def _weight(deviation: float) -> float:
    return 1 / sqrt(1 + 3 * (deviation / SCALE / pi) ** 2)


def _expected(player: Strength, opponent: Strength, weight: float) -> float:
    return 1 / (1 + exp(weight * (opponent.rating - player.rating) / SCALE))


def _new_volatility(volatility: float, doubt: float, variance: float, improvement: float) -> float:
    """Solves for the log of its square, by the Illinois method."""
    start = log(volatility**2)

    def error(x: float) -> float:
        spread = doubt + variance + exp(x)
        return exp(x) * (improvement**2 - spread) / (2 * spread**2) - (x - start) / TAU**2

    if (excess := improvement**2 - doubt - variance) > 0:
        newer = log(excess)
    else:
        newer = start - TAU
        while error(newer) < 0:
            newer -= TAU
    older, older_error, newer_error = start, error(start), error(newer)
    while abs(newer - older) > TOLERANCE:
        guess = older + (older - newer) * older_error / (newer_error - older_error)
        guess_error = error(guess)
        if guess_error * newer_error <= 0:
            older, older_error = newer, newer_error
        else:
            older_error /= 2
        newer, newer_error = guess, guess_error
    return exp(older / 2)
