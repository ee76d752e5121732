"""`--plot`. It alone needs matplotlib, which is too heavy to install for everyone."""

import os
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from seabattle_client._workbench.scores import Score

TYPES = (".png", ".svg", ".pdf", ".jpg", ".jpeg")


def check_plot(path: Path) -> None:
    """Before playing, so that a slip does not cost a long run."""
    if path.suffix.lower() not in TYPES:
        raise ValueError(f"--plot takes a file whose name ends in one of {', '.join(TYPES)}, not {path}.")
    if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
        raise ValueError(f"Cannot write {path}. Check that its folder exists, and is yours to write in.")
    if find_spec("matplotlib") is None:
        raise ValueError(
            "--plot needs matplotlib: run `uv pip install matplotlib`, or `pip install matplotlib`."
        )


def draw(scores: Sequence[Score], title: str, unit: str, path: Path) -> None:
    """Fleets sunk against shots or turns, a curve for each bot."""
    from matplotlib import rc_context, style
    from matplotlib.figure import Figure
    from matplotlib.ticker import PercentFormatter

    # A bot's name may have a dollar sign in it.
    with style.context("tableau-colorblind10"), rc_context({"text.parse_math": False}):
        figure = Figure(figsize=(6.4, 4), dpi=130, layout="constrained")
        axes = figure.subplots()
        curves = [axes.ecdf(score.shots) for score in scores]
        axes.set(title=title, xlabel=unit.title(), ylabel=f"Fleets sunk within that many {unit}")
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.grid(alpha=0.25)
        axes.legend(curves, [f"{score.label}: {score}" for score in scores], title=f"Mean {unit}")
        figure.savefig(path)
