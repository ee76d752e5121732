"""How often honest players and cheats are listed. docs/running/fair-play.md reports seed 2.

python -m tests.bench.fair_play classic --players honest peekers
python -m tests.bench.fair_play ten_ship --players counting --fleets uniform people --pool 60

A cell is one kind of player against one kind of fleets. It plays a pool of games once, and draws
each account's games from the pool without repeats. `club` draws from all the pools, with each kind of
fleets as one opponent. The thresholds were chosen on seeds 1 and 1000.
"""

from argparse import ArgumentParser
from functools import cache, partial
from itertools import islice
from math import prod
from random import Random
from statistics import fmean, pstdev
from typing import NamedTuple

import numpy as np

from ai import hard, normal
from ai.counting.positions import flags_of, likeliest
from ai.habits import HABITS
from ai.people import square_weight
from ai.symmetry import images
from core.board import each, positions
from games.engine.rules import RANKED, RULESETS
from games.staff.fair_play.evidence import FiredShot, figures_of, weigh
from games.trials import placers, solitaire
from games.trials.shooters import HIT_WEIGHT, SHOOTERS
from tests.ai.charts import TABLE
from tests.support.board import BOARD

# Rivals are met again and again. With other fleets, each game has a new opponent.
RIVALS = ("rival", "reused", "mirrored", "part_kept", "nudged")
FLEETS = (*placers.PLACINGS, "lopsided", "mix", *RIVALS)
LEARNING_GAMES = 500


peoples_weight = partial(square_weight, BOARD)


def lopsided_weight(square):
    """People's, with each square at the bottom right made 1.5 times as likely as at the top left."""
    return peoples_weight(square) * 1.5 ** (sum(divmod(square, BOARD.rows)) / (2 * BOARD.rows - 2))


@cache
def position_weights(weight):
    return {position: prod(map(weight, each(position))) for position in TABLE.all}


def moved(rules, layout, index, choose):
    """The layout with one ship put where `choose` says, of the positions open to it."""
    others = sum(layout) - layout[index]
    closed = others if rules.may_touch else BOARD.with_ring(others)
    open_to_it = [
        position for position in positions(BOARD, layout[index].bit_count()) if not position & closed
    ]
    return (*layout[:index], choose(open_to_it), *layout[index + 1 :])


def leaning(rules, weight, rng):
    """Gibbs sampling, towards layouts in proportion to the product of their squares' weights."""
    weights = position_weights(weight)
    layout = placers.by_habit(rules, "uniform")(0, rng)
    for index in list(range(len(layout))) * 5:
        layout = moved(rules, layout, index, lambda some: rng.choices(some, [weights[p] for p in some])[0])
    return layout


def draw_fleet(rules, fleets, favourite, rng):
    if fleets == "mix":
        fleets = rng.choice((*HABITS, "people"))
    if fleets in ("people", "rival", "lopsided"):
        return leaning(rules, lopsided_weight if fleets == "lopsided" else peoples_weight, rng)
    if fleets not in RIVALS:
        return placers.by_habit(rules, fleets)(0, rng)
    if fleets == "mirrored":
        return rng.choice(list(zip(*map(partial(images, BOARD), favourite), strict=True)))
    layout = favourite
    for index, ship in enumerate(favourite):
        if fleets == "part_kept" and index % 2:
            layout = moved(rules, layout, index, rng.choice)
        elif fleets == "nudged":
            near = BOARD.with_ring(ship)
            layout = moved(rules, layout, index, lambda some, near=near: _within(near, some, rng))
    return layout


def _within(area, positions, rng):
    return rng.choice([position for position in positions if position & area == position] or positions)


def densities(chart, weights=1.0):
    ships = np.bincount(chart.afloat, minlength=TABLE.length.max() + 1)[TABLE.length]
    scores = TABLE.by_square(
        TABLE.allowed(chart) * ships * weights * HIT_WEIGHT ** TABLE.squares_on(chart.hits)
    )
    return np.where(flags_of(BOARD, chart.fired), 0, scores)


def learner(layouts):
    """Density, with each position weighed by how often these fleets used it."""
    used = dict.fromkeys(TABLE.all, 0.5)
    for layout in layouts:
        for ship in layout:
            used[ship] += 1
    weights = np.array(list(used.values()))
    weights /= np.bincount(TABLE.length, weights)[TABLE.length]
    return lambda chart, rng: likeliest(chart, densities(chart, weights))


def by_eye(error, chart, rng):
    """A model of a person: density, with each square misjudged by about this share."""
    blur = np.random.default_rng(rng.getrandbits(64)).lognormal(0, error, BOARD.area)
    return likeliest(chart, densities(chart) * blur)


def honest_aim(name, fleets, seen):
    if name == "random":
        return lambda chart, rng: BOARD.everywhere & ~chart.fired
    if name == "learner":
        return learner(seen())
    if name == "told":
        # Hard, all but certain of the habit that the fleets do have.
        return lambda chart, rng: hard.targets(chart, ((fleets, 0.999),))
    if name.startswith("eye"):
        return partial(by_eye, int(name.removeprefix("eye")) / 100)
    if name == "half_helped":
        return lambda chart, rng: (SHOOTERS["exact"] if rng.random() < 0.5 else normal.targets)(chart)
    return lambda chart, rng: SHOOTERS[name](chart)


class Player(NamedTuple):
    """One shot in `one_in` is a peek: at `any` ship's square, or at the `subtle` one that looks likeliest."""

    aim: str
    peek: str = ""
    one_in: int = 5

    def __str__(self):
        return f"{self.aim}+{self.peek}/{self.one_in}" if self.peek else self.aim


GROUPS = {
    "honest": [Player(name) for name in ("random", "easy", "normal", "density", "learner")],
    "counting": [Player(name) for name in ("exact", "hard", "told")],
    "peekers": [
        Player("easy", "any"),
        Player("normal", "subtle"),
        Player("learner", "any"),
        Player("learner", "subtle"),
    ],
    "other_peekers": [Player("hard", "any"), Player("hard", "subtle"), Player("learner", "subtle", 10)],
    "people": [Player(name) for name in ("eye30", "eye15", "eye5", "half_helped")],
}
PLAYERS = {str(player): [player] for group in GROUPS.values() for player in group} | GROUPS


def play(layout, rules, aim, player, rng):
    """The player's shots, until the fleet is sunk or the opponent, who needs 35 to 70 shots, has won."""
    occupied = sum(layout)

    def targets(chart):
        if not player.peek or rng.randrange(player.one_in):
            return aim(chart, rng)
        if player.peek == "any":
            return occupied & ~chart.fired
        return likeliest(chart, densities(chart) * flags_of(BOARD, occupied))

    shots = islice(solitaire.shots(layout, rules, targets, rng), rng.randint(35, 70))
    return [FiredShot(chart, square, bool(occupied >> square & 1)) for chart, square in shots]


class Opponents:
    """The fleets of one kind. Every player meets the same ones, and learns from others like them."""

    def __init__(self, rules, fleets, seed):
        self.rules, self.fleets, self.seed = rules, fleets, f"{seed} {rules.name} {fleets}"
        self.favourite = leaning(rules, peoples_weight, Random(self.seed))
        self.fleet = cache(self._draw)

    def _draw(self, game):
        return draw_fleet(self.rules, self.fleets, self.favourite, Random(f"{self.seed} {game}"))

    def games(self, player, count, learning_games=LEARNING_GAMES):
        """What `weigh` takes."""
        rng = Random(f"{self.seed} {player}")
        aim = honest_aim(player.aim, self.fleets, lambda: map(self.fleet, range(-learning_games, 0)))
        return [
            (
                self.fleets if self.fleets in RIVALS else str(game),
                figures_of(play(layout, self.rules, aim, player, rng), layout),
            )
            for game, layout in enumerate(map(self.fleet, range(count)))
        ]


def report(fleets, player, pool, options):
    rng = Random(options.seed)
    accounts = [weigh(rng.sample(pool, options.games)) for _ in range(options.accounts)]
    scores = [account.hits_score for account in accounts]
    print(
        f"{fleets:10}{player!s:18}",
        f"hits: listed {fmean(account.knows_the_fleet for account in accounts):6.1%}",
        f"score {fmean(scores):5.2f} ± {pstdev(scores):.2f}",
        f"  agreement: listed {fmean(account.plays_like_a_program for account in accounts):6.1%}",
        f"mean {fmean(account.agreement or 0 for account in accounts):.2f}",
        flush=True,
    )


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("ruleset", choices=RANKED)
    parser.add_argument("--fleets", nargs="+", choices=FLEETS, default=FLEETS)
    parser.add_argument("--players", nargs="+", choices=PLAYERS, default=["honest", "peekers"])
    parser.add_argument("--pool", type=int, default=200)
    parser.add_argument("--games", type=int, default=50, help="of an account")
    parser.add_argument("--accounts", type=int, default=300)
    parser.add_argument("--seed", type=int, default=2)
    options = parser.parse_args()
    if options.pool < options.games:
        parser.error("The pool must hold at least an account's games.")
    clubs = {player: [] for name in options.players for player in PLAYERS[name]}
    for fleets in options.fleets:
        opponents = Opponents(RULESETS[options.ruleset].rules, fleets, options.seed)
        for player, club in clubs.items():
            if player.aim != "told" or (fleets in HABITS and fleets != "uniform"):
                pool = opponents.games(player, options.pool)
                report(fleets, player, pool, options)
                club += [(fleets, figures) for _, figures in pool]
    for player, club in clubs.items():
        if club and len(options.fleets) > 1:
            report("club", player, club, options)


if __name__ == "__main__":
    main()
