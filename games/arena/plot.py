"""Games won against shots, a curve for each level."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from ai.board import AREA
from games.arena.scores import Score

# Yardsticks are dashed. The colours stay apart for colour-blind readers.
_LINES = {
    "easy": ("#009e73", "-"),
    "normal": ("#0072b2", "-"),
    "density": ("#222222", "--"),
    "exact": ("#cc79a7", "--"),
    "hard": ("#d55e00", "-"),
}


def draw(scores: Mapping[str, Score], title: str) -> Figure:
    figure = Figure(figsize=(6.4, 4), dpi=130, layout="constrained")
    axes = figure.subplots()
    for level, score in scores.items():
        won = np.bincount(score.shots, minlength=AREA + 1).cumsum() / len(score.shots)
        colour, dashes = _LINES[level]
        axes.plot(won, dashes, color=colour, label=f"{level}: {score}", zorder=2 + (dashes == "--"))
    fewest = min(min(score.shots) for score in scores.values())
    axes.set(title=title, xlabel="Shots", ylabel="Games won within that many shots")
    axes.set(xlim=((fewest - 1) // 10 * 10, AREA), ylim=(0, 1.01))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)
    axes.legend(title="Mean shots", loc="lower right", frameon=False)
    return figure
