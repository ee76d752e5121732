"""Choose how Hard places its own fleet. The default seed is one on which no figure in the docs is measured.

python -m tests.bench.computer_placing classic 3,4 6,4 --levels normal density hard
"""

from argparse import ArgumentParser
from functools import partial

from ai.placing import Care, hide_fleet
from games.engine.rules import RANKED, RULESETS
from games.play.charts import empty_chart
from games.trials import scores, trial
from games.trials.shooters import SHOOTERS


def hide(rules, care, game, rng):
    return hide_fleet(empty_chart(rules), rng, care=care)


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("ruleset", choices=RANKED)
    parser.add_argument("cares", nargs="+", metavar="CANDIDATES[,TOUCHING_COST]")
    parser.add_argument("--levels", nargs="+", choices=SHOOTERS, default=["normal", "density", "hard"])
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=2000)
    parser.add_argument("--jobs", type=int, default=trial.cores())
    options = parser.parse_args()
    rules = RULESETS[options.ruleset].rules
    shooters = {level: SHOOTERS[level] for level in options.levels}
    for text in options.cares:
        care = Care(*map(int, text.split(",")))
        planned = trial.Trial(rules, shooters, partial(hide, rules, care), options.seed)
        results = scores.add_up(trial.run(planned, options.games, options.jobs))
        print(f"{text:8}", *(f"{name} {score}" for name, score in results.items()), sep="   ", flush=True)


if __name__ == "__main__":
    main()
