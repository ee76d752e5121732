"""`seabattle-bot`, and those of its commands that are short."""

import io
import json
import os
import shlex
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from seabattle_client._addresses import DEFAULT_URL
from seabattle_client._offline.fleets import Fleet
from seabattle_client._printable import printable
from seabattle_client._rulesets import as_json
from seabattle_client._signals import exit_on_termination
from seabattle_client._workbench import plot, scores
from seabattle_client._workbench.fleet_file import read_fleet_file
from seabattle_client._workbench.options import GAMES, read_options
from seabattle_client._workbench.real_games import RealGame, fetch, fleets_to_sink, is_on_a_service, own_seats
from seabattle_client._workbench.run import run
from seabattle_client._workbench.show import show, show_real_game
from seabattle_client._workbench.trial import GameFailed, Job, Trial, play_all
from seabattle_client.errors import SeaBattleError

INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    asked = read_options(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with exit_on_termination():
            {"new": _new, "test": _test, "show": _show, "run": run}[asked.command](asked)
    except (KeyboardInterrupt, BrokenPipeError):
        return INTERRUPTED
    except GameFailed as failure:
        print(failure, *getattr(failure, "__notes__", ()), sep="\n", file=sys.stderr)
        return 1
    except (SeaBattleError, OSError, ValueError) as error:
        print(f"seabattle-bot: {printable(error)}", file=sys.stderr)
        return 1
    return 0


def _new(asked: Namespace) -> None:
    named_so = asked.file and asked.file.suffix.lower() in (".js", ".mjs", ".cjs")
    javascript = asked.language == "javascript" or (named_so and not asked.language)
    starter = Path("bot.js" if javascript else "bot.py")
    path = asked.file or starter
    path = path if path.suffix else path.with_suffix(starter.suffix)
    bot = f"exec:node {shlex.quote(str(path))}" if javascript else str(path)
    try:
        with path.open("xb") as file:
            file.write((files(__package__) / "starters" / f"{starter}.txt").read_bytes())
    except FileExistsError:
        raise ValueError(f"{path} is already there. Name another file: seabattle-bot new FILE") from None
    print(printable(f"Wrote {path}. Next: seabattle-bot test hunt {shlex.quote(bot)}"))


def _test(asked: Namespace) -> None:
    if asked.plot:
        plot.check_plot(asked.plot)
    trial = _trial(asked)
    games = asked.games or len(trial.fleets) or GAMES
    jobs = [Job(trial, asked.bots) for _ in range(min(asked.jobs or _cores(), games))]
    columns = (BarColumn(), MofNCompleteColumn(), "games", TimeRemainingColumn(elapsed_when_finished=True))
    with Progress(*columns, console=Console(stderr=True), redirect_stdout=False) as progress:
        bar = progress.add_task("", total=games)
        shots = play_all(jobs, games, lambda: progress.advance(bar))
    for name in sorted({name for job in jobs for name in job.printers}):
        print(printable(f"What {name} printed is left out here. `show` has it."), file=sys.stderr)

    results = scores.add_up(asked.bots, shots, placing=bool(trial.against))
    if asked.json:
        setting = {"ruleset": trial.rules.name, "games": games, "seed": trial.seed, "against": trial.against}
        setting |= {"rules": as_json(trial.rules), "unit": trial.unit}
        print(json.dumps({"bots": [score.figures() for score in results], **setting}))
    else:
        print(scores.report(trial, results))
    if asked.plot:
        plot.draw(results, scores.title(trial, games), trial.unit, asked.plot)


def _show(asked: Namespace) -> None:
    if asked.real_game:
        for game in _real_games(_read(asked.real_game, asked), asked.real_game):
            show_real_game(game, own_seats([game], asked.user)[0] if asked.user else None)
    else:
        show(_trial(asked), asked.bot, asked.game)


def _read(source: str, asked: Namespace) -> list[Fleet | RealGame]:
    if is_on_a_service(source):
        return [fetch(source, asked.url or DEFAULT_URL, asked.user)]
    return read_fleet_file(source, asked.played_by)


def _real_games(found: list[Fleet | RealGame], source: str) -> list[RealGame]:
    games = [each for each in found if isinstance(each, RealGame)]
    if len(games) < len(found):
        raise ValueError(f"{source} has bare fleets. Give only records here, or only fleets to --fleets.")
    return games


def _trial(asked: Namespace) -> Trial:
    found = [] if asked.fleets is None else _read(asked.fleets, asked)
    rules, fleets = asked.played_by, [each for each in found if not isinstance(each, RealGame)]
    if len(fleets) < len(found):
        games = _real_games(found, asked.fleets)
        if asked.ruleset is None and asked.rules is None:
            rules = Counter(game.rules for game in games).most_common(1)[0][0]
        fleets = fleets_to_sink(games, rules, asked.user)
    against = asked.against or (["density"] if asked.placing else [])
    return Trial(rules, asked.seed, asked.timeout, fleets, asked.fleets, against, asked.rules_options)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
