"""`arena`: how many shots the computer players need."""

import json
import os
import sys
from argparse import ArgumentParser, ArgumentTypeError
from concurrent.futures import BrokenExecutor
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from tqdm import tqdm

from ai.opponent import Layout
from core.api.inputs import fold, read
from core.problems import Problem
from games.engine.rules import DEFAULT_RULESET, RULESETS, Rules
from games.play.api.rules import ChoiceOfRules, chosen_ruleset
from games.trials import placers, scores, trial
from games.trials.fleet_file import BadFleets, read_fleets
from games.trials.shooters import SHOOTERS

DEFAULT_GAMES = 1000
DEFAULT_LEVELS = ("easy", "normal", "density", "hard")
PLOT_TYPES = (".png", ".svg", ".pdf", ".jpg", ".jpeg")
INTERRUPTED = 130


class Command(BaseCommand):
    help = "Play the computer against many fleets and report the shots that it needs. Uses no database."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--ruleset", type=fold, choices=RULESETS, default=DEFAULT_RULESET)
        parser.add_argument(
            "--rules",
            metavar="JSON",
            help='House rules as in the API, such as {"shots": 3}, or a file that has them.',
        )
        parser.add_argument(
            "--level",
            type=fold,
            choices=SHOOTERS,
            nargs="+",
            action="extend",
            help=f"One or more; by default {', '.join(DEFAULT_LEVELS)}. Two are yardsticks: "
            "density counts each ship on its own, and exact is hard without its habits.",
        )
        parser.add_argument(
            "--games", type=_positive, help=f"For each level; by default {DEFAULT_GAMES}, or one a fleet."
        )
        parser.add_argument("--seed", type=int, default=1, help="The same seed gives the same games.")
        source = parser.add_mutually_exclusive_group()
        source.add_argument(
            "--habit",
            type=fold,
            choices=placers.PLACINGS,
            help=f"How fleets are placed; by default uniform. Hard's own are {placers.HIDDEN}, "
            f"and {placers.PEOPLE} is a model of people's.",
        )
        source.add_argument(
            "--fleets",
            metavar="FILE",
            help="Play these fleets in turn: each a JSON list of ships as in the API, on one line or many. "
            "- is standard input.",
        )
        parser.add_argument(
            "--opponent",
            type=fold,
            choices=("bot", "human"),
            default="bot",
            help="Whom expert is told it plays.",
        )
        parser.add_argument(
            "--remember",
            action="store_true",
            help="Play the fleets in order as one opponent's, so that expert learns from the earlier ones.",
        )
        parser.add_argument("--json", action="store_true", help="Print one JSON object instead of a table.")
        parser.add_argument(
            "--plot", type=Path, metavar="FILE", help=f"Draw games won against shots: {' '.join(PLOT_TYPES)}."
        )
        parser.add_argument("--jobs", type=_positive, help="Processes to use; by default one a core.")

    def handle(self, *args: Any, **options: Any) -> None:
        rules = _rules(options["ruleset"], options["rules"])
        if options["plot"]:
            _check_plot_path(Path(options["plot"]))
        if options["fleets"] is None:
            source = options["habit"] or "uniform"
            if not placers.can_draw(rules, source):
                raise CommandError(
                    f"Cannot draw {source} fleets under these rules. Use uniform or hidden ones."
                )
            placer, games = placers.by_habit(rules, source), options["games"] or DEFAULT_GAMES
        else:
            layouts = _read(str(options["fleets"]), rules)
            source, placer, games = "given", placers.from_list(layouts), options["games"] or len(layouts)
        levels = options["level"] or DEFAULT_LEVELS
        shooters = {level: aim for level, aim in SHOOTERS.items() if level in levels}

        human = options["opponent"] == "human"
        planned = trial.Trial(rules, shooters, placer, options["seed"], human, options["remember"])
        results = _play(planned, games, options["jobs"] or trial.cores(), quiet=not options["verbosity"])

        title = f"{rules.name}, {source} fleets, {games:,} game{'s' * (games > 1)}, seed {planned.seed}"
        if options["json"]:
            figures = {level: score.figures() for level, score in results.items()}
            strongest = list(figures)[-1]
            setting = {"ruleset": rules.name, "fleets": source, "seed": planned.seed, "level": strongest}
            self.stdout.write(json.dumps({**setting, **figures[strongest], "levels": figures}))
        else:
            self.stdout.write(f"{title}\n{scores.table(results)}")
        if options["plot"]:
            try:
                scores.plot(results, title, rules.board.area).savefig(options["plot"])
            except OSError as error:
                raise CommandError(f"Cannot write {options['plot']}: {error.strerror}.") from None


def _rules(ruleset: str, given: str | None) -> Rules:
    try:
        text = given if given is None or given.lstrip().startswith(("{", "[")) else Path(given).read_bytes()
        return chosen_ruleset(
            read(ChoiceOfRules, {"ruleset": ruleset, "rules": text and json.loads(text)})
        ).rules
    except OSError as error:
        raise CommandError(f"--rules is neither a JSON object nor a file: {error.strerror}.") from None
    except (ValueError, RecursionError) as error:
        raise CommandError(f"--rules is not JSON: {error}.") from None
    except Problem as problem:
        raise CommandError(
            " ".join(f"{each['field']}: {each['detail']}" for each in problem.errors)
        ) from None


def _positive(text: str) -> int:
    try:
        number = int(text)
    except ValueError:
        number = 0
    if not 0 < number <= sys.maxsize:
        raise ArgumentTypeError(f"{text!r} is not a usable whole number of 1 or more")
    return number


def _check_plot_path(path: Path) -> None:
    """Before playing, so that a slip does not cost a long run."""
    if path.suffix.lower() not in PLOT_TYPES:
        raise CommandError(f"Cannot draw {path}: its name must end in one of {', '.join(PLOT_TYPES)}.")
    if not path.parent.is_dir():
        raise CommandError(f"Cannot write {path}: there is no folder {path.parent}.")
    if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
        raise CommandError(f"Cannot write {path}: it is a folder, or you have no permission.")


def _read(name: str, rules: Rules) -> list[Layout]:
    try:
        return read_fleets(sys.stdin.buffer.read() if name == "-" else Path(name).read_bytes(), rules)
    except OSError as error:
        raise CommandError(f"Cannot read {name}: {error.strerror}.") from None
    except BadFleets as error:
        raise CommandError(f"{'Standard input' if name == '-' else name}: {error}") from None


def _play(planned: trial.Trial, games: int, jobs: int, *, quiet: bool) -> dict[str, scores.Score]:
    # Its monitor is a thread, and the trial may fork.
    tqdm.monitor_interval = 0
    # In a log, each update of the bar is kept.
    pause = 0.1 if sys.stderr.isatty() else 10
    played = trial.run(planned, games, jobs)
    try:
        return scores.add_up(tqdm(played, total=games, unit="game", mininterval=pause, disable=quiet))
    except KeyboardInterrupt:
        raise CommandError("Interrupted.", returncode=INTERRUPTED) from None
    except BrokenExecutor:
        raise CommandError("A process died, perhaps for want of memory. Try fewer --jobs.") from None
