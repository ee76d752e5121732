"""What a trial's games add up to, as figures and in words."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist, fmean, stdev
from typing import Any

from seabattle_client._offline.layouts import is_crowded
from seabattle_client._printable import printable
from seabattle_client._rules_in_words import rules_in_words
from seabattle_client._rulesets import CUSTOM
from seabattle_client._workbench.trial import Trial

WORST_GAMES = 3

# Student's t at 97.5%, for the degrees of freedom at which its series is not yet good to three places.
_SMALL_T = {1: 12.7062, 2: 4.3027, 3: 3.1824, 4: 2.7764, 5: 2.5706, 6: 2.4469, 7: 2.3646}


@dataclass(frozen=True)
class Score:
    """`label` tells apart two bots of one `name`. One game gives no `stderr` and no `interval`.

    `shots` has a figure for each game, which counts turns if that is the trial's unit.
    """

    name: str
    label: str
    shots: Sequence[float]
    mean: float
    stderr: float | None
    difference: float
    interval: tuple[float, float] | None
    worst: list[int]

    def figures(self) -> dict[str, Any]:
        fields = ("name", "mean", "stderr", "difference", "interval", "worst")
        return {field: getattr(self, field) for field in fields}

    def __str__(self) -> str:
        return f"{self.mean:.2f}" if self.stderr is None else f"{self.mean:.2f} ± {self.stderr:.2f}"


def add_up(names: Sequence[str], columns: Sequence[Sequence[float]], *, placing: bool) -> list[Score]:
    scores = []
    for index, (name, shots) in enumerate(zip(names, columns, strict=True)):
        gaps = [own - first for own, first in zip(shots, columns[0], strict=True)]
        gap, error = fmean(gaps), _stderr(gaps)
        margin = None if error is None else error * t_quantile(len(gaps) - 1)
        ranked = sorted(enumerate(shots, 1), key=lambda game: game[1], reverse=not placing)
        scores.append(
            Score(
                name=name,
                label=printable(name if names.count(name) == 1 else f"{name} ({index + 1})"),
                shots=shots,
                mean=fmean(shots),
                stderr=_stderr(shots),
                difference=gap,
                interval=None if margin is None else (gap - margin, gap + margin),
                worst=[game for game, _ in ranked[:WORST_GAMES]],
            )
        )
    return scores


def t_quantile(freedom: int) -> float:
    """How many standard errors make half of a 95% interval, by the Cornish-Fisher series."""
    z = NormalDist().inv_cdf(0.975)
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
    )
    return _SMALL_T.get(freedom) or sum(term / freedom**power for power, term in enumerate(terms))


def title(trial: Trial, games: int) -> str:
    drawn = "nearly uniform" if is_crowded(trial.rules) else "uniform"
    fleets = "their own" if trial.against else "given" if trial.fleets else drawn
    return f"{trial.rules.name}, {fleets} fleets, {games:,} game{'s' * (games > 1)}, seed {trial.seed}"


def report(trial: Trial, scores: Sequence[Score]) -> str:
    unit = trial.unit
    measure = f"{unit.title()} to sink a fleet: fewer is better."
    if trial.against:
        measure = printable(
            f"{unit.title()} that {' and '.join(trial.against)} took to sink each: more is better."
        )
    width = max(len(label) for label in ["Bot", *(score.label for score in scores)])
    lines = [
        title(trial, len(scores[0].shots)),
        *(rules_in_words(trial.rules) if trial.rules.name == CUSTOM else ()),
        measure,
        "",
        f"{'Bot':{width}}  {'Mean ' + unit:>13}  Worst games",
    ]
    for score in scores:
        worst = ", ".join(f"{game} ({score.shots[game - 1]:g} {unit})" for game in score.worst)
        lines.append(f"{score.label:{width}}  {score!s:>13}  {worst}")
    if scores[1:]:
        lines += [
            "",
            *(_verdict(score, scores[0], unit, placing=bool(trial.against)) for score in scores[1:]),
        ]
    commands = dict.fromkeys(trial.command_to_show(score.name, score.worst[0]) for score in scores)
    return "\n".join([*lines, "", "To watch the worst game:", *(f"  {command}" for command in commands)])


def _verdict(score: Score, first: Score, unit: str, *, placing: bool) -> str:
    if score.interval is None:
        return f"One game cannot tell {score.label} from {first.label}."
    if score.shots == first.shots:
        return f"{score.label} is no different from {first.label}: the {unit} were equal in every game."
    low, high = score.interval
    interval = f"95% interval {low:+.2f} to {high:+.2f}"
    if low <= 0 <= high:
        return (
            f"{score.label} shows no clear difference from {first.label}: "
            f"{score.difference:+.2f} {unit} ({interval}). More --games may tell."
        )
    verdict = "better" if (score.difference > 0) == placing else "worse"
    gap = f"{abs(score.difference):.2f} {'more' if score.difference > 0 else 'fewer'} {unit}"
    return f"{score.label} is {verdict} than {first.label}: {gap} ({interval})."


def _stderr(values: Sequence[float]) -> float | None:
    return stdev(values) / sqrt(len(values)) if len(values) > 1 else None
