"""Numbered games, the same for every bot. The seed and its number decide a game, whenever it is played."""

import shlex
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import ExitStack
from dataclasses import dataclass
from random import Random
from statistics import fmean

from seabattle_client._chart import Chart
from seabattle_client._offline.fleets import Fleet, random_fleet
from seabattle_client._offline.game import OfflineGame, turns_for
from seabattle_client._printable import printable, printable_lines
from seabattle_client._rulesets import Ruleset
from seabattle_client._workbench.bots import SEEDS, Contender, contender
from seabattle_client._workbench.process import BotFailed, NotStarted


class GameFailed(Exception):
    """The message is a report of many lines, already fit for a terminal."""

    def __init__(self, bot: Contender, error: BotFailed, where: str, chart: Chart | None = None) -> None:
        self.in_a_game = not isinstance(error, NotStarted)
        parts = [printable(f"{where}: {bot.name} {error}" if self.in_a_game else f"{bot.name} {error}")]
        if chart and self.in_a_game:
            parts += ["What it knew:", printable_lines(str(chart), "    ")]
        if output := bot.take_output().rstrip():
            parts += ["Its own output:", printable_lines(output, "    ")]
        super().__init__("\n".join(parts))


@dataclass(frozen=True)
class Trial:
    """With `against`, it is the bots' fleets that are tried, and those are the bots that fire at them."""

    rules: Ruleset
    seed: int
    timeout: float
    fleets: Sequence[Fleet] = ()
    fleet_file: str | None = None
    against: Sequence[str] = ()
    # The words on the command line that ask for these rules, and say whose records to read.
    rules_options: Sequence[str] = ()

    @property
    def unit(self) -> str:
        """What games are measured in. Where a turn has several shots, it is turns that win them."""
        return "shots" if self.rules.shots == 1 else "turns"

    def fleet(self, game: int) -> Fleet:
        if self.fleets:
            return self.fleets[(game - 1) % len(self.fleets)]
        return random_fleet(self.rules, Random(f"{self.seed} {game} fleet"))

    def fleet_of(self, bot: Contender, game: int) -> Fleet:
        try:
            fleet = bot.place(game_id(game), self.rules, self.seed_for(game, "placing"))
            bot.forget(game_id(game))
        except BotFailed as error:
            raise GameFailed(bot, error, f"Game {game}, placing") from None
        return fleet or self.fleet(game)

    def seed_for(self, game: int, purpose: str = "shots") -> int:
        return Random(f"{self.seed} {game} {purpose}").randrange(1, SEEDS)

    def needed(self, bot: Contender, fleet: Fleet, game: int) -> int:
        """The shots or turns, as `unit` says, that the bot takes to sink the fleet."""
        moves = []
        try:
            for squares in bot.sink(game_id(game), self.rules, fleet, self.seed_for(game)):
                moves.append(squares)
        except BotFailed as error:
            so_far, again = OfflineGame(self.rules, fleet=fleet), iter(moves)
            for _ in moves:
                so_far.move(lambda chart: next(again))
            raise GameFailed(bot, error, f"Game {game}, shot {len(so_far.shots) + 1}", so_far.chart) from None
        return turns_for(self.rules, sum(map(len, moves)))

    def command_to_show(self, bot: str, game: int) -> str:
        words = [
            "seabattle-bot",
            "show",
            bot,
            "--game",
            str(game),
            f"--seed={self.seed}",
            *self.rules_options,
        ]
        if self.fleet_file:
            words += ["--fleets", self.fleet_file]
        if self.against:
            words += ["--placing", *(word for name in self.against for word in ("--against", name))]
        return printable(shlex.join(words))


def game_id(game: int) -> str:
    return f"offline-{game}"


class Job:
    """A process for each bot, and a thread of ours that plays games with them, one after another."""

    def __init__(self, trial: Trial, names: Sequence[str]) -> None:
        self._trial = trial
        self._tried = [contender(name, trial.timeout) for name in names]
        self._shooters = [contender(name, trial.timeout) for name in trial.against]
        self.bots = self._tried + self._shooters
        self.printers: set[str] = set()

    def play(self, game: int) -> list[float]:
        """The shots or turns that each bot needed, or that were needed against it."""
        trial, row = self._trial, []
        fleet = () if self._shooters else trial.fleet(game)
        for bot in self._tried:
            try:
                target = fleet or trial.fleet_of(bot, game)
                row.append(fmean([trial.needed(each, target, game) for each in self._shooters or [bot]]))
            except GameFailed as failure:
                if failure.in_a_game:
                    failure.add_note(f"To see it again: {trial.command_to_show(bot.name, game)}")
                raise
        self.printers.update(bot.name for bot in self.bots if bot.take_output())
        return row


def play_all(jobs: Sequence[Job], games: int, on_game: Callable[[], object]) -> list[list[float]]:
    """For each bot, its shots or turns in each game."""
    rows: dict[int, list[float]] = {}
    numbers: Iterator[int] = iter(range(1, games + 1))

    def work(job: Job) -> None:
        with ExitStack() as stack:
            for bot in job.bots:
                stack.enter_context(bot)
            for game in numbers:
                rows[game] = job.play(game)
                on_game()

    with ThreadPoolExecutor(len(jobs)) as threads:
        try:
            for ended in wait([threads.submit(work, job) for job in jobs], return_when=FIRST_EXCEPTION).done:
                ended.result()
        finally:
            for job in jobs:
                for bot in job.bots:
                    bot.kill()
    return [list(column) for column in zip(*(rows[game] for game in sorted(rows)), strict=True)]
