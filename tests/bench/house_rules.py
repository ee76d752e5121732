"""The computer under house rules, and how evenly a crowded board's layouts are drawn.

python -m tests.bench.house_rules levels
python -m tests.bench.house_rules salvo
python -m tests.bench.house_rules layouts
"""

from argparse import ArgumentParser
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from math import sqrt
from random import Random
from statistics import fmean, stdev
from time import process_time

import numpy as np

from tests.bench import rig  # noqa: F401

# isort: split
from ai.counting.layouts import count
from ai.counting.positions import positions_of
from games.engine.firing import fire_each
from games.engine.fleets import random_fleet
from games.engine.layouts import random_layout
from games.engine.placing import declare_ready
from games.engine.rules import SALVO
from games.play.charts import chart_of, empty_chart
from games.trials import placers, scores, trial
from games.trials.shooters import SALVOS, SHOOTERS
from tests.support.engine import NOON, placing
from tests.support.house_rules import GERMAN, VARIETY, random_rules, ruleset_for, table

# Enough to tell Hard from Normal, as far as time allows.
GAMES = dict(zip(VARIETY, [1000, 1000, 1500, 40, 60, 240, 30, 30, 24, 200, 8, 8], strict=True))


def spread(values):
    return f"{fmean(values):.2f} ± {stdev(values) / sqrt(len(values)):.2f}"


def played(rules, levels, games, options):
    shooters = {level: SHOOTERS[level] for level in levels}
    planned = trial.Trial(rules, shooters, placers.by_habit(rules, "uniform"), options.seed)
    return scores.add_up(trial.run(planned, games, options.jobs))


def levels(options):
    print("rules | games | turns: normal | hard | expert | hard's lead | ms: first | slowest hard | expert")
    for name in options.only or VARIETY:
        rules, start = ruleset_for(VARIETY[name]).rules, process_time()
        SHOOTERS["hard"](empty_chart(rules))
        first, games = process_time() - start, GAMES[name]
        normal, hard, expert = played(rules, ["normal", "hard", "expert"], games, options).values()
        turns = " | ".join(f"{fmean(score.turns):.1f}" for score in (normal, hard, expert))
        lead = spread(np.subtract(normal.turns, hard.turns).tolist())
        slowest = f"{first * 1000:.0f} | {hard.milliseconds(100):.0f} | {expert.milliseconds(100):.0f} ms"
        print(f"{name} | {games} | {turns} | {lead} | {slowest}", flush=True)


def first_player_wins(level, seed):
    """This level plays both seats, and each loses shots as its ships sink."""
    rng, state = Random(seed), placing(SALVO)
    for seat in (0, 1):
        state = state.changing(seat, fleet=random_fleet(SALVO.rules, rng))
        state = declare_ready(state, seat, NOON, rng).state
    while not state.over:
        chart = chart_of(SALVO.rules, state.side(1 - state.turn))
        state = fire_each(state, state.turn, SALVOS[level](chart, state.shots_left, rng), NOON).state
    return state.winner == 0


def salvo(options):
    likeliest, hard = played(SALVO.rules, ["exact", "hard"], options.games, options).values()
    print(f"turns: likeliest squares {spread(likeliest.turns)}, hard {spread(hard.turns)}")
    print(f"margin: {spread(np.subtract(likeliest.turns, hard.turns).tolist())}")
    for level, games in (("hard", 150), ("expert", 3000)):
        with ProcessPoolExecutor(options.jobs) as pool:
            wins = list(
                pool.map(partial(first_player_wins, level), range(options.seed, options.seed + games))
            )
        print(f"{level}, {games} games: the first player wins {spread([100.0 * won for won in wins])} %")


def layouts(options):
    """Beside the exact chance of a ship on each square. Chance alone gives errors of about `noise`."""
    rng, draws = Random(options.seed), 20_000
    for name, asked in {
        "German": GERMAN,
        "denser": table(8, 8, 5, 4, 3, 3, 2, 2, 2, 1, touching=False),
    }.items():
        rules = ruleset_for(asked).rules
        chart, start = empty_chart(rules), process_time()
        ships = [ship for _ in range(draws) for ship in random_layout(rules, rng)]
        seconds, positions = process_time() - start, positions_of(chart)
        found = np.bincount([positions.numbers[ship] for ship in ships], minlength=len(positions)) / draws
        total, by_position = count(chart)
        error = abs(positions.by_square(found - by_position / total)).max()
        print(
            f"{name}: worst square {error:.4f}, noise {1.25 / sqrt(draws):.4f}, "
            f"{seconds / draws * 1000:.1f} ms each"
        )
    times = []
    for _ in range(1500):
        rules, start = ruleset_for(random_rules(rng)).rules, process_time()
        random_layout(rules, rng)
        times.append((process_time() - start) * 1000)
    print(f"random rules: median {np.median(times):.2f} ms, slowest {max(times):.0f} ms")


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parts = {part.__name__: part for part in (levels, salvo, layouts)}
    parser.add_argument("part", choices=parts)
    parser.add_argument("--games", type=int, default=800, help="for salvo's margin")
    parser.add_argument("--only", nargs="+", choices=VARIETY, help="for levels")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=trial.cores())
    chosen = parser.parse_args()
    parts[chosen.part](chosen)
