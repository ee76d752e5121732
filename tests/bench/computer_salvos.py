"""What a hit is worth in a salvo: `python -m tests.bench.computer_salvos [GAMES]`.

Each pair of worths plays `salvo` against the pair in use, firing first in half of the games. A duel is
needed, since sinking a ship early takes a shot from its owner. Expert's quick estimate gives the chances.
"""

import sys
from random import Random

from ai import salvos
from ai.counting.positions import positions_of
from ai.expert.estimate import estimate
from games.engine.layouts import random_layout
from games.engine.rules import SALVO
from games.trials.solitaire import chart_of

TRIED = [(0.25, 0.25), (0.5, 0), (1, 0.5), (1, 1), (2, 0.5), (2, 1), (4, 1)]


def wins(worths, seed):
    rng, seat, fired = Random(seed), seed % 2, [0, 0]
    layouts = [random_layout(SALVO.rules, rng) for _ in range(2)]
    while own := chart_of(layouts[seat], fired[seat], SALVO.rules).afloat:
        chart = chart_of(layouts[1 - seat], fired[1 - seat], SALVO.rules)
        _, unhit, wounded = estimate(chart, 1.0 * positions_of(chart).allowed(chart), apart=False)
        squares = salvos.spread(chart, unhit + wounded, len(own), rng, worths=(worths, salvos.WORTHS)[seat])
        seat = 1 - seat
        fired[seat] |= sum(1 << square for square in squares)
    return seat == 1


if __name__ == "__main__":
    games = int(sys.argv[1]) if sys.argv[1:] else 2000
    for worths in TRIED:
        won = sum(wins(worths, seed) for seed in range(games)) / games
        print(f"{worths} against {salvos.WORTHS}: wins {won:.1%} ± {0.5 / games**0.5:.1%}", flush=True)
