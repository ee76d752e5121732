"""Expert beside Hard, on the same fleets. It is seeded, and not timed. Tune on other seeds than the default.

python -m tests.bench.computer_expert classic uniform people --games 12000
python -m tests.bench.computer_expert classic turned --games 30 --players 10
python -m tests.bench.computer_expert classic corner bait --games 60 --players 5 --human

A habit's fleets are each a stranger's. The others are one player's, game after game, and remembered.
"""

from argparse import ArgumentParser
from functools import partial
from math import sqrt
from random import Random
from statistics import fmean, stdev

from ai.expert import aiming
from ai.opponent import Opponent
from ai.symmetry import images
from core.board import each
from games.engine.rules import RANKED, RULESETS
from games.play.charts import empty_chart
from games.trials import placers, trial
from games.trials.shooters import SHOOTERS
from tests.support.board import BOARD


def by_squares(weight):
    return lambda board, ship: fmean(weight(*board.row_and_column(square)) for square in each(ship)) ** 2


# None of these is a named habit.
LEANINGS = {
    "corner": by_squares(lambda row, column: 0.8 ** (row + column)),
    "diagonal": by_squares(lambda row, column: 0.7 ** abs(row - column)),
    "second_ring": by_squares(
        lambda *lines: 3 if min(min(at, BOARD.rows - 1 - at) for at in lines) == 1 else 1
    ),
    "even_rows": by_squares(lambda row, column: 1 if row % 2 else 3),
    "patches": by_squares(lambda row, column: 1 if (row // 3 + column // 3) % 2 else 3),
}
FAR_CORNER = by_squares(lambda row, column: 1.25 ** (row + column))


def uniform(rules, past, rng):
    return placers.by_habit(rules, "uniform")(0, rng)


def same(rules, past, rng):
    return past[0] if past else uniform(rules, past, rng)


def turned(rules, past, rng):
    return rng.choice(list(zip(*map(partial(images, BOARD), same(rules, past, rng)), strict=True)))


def leaning(weight, rules, past, rng):
    return placers.draw_weighted(rules, weight, rng)


def contrary(rules, past, rng):
    """Reads Expert's mind: of 100 layouts, the one on the squares where its memory has added the least."""
    empty = empty_chart(rules)
    added = aiming.chances(empty, Opponent(fleets=tuple(past))) / aiming.chances(empty)
    layouts = [uniform(rules, past, rng) for _ in range(100)]
    return min(layouts, key=lambda layout: sum(added[square] for square in each(sum(layout))))


def bait(rules, past, rng):
    """Each layout twice, so that the repeat is trusted just when it stops."""
    return past[-1] if len(past) % 2 else contrary(rules, past, rng)


def swing(rules, past, rng):
    """Leans to one corner for three games, then to the opposite one."""
    return leaning(FAR_CORNER if len(past) // 3 % 2 else LEANINGS["corner"], rules, past, rng)


PLAYERS = {name: partial(leaning, weight) for name, weight in LEANINGS.items()} | {
    "same": same,
    "turned": turned,
    "shuffler": uniform,
    "contrary": contrary,
    "bait": bait,
    "swing": swing,
}


def trials(rules, fleets, options):
    shooters = {level: SHOOTERS[level] for level in options.levels}
    if fleets not in PLAYERS:
        human = options.human or fleets == placers.PEOPLE
        yield trial.Trial(rules, shooters, placers.by_habit(rules, fleets), options.seed, human)
        return
    for player in range(options.players):
        past, rng = [], Random(f"{options.seed} {fleets} {player}")
        for _ in range(options.games):
            past.append(PLAYERS[fleets](rules, past, rng))
        yield trial.Trial(rules, shooters, placers.from_list(past), rng.getrandbits(32), options.human, True)


def figure(values):
    error = f" ± {stdev(values) / sqrt(len(values)):.2f}" if len(values) > 1 else ""
    return f"{fmean(values):.2f}{error}"


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("ruleset", choices=RANKED)
    parser.add_argument("fleets", nargs="+", choices=[*placers.PLACINGS, *PLAYERS])
    parser.add_argument("--levels", nargs="+", choices=SHOOTERS, default=["hard", "expert"])
    parser.add_argument("--games", type=int, default=60)
    parser.add_argument("--players", type=int, default=5)
    parser.add_argument("--human", action="store_true", help="always so for `people`")
    parser.add_argument("--seed", type=int, default=22)
    parser.add_argument("--jobs", type=int, default=trial.cores())
    options = parser.parse_args()
    for fleets in options.fleets:
        planned = trials(RULESETS[options.ruleset].rules, fleets, options)
        runs = [
            [
                [len(game[level]) for level in options.levels]
                for game in trial.run(one, options.games, options.jobs)
            ]
            for one in planned
        ]
        # One player's games are not independent, so the error is then taken between players.
        rows = runs[0] if len(runs) == 1 else [list(map(fmean, zip(*run, strict=True))) for run in runs]
        columns = zip(options.levels, zip(*rows, strict=True), strict=True)
        shown = [f"{level} {figure(shots)}" for level, shots in columns]
        gain = figure([row[0] - row[-1] for row in rows])
        print(f"{fleets:12}", *shown, f"saved {gain}", sep="   ", flush=True)


if __name__ == "__main__":
    main()
