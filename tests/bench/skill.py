"""Whether skill tells the truth about styles that it was not fitted on: `python -m tests.bench.skill`.

It is seeded, and takes about half an hour. Given a folder, it keeps its games there for a rerun.
"""

import pickle
import sys
from functools import partial
from pathlib import Path
from random import Random
from statistics import correlation, fmean, stdev
from tempfile import mkdtemp
from typing import NamedTuple

from ai.skill.choices import judge
from ai.skill.estimates import MODELS, difference, estimate, measure
from games.engine.rules import RANKED, RULESETS
from games.ratings.glicko import Strength, rate
from games.trials.placers import by_habit
from tests.bench.skill_styles import FITTED, HELD_OUT, faulty, game

POOL, COUNTED, PLAYERS = 200, 4000, 1200
# Hard takes a hundred times as long as the others, so its truth is from docs/building/arena.md.
# In `ten_ship` it is level with Expert there.
HARD = {"classic": 44.77, "ten_ship": 55.71}
BOTS = {
    "density": FITTED["density"],
    "diagonals": HELD_OUT["diagonals"],
    "row by row": HELD_OUT["row by row"],
}
STYLES = HELD_OUT | BOTS
# These fire even where no ship fits, which in `ten_ship` costs more than all else.
CARELESS = ("blind checkerboard", "easy, with lapses")
KEPT = Path(sys.argv[1] if sys.argv[1:] else mkdtemp())


class Played(NamedTuple):
    """A game to its end: each shot's choice, and whether it hit."""

    choices: list
    hits: list


def kept(name, make):
    path = KEPT / f"{name}.pickle"
    if not path.exists():
        path.write_bytes(pickle.dumps(make()))
    return pickle.loads(path.read_bytes())


def pool(ruleset, style, habit="uniform", size=POOL):
    rules = RULESETS[ruleset].rules

    def play(number):
        shots = game(rules, STYLES[style], f"{style} {number}", lambda _, rng: by_habit(rules, habit)(0, rng))
        misses = [chart.misses for chart, _ in shots]
        hits = [before == after for before, after in zip(misses, [*misses[1:], misses[-1]], strict=True)]
        return judge(shots, MODELS[ruleset].weights), hits

    return [Played(*each) for each in kept(f"{ruleset} {style} {habit}", lambda: [*map(play, range(size))])]


def truth(ruleset, style):
    """By counting shots, in other games."""
    play = partial(game, RULESETS[ruleset].rules, STYLES[style])
    counted = partial(fmean, (len(play(f"truth {number}")) for number in range(COUNTED)))
    return HARD[ruleset] if style == "hard" else kept(f"{ruleset} {style} truth", counted)


def duel(ruleset, first, second):
    """Whether the first wins, and the measure of each, as far as they got."""
    again = RULESETS[ruleset].against_player.after_hit == "fire_again"
    fired, turn, games = [0, 0], 0, (first, second)
    while fired[0] < len(first.hits) and fired[1] < len(second.hits):
        fired[turn] += 1
        turn = turn if again and games[turn].hits[fired[turn] - 1] else 1 - turn
    measures = [
        measure([*filter(None, each.choices[:shots])], MODELS[ruleset], cut_short=shots < len(each.hits))
        for each, shots in zip(games, fired, strict=True)
    ]
    return fired[0] == len(first.hits), measures


def ladder(ruleset, pools, rounds, order_by=None):
    """Yields each player's style, rating and measures after each round. Near ratings meet."""
    rng = Random(1)
    styles = [[*pools][number % len(pools)] for number in range(PLAYERS)]
    games = [rng.sample(pools[style], rounds) for style in styles]
    ratings, measures = [Strength()] * PLAYERS, [[] for _ in styles]
    for number in range(rounds):
        near = order_by or (lambda player: ratings[player].rating + rng.gauss(0, 70))
        order = sorted(range(PLAYERS), key=near)
        for pair in zip(order[::2], order[1::2], strict=True):
            one, other = rng.sample(pair, 2)
            won, found = duel(ruleset, games[one][number], games[other][number])
            ratings[one], ratings[other] = (
                rate(ratings[one], [(ratings[other], won)]),
                rate(ratings[other], [(ratings[one], 1 - won)]),
            )
            for player, each in zip((one, other), found, strict=True):
                measures[player] += [each] if each else []
        yield styles, ratings, measures


def accuracy(ruleset, pools, truths):
    model = MODELS[ruleset]
    for number, (styles, ratings, measures) in enumerate(ladder(ruleset, pools, 50), 1):
        if number not in (1, 5, 25, 50):
            continue
        known = [(style, estimate(own, model)) for style, own in zip(styles, measures, strict=True) if own]
        by_skill = correlation([truths[style] for style, _ in known], [each.shots for _, each in known])
        by_rating = correlation([truths[style] for style in styles], [-each.rating for each in ratings])
        held = [abs(each.shots - truths[style]) <= each.reach for style, each in known]
        reach = fmean(each.reach for _, each in known)
        best = [(truths[style], each.shots) for style, each in known if style not in CARELESS]
        print(f"   without the careless: skill {correlation(*zip(*best, strict=True)):.2f}")
        print(f"{number}: skill {by_skill:.2f}, rating {by_rating:.2f}, held {fmean(held):.1%} ±{reach:.1f}")
    for style in sorted(truths, key=truths.get):
        found = [each for name, each in known if name == style]
        held = fmean(abs(each.shots - truths[style]) <= each.reach for each in found)
        print(
            f"  {style}: {truths[style]:.1f}, as {fmean(each.shots for each in found):.1f}, held {held:.0%}"
        )


def skill_in(ruleset, games, opponents, rng):
    measures = [duel(ruleset, each, rng.choice(opponents))[1][0] for each in games]
    return estimate([*filter(None, measures)], MODELS[ruleset])


def three_worse(ruleset, bot, finishing):
    """Names a version that needs 3 more shots. Its share of faults is scaled from a trial, by counting."""
    name = f"{bot}, {'finishing' if finishing else 'searching'} badly"
    trial = 0.25 if finishing else 0.4
    STYLES[f"{name}, on trial"] = partial(faulty, STYLES[bot], finishing, trial)
    gap = truth(ruleset, f"{name}, on trial") - truth(ruleset, bot)
    STYLES[name] = partial(faulty, STYLES[bot], finishing, trial * 3 / gap)
    return name


def versions(ruleset, pools):
    rng, everyone = Random(2), [each for games in pools.values() for each in games]

    def gaps(worse, better):
        for _ in range(300):
            games = rng.sample(worse, 40)
            others = games[20:] if better is worse else rng.sample(better, 20)
            yield difference(*(skill_in(ruleset, each, everyone, rng) for each in (games[:20], others)))

    for bot, finishing in zip(BOTS, (False, True, False), strict=True):
        worse = three_worse(ruleset, bot, finishing)
        games = pool(ruleset, bot)
        told = fmean(gap.shots > gap.reach for gap in gaps(pool(ruleset, worse), games))
        alarms = fmean(abs(gap.shots) > gap.reach for gap in gaps(games, games))
        counted = truth(ruleset, worse) - truth(ruleset, bot)
        print(f"  {worse}, by {counted:.1f}: told {told:.0%}. From itself: {alarms:.0%}")


def habits(ruleset, truths):
    for style in ("hard", "diagonals", "tiring"):
        for habit in ("ring", "people", "hidden"):
            games = pool(ruleset, style, habit, 50)
            found = skill_in(ruleset, games, pool(ruleset, style), Random(3))
            print(f"  {style} ({truths[style]:.1f}) against {habit}: {found.shots:.1f} ±{found.reach:.1f}")


def pairing_by_skill(ruleset, pools, truths):
    """One in seven has played badly on purpose beforehand, and so is paired as the worst would be."""
    rng, styles = Random(4), [[*pools][number % len(pools)] for number in range(PLAYERS)]
    shown = [max(truths.values()) if player % 7 == 0 else truths[styles[player]] for player in range(PLAYERS)]
    for name, order_by in {"rating": None, "skill": lambda player: shown[player] + rng.gauss(0, 1)}.items():
        *_, (_, ratings, _) = ladder(ruleset, pools, 10, order_by)
        liars, honest = (
            [each.rating for n, each in enumerate(ratings) if (n % 7 == 0) == lies] for lies in (1, 0)
        )
        error = stdev(liars) / len(liars) ** 0.5
        print(f"paired by {name}, playing badly gains {fmean(liars) - fmean(honest):.0f} ±{error:.0f}")


if __name__ == "__main__":
    for ruleset in RANKED:
        pools = {style: pool(ruleset, style) for style in HELD_OUT}
        truths = {style: truth(ruleset, style) for style in HELD_OUT}
        print(ruleset, flush=True)
        accuracy(ruleset, pools, truths)
        versions(ruleset, pools)
        habits(ruleset, truths)
        pairing_by_skill(ruleset, pools, truths)
