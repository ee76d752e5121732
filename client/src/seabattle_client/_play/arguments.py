"""The options of `seabattle-play`. Choices are left to the server, which may know more of them."""

import argparse
from collections.abc import Sequence
from importlib.metadata import version

from seabattle_client._addresses import DEFAULT_URL, server_url, split_game_url


def read_arguments(arguments: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="seabattle-play",
        description="Play Sea Battle. With no options, resume your latest game or play the computer.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=version("seabattle-client"))
    parser.add_argument(
        "url",
        nargs="?",
        default=DEFAULT_URL,
        metavar="URL",
        help=f"the server (by default {DEFAULT_URL}), or the link of a game to join",
    )
    parser.add_argument("--user", metavar="NAME", help="sign in or sign up, and not play as a guest")
    parser.add_argument("--ruleset", metavar="NAME", help="classic (the default) or ten_ship")
    parser.add_argument(
        "--timer", metavar="PACE", help="normal, relaxed, quick or, against the computer, off"
    )
    against = parser.add_mutually_exclusive_group()
    against.add_argument("--computer", metavar="LEVEL", help="easy, normal (the default) or hard")
    against.add_argument("--host", action="store_true", help="open a table in the lobby")
    against.add_argument("--challenge", metavar="NAME", help="open a table for this player alone")
    against.add_argument("--join", metavar="ID", help="join a table, or resume a game")
    against.add_argument("--ranked", action="store_true", help="wait in the ranked queue; needs --user")
    asked = parser.parse_args(arguments)

    if link := split_game_url(asked.join or asked.url):
        if asked.computer or asked.host or asked.challenge or asked.ranked:
            parser.error("a game's link means joining that game, so it cannot go with another opponent")
        asked.url, asked.join = link
    if asked.join and (asked.ruleset or asked.timer):
        parser.error("a game that you join has its ruleset and timer already")
    if asked.ranked and not asked.user:
        parser.error("--ranked needs an account: add --user NAME")
    if asked.ranked and asked.timer:
        parser.error("ranked games always have the normal timer")
    try:
        asked.url = server_url(asked.url)
    except ValueError as error:
        parser.error(str(error))
    return asked
