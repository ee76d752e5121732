"""Choose Hard's priors. The default seed is one on which no figure in the docs is measured.

python -m tests.bench.computer_priors alone classic --games 400
python -m tests.bench.computer_priors scaled classic --games 4000 --habits uniform
"""

from argparse import ArgumentParser
from functools import partial

from ai import hard, normal
from ai.habits import HABITS
from games.engine.rules import RANKED, RULESETS
from games.trials import placers, scores, trial

TRIAL_PRIOR = 0.02


def alone(rules, habit, options):
    """Does weighing this habit, and no other, save shots against it?"""
    return {
        "normal": normal.targets,
        "unweighed": partial(hard.targets, priors=()),
        "weighed": partial(hard.targets, priors=((habit, TRIAL_PRIOR),)),
    }


def scaled(rules, habit, options):
    """What do larger or smaller priors save against habits, and cost against uniform fleets?"""
    priors = hard.PRIORS[rules.may_touch]
    return {
        f"x{scale:g}": partial(
            hard.targets, priors=tuple((name, prior * scale) for name, prior in priors if scale)
        )
        for scale in options.scales
    }


def main():
    questions = {"alone": alone, "scaled": scaled}
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("question", choices=questions)
    parser.add_argument("ruleset", choices=RANKED)
    parser.add_argument("--habits", nargs="+", choices=HABITS, default=list(HABITS)[1:])
    parser.add_argument("--scales", nargs="+", type=float, default=[0.5, 1, 2])
    parser.add_argument("--games", type=int, default=400)
    parser.add_argument("--seed", type=int, default=1000)
    parser.add_argument("--jobs", type=int, default=trial.cores())
    options = parser.parse_args()
    rules = RULESETS[options.ruleset].rules
    for habit in options.habits:
        shooters = questions[options.question](rules, habit, options)
        planned = trial.Trial(rules, shooters, placers.by_habit(rules, habit), options.seed)
        results = scores.add_up(trial.run(planned, options.games, options.jobs))
        print(f"{habit:8}", *(f"{name} {score}" for name, score in results.items()), sep="   ", flush=True)


if __name__ == "__main__":
    main()
