"""What a trial's games add up to."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from math import sqrt
from statistics import fmean, median, stdev

import numpy as np

from games.arena.trial import Game

Figures = dict[str, float | None]


@dataclass
class Score:
    """One shooter's shots in each game, and its seconds for each move."""

    shots: list[int] = field(default_factory=list)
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
            "move_ms_median": round(self.milliseconds(50), 4),
            "move_ms_p99": round(self.milliseconds(99), 4),
            "move_ms_max": round(self.milliseconds(100), 4),
        }

    def __str__(self) -> str:
        return f"{self.mean:.2f}" if self.stderr is None else f"{self.mean:.2f} ± {self.stderr:.2f}"


def add_up(games: Iterable[Game]) -> dict[str, Score]:
    scores: dict[str, Score] = defaultdict(Score)
    for game in games:
        for shooter, seconds in game.items():
            scores[shooter].shots.append(len(seconds))
            scores[shooter].seconds.extend(seconds)
    return dict(scores)


def table(scores: Mapping[str, Score]) -> str:
    rows = [("Level", "Mean shots", "Median", "Median move", "99th percentile")]
    for level, score in scores.items():
        typical, slow = (f"{score.milliseconds(percentile):.3f} ms" for percentile in (50, 99))
        rows.append((level, str(score), f"{median(score.shots):g}", typical, slow))
    return "\n".join("{:<8}{:>14}{:>8}{:>14}{:>17}".format(*row) for row in rows)
