"""What a trial's games add up to, as figures, a table or a plot."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from math import sqrt
from statistics import fmean, median, stdev

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from games.trials.trial import Game

Figures = dict[str, float | None]

# Yardsticks are dashed. The colours stay apart for colour-blind readers.
_LINES = {
    "easy": ("#009e73", "-"),
    "normal": ("#0072b2", "-"),
    "density": ("#222222", "--"),
    "exact": ("#cc79a7", "--"),
    "hard": ("#d55e00", "-"),
    "expert": ("#e69f00", "-"),
}


@dataclass
class Score:
    """One shooter's shots and turns in each game, and its seconds for each move."""

    shots: list[int] = field(default_factory=list)
    turns: list[int] = field(default_factory=list)
    seconds: "array[float]" = field(default_factory=lambda: array("f"))

    @property
    def mean(self) -> float:
        return fmean(self.shots)

    @property
    def stderr(self) -> float | None:
        """One game says nothing of the spread."""
        return stdev(self.shots) / sqrt(len(self.shots)) if len(self.shots) > 1 else None

    def milliseconds(self, percentile: float) -> float:
        return float(np.percentile(self.seconds, percentile)) * 1000

    def figures(self) -> Figures:
        return {
            "games": len(self.shots),
            "mean": self.mean,
            "stderr": self.stderr,
            "median": median(self.shots),
            "turns": fmean(self.turns),
            "move_ms_median": round(self.milliseconds(50), 4),
            "move_ms_p99": round(self.milliseconds(99), 4),
            "move_ms_max": round(self.milliseconds(100), 4),
        }

    def __str__(self) -> str:
        return f"{self.mean:.2f}" if self.stderr is None else f"{self.mean:.2f} ± {self.stderr:.2f}"


def add_up(games: Iterable[Game]) -> dict[str, Score]:
    scores: dict[str, Score] = defaultdict(Score)
    for game in games:
        for shooter, (shots, turns, seconds) in game.items():
            scores[shooter].shots.append(shots)
            scores[shooter].turns.append(turns)
            scores[shooter].seconds.extend(seconds)
    return dict(scores)


def table(scores: Mapping[str, Score]) -> str:
    rows = [("Level", "Mean shots", "Median", "Median move", "99th percentile", "Mean turns")]
    for level, score in scores.items():
        typical, slow = (f"{score.milliseconds(percentile):.3f} ms" for percentile in (50, 99))
        rows.append(
            (level, str(score), f"{median(score.shots):g}", typical, slow, f"{fmean(score.turns):.2f}")
        )
    several_shots = any(score.turns != score.shots for score in scores.values())
    return "\n".join(("{:<8}{:>14}{:>8}{:>14}{:>17}" + "{:>12}" * several_shots).format(*row) for row in rows)


def plot(scores: Mapping[str, Score], title: str, area: int) -> Figure:
    """Games won against shots, a curve for each level."""
    figure = Figure(figsize=(6.4, 4), dpi=130, layout="constrained")
    axes = figure.subplots()
    for level, score in scores.items():
        won = np.bincount(score.shots, minlength=area + 1).cumsum() / len(score.shots)
        colour, dashes = _LINES[level]
        axes.plot(won, dashes, color=colour, label=f"{level}: {score}", zorder=2 + (dashes == "--"))
    fewest = min(min(score.shots) for score in scores.values())
    axes.set(title=title, xlabel="Shots", ylabel="Games won within that many shots")
    axes.set(xlim=((fewest - 1) // 10 * 10, area), ylim=(0, 1.01))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)
    axes.legend(title="Mean shots", loc="lower right", frameon=False)
    return figure
