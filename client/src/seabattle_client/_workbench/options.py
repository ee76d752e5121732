"""The options of `seabattle-bot`."""

import argparse
import math
import re
import sys
from collections.abc import Callable, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import TypeVar

from seabattle_client._addresses import DEFAULT_URL, server_url, split_tournament_url
from seabattle_client._offline.built_in import BUILT_IN
from seabattle_client._offline.house_rules import rules_of, ruleset_name
from seabattle_client._printable import printable
from seabattle_client._rules_option import RULES_HELP, read_rules_option
from seabattle_client._rulesets import RULESETS
from seabattle_client._runner.sources import AT_ONCE
from seabattle_client._workbench.plot import TYPES
from seabattle_client._workbench.real_games import is_on_a_service

T = TypeVar("T")

GAMES = 1000
TIMEOUT = 10.0
LANGUAGES = ("python", "javascript")
BOT = f'a Python file, "exec:COMMAND", or one of {", ".join(BUILT_IN)}'
GAME = "a real game's id, its link, or a file of records"
RECORDS = (".json", ".jsonl", ".ndjson")


def read_options(arguments: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="seabattle-bot", description="Write, measure and run Sea Battle bots.", allow_abbrev=False
    )
    parser.add_argument("--version", action="version", version=version("seabattle-client"))
    choices = parser.add_subparsers(dest="command", required=True)
    commands = {}
    for name, does, add_options in (
        ("new", "write a small working bot to start from", _new),
        ("test", "play bots against the same fleets, offline, and compare each with the first", _test),
        ("show", "show a bot's offline game, or a real one, shot by shot", _show),
        ("run", "play on a service until stopped", _run),
    ):
        commands[name] = choices.add_parser(name, help=does, description=does, allow_abbrev=False)
        add_options(commands[name])
    words = list(sys.argv[1:] if arguments is None else arguments)
    if not words or words[0] not in commands:
        return parser.parse_args(words)
    # A subcommand's own parser lets options stand between the bots.
    asked = commands[words[0]].parse_intermixed_args(words[1:], argparse.Namespace(command=words[0]))
    if getattr(asked, "against", None) and asked.fleets:
        commands[words[0]].error("--against rates the bots' own fleets, so it cannot go with --fleets")
    if asked.command == "run":
        _settle_server(commands["run"], asked)
    elif asked.command != "new":
        _settle_rules(commands[words[0]], asked)
    if asked.command == "show":
        _settle_real_game(commands["show"], asked)
    return asked


def _new(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help="by default bot.py or bot.js")
    parser.add_argument("--language", type=str.lower, choices=LANGUAGES, help="by default python")


def _test(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("bots", nargs="+", metavar="BOT", help=BOT)
    parser.add_argument(
        "--games", type=_count, metavar="N", help=f"by default {GAMES}, or one for each fleet"
    )
    parser.add_argument(
        "--jobs", type=_count, metavar="N", help="games at once; by default one for each core"
    )
    _trial(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument("--plot", type=Path, metavar="FILE", help=f"draw the results: {' '.join(TYPES)}")


def _show(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("bot", metavar="BOT_OR_GAME", help=f"{BOT}; or {GAME}")
    parser.add_argument(
        "--game", type=_count, default=1, metavar="N", help="its number in `test`; by default 1"
    )
    _trial(parser)


def _run(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("bot", metavar="BOT", help=BOT)
    parser.add_argument("--url", type=_told(server_url), help=f"the server; by default {DEFAULT_URL}")
    parser.add_argument(
        "--user",
        required=True,
        metavar="NAME",
        help="signs in, or up as a bot, with the password from SEABATTLE_PASSWORD or a prompt",
    )
    parser.add_argument("--invite", metavar="CODE", help="to sign up where that needs an invite code")
    parser.add_argument(
        "--bot-version", metavar="LABEL", help="a public label that its games keep, to compare versions by"
    )
    parser.add_argument("--ranked", action="store_true", help="play the ranked queue")
    parser.add_argument("--no-house", dest="house", action="store_false", help="never meet a house bot there")
    parser.add_argument("--challenges", action="store_true", help="accept challenges")
    parser.add_argument(
        "--at-once",
        type=_count,
        default=AT_ONCE,
        metavar="N",
        help=f"challenges at a time; by default {AT_ONCE}",
    )
    parser.add_argument(
        "--tournament",
        dest="tournaments",
        action="append",
        default=[],
        metavar="ID",
        help="enter this one, by its id or link; may be repeated",
    )
    parser.add_argument("--games", type=_count, metavar="N", help="stop after this many, of any kind")
    parser.add_argument(
        "--ruleset",
        type=ruleset_name,
        metavar="NAME",
        help="queue for this one, and not classic; take challenges in this one alone",
    )
    _timeout(parser)


def _settle_server(parser: argparse.ArgumentParser, asked: argparse.Namespace) -> None:
    """A link names its server. If `--url` is given too, the password goes there and nowhere else."""
    try:
        linked = {server_url(link.server) for link in map(split_tournament_url, asked.tournaments) if link}
    except ValueError as error:
        parser.error(str(error))
    if not asked.url and len(linked) > 1:
        parser.error("those tournaments are on different servers, so each needs a run of its own")
    asked.url = asked.url or min(linked, default=DEFAULT_URL)


def _settle_rules(parser: argparse.ArgumentParser, asked: argparse.Namespace) -> None:
    try:
        asked.played_by = rules_of(*read_rules_option(asked.ruleset, asked.rules))
    except ValueError as error:
        parser.error(printable(error))
    implied = (None,) if asked.fleets else (None, "classic")
    asked.rules_options = ["--ruleset", asked.ruleset] if asked.ruleset not in implied else []
    for name in ("user", "url"):
        asked.rules_options += [f"--{name}", value] if (value := getattr(asked, name)) else []
    if asked.rules is not None:
        asked.rules_options += ["--rules", re.sub(r"\s*[\r\n\t]\s*", " ", asked.rules)]


def _settle_real_game(parser: argparse.ArgumentParser, asked: argparse.Namespace) -> None:
    typed = asked.bot
    is_a_file = typed == "-" or (typed.lower().endswith(RECORDS) and not typed.startswith("exec:"))
    asked.real_game = (
        typed if is_a_file or (is_on_a_service(typed) and not typed.startswith("exec:")) else None
    )
    if asked.real_game and (asked.fleets or asked.placing or asked.against or asked.game != 1):
        parser.error("a real game is shown as it was played. To try a bot on it: show BOT --fleets GAME")


def _trial(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, default=1, metavar="N", help="decides the games; by default 1")
    parser.add_argument(
        "--ruleset", type=ruleset_name, metavar="NAME", help=f"{', '.join(RULESETS)}; by default classic"
    )
    parser.add_argument("--rules", metavar="JSON_OR_FILE", help=RULES_HELP)
    source = parser.add_mutually_exclusive_group()
    source.add_argument(
        "--fleets",
        metavar="FILE",
        help=f"play these fleets, each a JSON list of ships, or those of {GAME}; - is standard input",
    )
    source.add_argument(
        "--placing", action="store_true", help="rate the bot's own fleets, by the shots needed to sink them"
    )
    parser.add_argument(
        "--against",
        action="append",
        default=[],
        metavar="BOT",
        help="who fires at them, for --placing; may be repeated; by default density",
    )
    parser.add_argument("--user", metavar="NAME", help="which player of a real game is yours")
    parser.add_argument(
        "--url",
        type=_told(server_url),
        help=f"the server that has a game of that id; by default {DEFAULT_URL}",
    )
    _timeout(parser)


def _timeout(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--timeout",
        type=_seconds,
        default=TIMEOUT,
        metavar="SECONDS",
        help=f"for an answer; by default {TIMEOUT:g}",
    )


def _told(read: Callable[[str], T]) -> Callable[[str], T]:
    """argparse would put a message of its own in place of a ValueError's."""

    def tell(text: str) -> T:
        try:
            return read(text)
        except ValueError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return tell


def _count(text: str) -> int:
    digits = text.strip().replace("_", "")
    if not digits.isdecimal() or not 0 < int(digits[:20]) < sys.maxsize:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(digits)


def _seconds(text: str) -> float:
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not seconds > 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number of seconds above 0")
    return seconds
