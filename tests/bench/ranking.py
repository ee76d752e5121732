"""Simulations of the queue and of ratings: `python -m tests.bench.ranking`. They need no database."""

import heapq
from itertools import product, starmap
from math import log, sqrt
from random import Random
from statistics import NormalDist, correlation, fmean, median, quantiles

from games.matchmaking.pairing import QueuedPlayer, pair
from games.ratings.glicko import Strength, _expected, _weight, rate

PASS_EVERY = 0.5
GAME_AND_REST_SECONDS = 360

# A player's true strength is the mean number of shots that they need. Any one game is some way off it.
LUCK = 9
POPULATIONS = {
    "careful": lambda rng: rng.uniform(45, 62),  # From Hard to Easy.
    "mixed": lambda rng: rng.uniform(45, 62) if rng.random() < 0.7 else rng.uniform(62, 95),
    "wide": lambda rng: rng.uniform(45, 95),  # From Hard to firing at random.
}


def win_chance(player: Strength, opponent: Strength) -> float:
    doubt = sqrt(player.deviation**2 + opponent.deviation**2)
    return _expected(player, opponent, _weight(doubt))


def queue(players, seconds, rng):
    """Each player queues, plays and rests, over and over."""
    ratings = [rng.gauss(1500, 200) for _ in range(players)]
    returning = sorted((rng.expovariate(1 / GAME_AND_REST_SECONDS), player) for player in range(players))
    waiting, last_opponent, waits, gaps = {}, {}, [], []
    for tick in range(int(seconds / PASS_EVERY)):
        now = tick * PASS_EVERY
        while returning and returning[0][0] <= now:
            since, player = heapq.heappop(returning)
            waiting[player] = since
        pool = [
            QueuedPlayer(ratings[p], p, now - since, last_opponent.get(p)) for p, since in waiting.items()
        ]
        for two in pair(pool):
            gaps.append(abs(two[0].rating - two[1].rating))
            for seeker, other in (two, two[::-1]):
                waits.append(seeker.waited)
                last_opponent[seeker.id] = other.id
                del waiting[seeker.id]
                heapq.heappush(returning, (now + rng.uniform(0.5, 1.5) * GAME_AND_REST_SECONDS, seeker.id))
    return waits, gaps


def ladder(population, newcomer, *, learning, rounds, seed, players=1000):
    """Yields the true strengths and the ratings after each round of games.

    With `learning`, one player in fifty improves or is replaced by a worse program after each game.
    """
    rng = Random(seed)
    shots = [POPULATIONS[population](rng) for _ in range(players)]
    ratings = [newcomer] * players
    for _ in range(rounds):
        # Close ratings meet, give or take who happens to be waiting.
        order = sorted(range(players), key=lambda player: ratings[player].rating + rng.gauss(0, 70))
        for one, other in zip(order[::2], order[1::2], strict=True):
            if rng.gauss(shots[one], LUCK) > rng.gauss(shots[other], LUCK):
                one, other = other, one
            winner, loser = ratings[one], ratings[other]
            ratings[one], ratings[other] = rate(winner, [(loser, 1)]), rate(loser, [(winner, 0)])
        yield shots, ratings
        if learning:
            shots = [POPULATIONS[population](rng) if rng.random() < 0.02 else mean for mean in shots]


def log_loss(shots, ratings):
    """Over the same pairs whatever the constants. The games played would favour constants that pair badly."""
    losses = []
    for one in range(0, len(shots), 2):
        true = NormalDist(0, LUCK * sqrt(2)).cdf(shots[one + 1] - shots[one])
        predicted = win_chance(ratings[one], ratings[one + 1])
        losses.append(-true * log(predicted) - (1 - true) * log(1 - predicted))
    return fmean(losses)


def main():
    print("players  median wait  p99 wait  median gap  p99 gap")
    for players, seconds in ((10, 200_000), (1000, 7200), (100_000, 900)):
        waits, gaps = queue(players, seconds, Random(1))
        figures = [
            figure for values in (waits, gaps) for figure in (median(values), quantiles(values, n=100)[98])
        ]
        print(f"{players:7}", *(f"{figure:10.1f}" for figure in figures))

    print("\nCorrelation of rating with true strength, and share of ratings that are settled")
    for population in POPULATIONS:
        rounds = enumerate(ladder(population, Strength(), learning=False, rounds=100, seed=1), 1)
        for games, (shots, ratings) in rounds:
            if games in (5, 10, 15, 25, 50, 100):
                found = -correlation(shots, [strength.rating for strength in ratings])
                settled = fmean(strength.deviation <= 110 for strength in ratings)
                print(f"{population:8} {games:4} games  {found:.2f}  {settled:.0%}")

    print("\nLog loss over the first 100 games; a coin scores 0.6931. Steady players, then changing ones")
    print("deviation volatility", *(f"{name:>8}" for name in [*POPULATIONS] * 2))
    for deviation, volatility in ((350, 0.06), (350, 0.03), (350, 0.09), (250, 0.06), (150, 0.06)):
        newcomer = Strength(deviation=deviation, volatility=volatility)
        scores = [
            fmean(starmap(log_loss, ladder(population, newcomer, learning=learning, rounds=100, seed=2)))
            for learning, population in product((False, True), POPULATIONS)
        ]
        print(f"{deviation:9} {volatility:10}", *(f"{score:8.4f}" for score in scores))


if __name__ == "__main__":
    main()
