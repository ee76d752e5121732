"""How often each computer level beats each other, and the ratings that fit: seeded, and not timed."""

from itertools import combinations, product
from math import log10
from random import Random
from statistics import fmean

from games.engine.rules import AfterHit
from games.trials.placers import HIDDEN, by_habit
from games.trials.shooters import SHOOTERS
from games.trials.solitaire import shots
from tests.support.engine import RANKED_RULESETS

GAMES = 600
LEVELS = ("easy", "normal", "hard")
EASY_IS = 1500


def turns_needed(ruleset, shooter, target):
    """One figure for each of the target's fleets. Neither player's shots depend on the other's."""
    rng, rules = Random(f"{shooter} {target}"), ruleset.rules
    place, needed = by_habit(rules, HIDDEN if target in ("hard", "expert") else "uniform"), []
    for game in range(GAMES):
        layout = place(game, rng)
        hits = [sum(layout) >> square & 1 for _, square in shots(layout, rules, SHOOTERS[shooter], rng)]
        again = ruleset.against_player.after_hit is AfterHit.FIRE_AGAIN
        needed.append(hits.count(0) + 1 if again else len(hits))
    return needed


def gap(ruleset, weak, strong):
    duels = product(turns_needed(ruleset, strong, weak), turns_needed(ruleset, weak, strong))
    share = fmean(0.5 if ours == theirs else ours < theirs for ours, theirs in duels)
    print(f"{ruleset.rules.name}: {strong} beats {weak} in {share:.1%}", flush=True)
    return 400 * log10(share / (1 - share))


for name, ruleset in RANKED_RULESETS.items():
    above = dict.fromkeys(LEVELS, 0.0)
    for weak, strong in combinations(LEVELS, 2):
        share_of_gap = gap(ruleset, weak, strong) / len(LEVELS)  # Least squares, as every pair has met.
        above[strong] += share_of_gap
        above[weak] -= share_of_gap
    ratings = {level: EASY_IS + above[level] - above["easy"] for level in LEVELS}
    # Fitted after the others, whose ratings servers already hold and so must not move.
    ratings["expert"] = fmean(ratings[level] + gap(ruleset, level, "expert") for level in LEVELS)
    print(name, {level: round(rating) for level, rating in ratings.items()}, flush=True)
