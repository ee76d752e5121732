"""How long it takes to draw a layout from the secure source, by CPU time.

python -m tests.bench.fleets
"""

import time
from statistics import mean, quantiles

from games.engine.fleets import random_fleet
from games.play.store import CHANCE
from tests.support.engine import RANKED_RULESETS

DRAWS = 2000


def milliseconds(rules):
    started = time.process_time()
    random_fleet(rules, CHANCE)
    return (time.process_time() - started) * 1000


def main():
    for name, ruleset in RANKED_RULESETS.items():
        taken = [milliseconds(ruleset.rules) for _ in range(DRAWS)]
        print(f"{name:10} mean {mean(taken):.3f} ms   99th percentile {quantiles(taken, n=100)[-1]:.3f} ms")


if __name__ == "__main__":
    main()
