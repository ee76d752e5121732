"""A level as a fresh worker plays it: CPU time for each move, and peak memory. Have Numba's cache warm.

python -m tests.bench.computer_moves --games 100 --level expert

Expert plays one person, whom it remembers.
"""

import resource
import sys
from argparse import ArgumentParser
from random import Random
from statistics import median
from time import process_time

from ai import placing, players
from games.play.charts import empty_chart
from games.trials import placers, scores, trial
from tests.support.engine import RANKED_RULESETS

# Milliseconds by percentile, and megabytes.
LIMITS = {"hard": ({50: 10, 99: 300}, 500), "expert": ({99: 1000}, 600)}


def milliseconds(work, *arguments):
    start = process_time()
    work(*arguments)
    return (process_time() - start) * 1000


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--level", choices=LIMITS, default="hard")
    options = parser.parse_args()
    most_ms, most_megabytes = LIMITS[options.level]
    openings = [empty_chart(ruleset.rules) for ruleset in RANKED_RULESETS.values()]
    print(f"warm-up: {milliseconds(players.warm_up, openings):.0f} ms")
    within = True
    for name, ruleset in RANKED_RULESETS.items():
        rules, rng = ruleset.rules, Random(options.seed)
        shooters, placer = {options.level: players.LEVELS[options.level]}, placers.by_habit(rules, "uniform")
        planned = trial.Trial(rules, shooters, placer, options.seed, human=True, remember=True)
        score = scores.add_up(trial.run(planned, options.games, jobs=1))[options.level]
        within &= all(score.milliseconds(percentile) <= most for percentile, most in most_ms.items())
        print(
            f"{name}: median {score.milliseconds(50):.2f} ms, 99th percentile {score.milliseconds(99):.0f} ms"
            f", slowest {score.milliseconds(100):.0f} ms"
        )
        hiding = [milliseconds(placing.hide_fleet, empty_chart(rules), rng) for _ in range(200)]
        print(f"{name}: hiding a fleet, median {median(hiding):.2f} ms, slowest {max(hiding):.2f} ms")
    # Linux counts in kibibytes, macOS in bytes.
    peak = (
        resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    )
    print(f"peak memory: {peak:.0f} MB")
    if not within or peak > most_megabytes:
        sys.exit(f"Over a limit: {most_ms} ms by percentile, or {most_megabytes} MB.")


if __name__ == "__main__":
    main()
