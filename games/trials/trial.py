"""Many games, spread over processes. The results depend on the seed and not on the spreading."""

import os
import signal
from array import array
from collections.abc import Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from random import Random
from time import process_time
from typing import NamedTuple

from ai.chart import Chart
from ai.opponent import MOST_FLEETS, Layout, Opponent
from ai.players import Aim
from core.board import Square, any_of
from games.engine.rules import Rules
from games.play.charts import empty_chart
from games.trials.placers import Placer
from games.trials.shooters import KNOWING, SALVOS
from games.trials.solitaire import calls


class Played(NamedTuple):
    """`seconds` is the CPU time that each shot, or each salvo, took to choose."""

    shots: int
    turns: int
    seconds: "array[float]"


# By shooter.
Game = dict[str, Played]

_MOST_GAMES_A_BATCH = 20


@dataclass(frozen=True)
class Trial:
    """Every shooter meets the same fleets. With `remember` they are one opponent's, game after game."""

    rules: Rules
    shooters: Mapping[str, Aim]
    placer: Placer
    seed: int
    human: bool = False
    remember: bool = False
    _drawn: dict[int, Layout] = field(default_factory=dict, init=False)

    def warm_up(self) -> None:
        """As a worker does before its first game, so that no move is charged for it."""
        for aim in self.shooters.values():
            aim(empty_chart(self.rules))

    def play(self, game: int) -> Game:
        *earlier, layout = self._fleets(max(game - MOST_FLEETS, 0) if self.remember else game, game)
        known = {"opponent": Opponent(self.human, tuple(earlier))}
        return {
            name: self._sink(
                layout, name, known if name in KNOWING else {}, Random(f"{self.seed} {game} shots")
            )
            for name in self.shooters
        }

    def _fleets(self, first: int, last: int) -> list[Layout]:
        """The earlier ones are drawn again if another process played them, and kept for the next game."""
        fleets = {
            game: self._drawn.get(game) or self.placer(game, Random(f"{self.seed} {game} fleet"))
            for game in range(first, last + 1)
        }
        self._drawn.clear()
        self._drawn.update(fleets)
        return list(fleets.values())

    def _sink(self, layout: Layout, shooter: str, known: dict[str, Opponent], rng: Random) -> Played:
        seconds = array("f")

        def timed(chart: Chart, size: int) -> list[Square]:
            start = process_time()
            if size == 1:
                squares = [any_of(self.shooters[shooter](chart, **known), rng)]
            else:
                squares = SALVOS[shooter](chart, size, rng, **known)
            seconds.append(process_time() - start)
            return squares

        made = list(calls(layout, self.rules, timed))
        return Played(sum(len(called.squares) for called in made), made[-1].turn, seconds)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run(trial: Trial, games: int, jobs: int) -> Iterator[Game]:
    """The games in order, as they finish."""
    trial.warm_up()
    jobs = min(jobs, games)
    if jobs == 1:
        yield from map(trial.play, range(games))
        return
    pool = ProcessPoolExecutor(jobs, initializer=_start_process, initargs=(trial,))
    try:
        batch = min(games // (4 * jobs) + 1, _MOST_GAMES_A_BATCH)
        yield from pool.map(_play, range(games), chunksize=batch)
    finally:
        pool.shutdown(cancel_futures=True)


# A process is handed the trial once, since it may hold a whole file of fleets.
_trial: Trial


def _start_process(trial: Trial) -> None:
    global _trial
    _trial = trial
    # Ctrl-C reaches every process. The parent alone acts on it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    trial.warm_up()


def _play(game: int) -> Game:
    return _trial.play(game)
