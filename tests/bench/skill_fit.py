"""Fits what skill is measured with, and writes ai/skill/models.json: `python -m tests.bench.skill_fit`."""

import json
from pathlib import Path
from statistics import fmean

import numpy as np

from ai.skill import estimates
from ai.skill.choices import judge, prospects
from ai.skill.estimates import Model, estimate, measure
from games.engine.rules import RANKED, RULESETS
from tests.bench.skill_styles import FITTED, HELD_OUT, game

GAMES, GAMES_OF_HARD = 200, 60
# A weak style's own waste is noisy, so it has less say.
SAY = {"normal": 0.3, "easy": 0.1, "density, with lapses": 0.1}
# How much each shot's own balance counts, beside that of the rest of its game.
EACH_SHOT, RIDGE = 10, 0.1


def fit_weights(played):
    """So that from any shot on, expected misses match the progress, up to a factor for each style."""
    sums = {}
    for style, games in played.items():
        falls, misses = (
            [np.array([getattr(shot, name) for shot in each]) for each in games] for name in ("fall", "miss")
        )
        rows, wanted = (
            np.concatenate(
                [*(np.cumsum(each[::-1], 0) for each in parts), *(each * EACH_SHOT**0.5 for each in parts)]
            )
            for parts in (falls, misses)
        )
        sums[style] = (
            rows.T @ rows,
            rows.T @ wanted,
            sum(each.sum(0) for each in falls),
            sum(map(sum, misses)),
        )
    factor = dict.fromkeys(played, 1)
    for _ in range(4):
        square = sum(SAY.get(style, 1) * each[0] for style, each in sums.items())
        side = sum(SAY.get(style, 1) * each[1] / factor[style] for style, each in sums.items())
        weights = np.linalg.solve(square + RIDGE * np.eye(len(side)), side)
        rates = {style: each[3] / (each[2] @ weights) for style, each in sums.items()}
        factor = {style: rate / rates["expert"] for style, rate in rates.items()}
    return [round(weight, 5) for weight in weights.tolist()]


def fit(rules):
    games = {
        name: [game(rules, style, f"fit {name} {n}") for n in range(GAMES)] for name, style in FITTED.items()
    }
    played = {name: [[*filter(None, prospects(each))] for each in games[name]] for name in games}
    weights, hits = fit_weights(played), sum(rules.lengths)
    par = hits + float(played["expert"][0][0].before @ weights)
    searching = (
        par
        * sum(not chart.hits for each in games["expert"] for chart, _ in each)
        / sum(map(len, games["expert"]))
    )
    model = Model(
        weights,
        hits,
        rules.board.area,
        {"all": par, "searching": searching, "finishing": par - searching},
        {},
    )

    games["hard"] = [game(rules, HELD_OUT["hard"], f"fit hard {n}") for n in range(GAMES_OF_HARD)]
    for level in ("easy", "normal", "hard", "expert"):
        measures = [
            measure([*filter(None, judge(each, weights))], model, cut_short=False) for each in games[level]
        ]
        found = {part: estimate([*filter(None, measures)], model, part).shots for part in model.par}
        model.levels[level] = {part: round(shots, 2) for part, shots in found.items()}
        print(
            rules.name,
            level,
            model.levels[level],
            f"and by counting shots {fmean(map(len, games[level])):.1f}",
        )
    return model._replace(par={part: round(shots, 3) for part, shots in model.par.items()})._asdict()


if __name__ == "__main__":
    models = {name: fit(RULESETS[name].rules) for name in RANKED}
    Path(estimates.__file__).with_name("models.json").write_text(json.dumps(models) + "\n")
