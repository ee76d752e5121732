"""`seabattle-play`: its options, and finding a game."""

import argparse
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib.metadata import version

from seabattle_client._addresses import DEFAULT_URL, server_url, split_game_url
from seabattle_client._client import Client
from seabattle_client._models import Game
from seabattle_client._play.display import outcome
from seabattle_client._play.match import Match
from seabattle_client._play.screen import Quit, Screen
from seabattle_client._play.signing_in import sign_in
from seabattle_client._printable import printable
from seabattle_client._retries import log
from seabattle_client._rules_option import RULES_HELP, read_rules_option
from seabattle_client._runner.seats import needs_a_move
from seabattle_client._session import token_path
from seabattle_client.errors import Invalid, SeaBattleError

# Long enough to sit out a restart of the server.
RETRY_FOR = 120
INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    asked, screen = _read_arguments(arguments), Screen()
    log.addHandler(screen)
    with suppress(ImportError):
        import readline  # noqa: F401  (It gives `input` line editing, where the system has it.)
    try:
        # A mistyped address should be reported at once, so nothing is retried until the server has answered.
        with Client(asked.url, token_file=token_path(asked.url, asked.user), retry_for=0) as client:
            sign_in(client, screen, asked.user, asked.invite)
            client.retry_for = RETRY_FOR
            _play(client, screen, asked)
    except Quit:
        pass
    except KeyboardInterrupt:
        return INTERRUPTED
    except Invalid as refusal:
        for reason in [f"{error.field}: {error.detail}" for error in refusal.errors] or [refusal.detail]:
            print(f"seabattle-play: {printable(reason)}", file=sys.stderr)
        return 1
    except (SeaBattleError, OSError, ValueError) as error:
        print(f"seabattle-play: {printable(error)}", file=sys.stderr)
        return 1
    return 0


def _play(client: Client, screen: Screen, asked: argparse.Namespace) -> None:
    game = _first_game(client, screen, asked)
    while True:
        try:
            game = Match(client, screen, game).play()
        except (Quit, KeyboardInterrupt) as error:
            if isinstance(error, KeyboardInterrupt):
                screen.say()
            _say_goodbye(client, screen, game.id, asked.user)
            raise
        if game.status != "finished" or not screen.agrees("Play again?"):
            return
        game = _queue(client, screen, game.ruleset) if game.ranked else client.rematch(game.id)


def _say_goodbye(client: Client, screen: Screen, game_id: str, username: str | None) -> None:
    """A live table that nobody has joined is closed, so that nobody sits down opposite an empty seat."""
    client.retry_for = 0
    with suppress(SeaBattleError):
        game = client.game(game_id)
        if game.status == "waiting" and game.pace != "slow":
            screen.say(outcome(client.leave(game_id)))
            return
    screen.say("The game goes on. To come back:")
    screen.say(
        f"seabattle-play {client.url}{f' --user {username.strip()}' if username else ''} --join {game_id}"
    )


def _first_game(client: Client, screen: Screen, asked: argparse.Namespace) -> Game:
    if asked.join:
        return client.join(asked.join)
    if asked.ranked:
        return _queue(client, screen, asked.ruleset or "classic")
    if asked.next:
        return _next_slow_game(client, screen)
    choices = (asked.ruleset, asked.rules, asked.timer, asked.computer, asked.host, asked.challenge)
    if not any(choices):
        if slow := sum(map(needs_a_move, client.my_games(status="live", pace="slow"))):
            screen.say(f"Slow games that wait for you: {slow}. --next opens the most pressing.", "yellow")
        if latest := next(client.my_games(status="live", pace="live"), None):
            screen.say("Resuming your latest game.")
            return client.game(latest.id)
    return client.create_game(
        ruleset=asked.ruleset or "classic",
        rules=asked.rules,
        opponent="player" if asked.host else None,
        invite=asked.challenge,
        computer=asked.computer,
        timer=asked.timer,
    )


def _next_slow_game(client: Client, screen: Screen) -> Game:
    for game in client.my_turns(pace="slow"):
        return game
    screen.say("No slow game is waiting for you.")
    raise Quit


def _queue(client: Client, screen: Screen, ruleset: str) -> Game:
    screen.say("Looking for an opponent. Ctrl-C leaves the queue.")
    return client.find_ranked_game(ruleset=ruleset)


def _read_arguments(arguments: Sequence[str] | None) -> argparse.Namespace:
    """Choices are checked by the server, which may know more of them."""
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
    parser.add_argument(
        "--user", metavar="NAME", help="sign in or up, by password or in a browser, and not play as a guest"
    )
    parser.add_argument("--invite", metavar="CODE", help="to sign up where that needs an invite code")
    parser.add_argument("--ruleset", metavar="NAME", help="classic (the default), ten_ship, salvo or small")
    parser.add_argument("--rules", metavar="JSON_OR_FILE", help=RULES_HELP)
    parser.add_argument(
        "--timer",
        metavar="PACE",
        help="normal, relaxed or quick; daily or three_days for a slow game; against the computer, off",
    )
    against = parser.add_mutually_exclusive_group()
    against.add_argument("--computer", metavar="LEVEL", help="easy, normal (the default), hard or expert")
    against.add_argument("--host", action="store_true", help="open a table in the lobby")
    against.add_argument("--challenge", metavar="NAME", help="open a table for this player alone")
    against.add_argument("--join", metavar="ID", help="join a table, or resume a game")
    against.add_argument("--next", action="store_true", help="resume the most pressing slow game")
    against.add_argument("--ranked", action="store_true", help="wait in the ranked queue; needs --user")
    asked = parser.parse_args(arguments)

    if link := split_game_url(asked.join or asked.url):
        if asked.computer or asked.host or asked.challenge or asked.ranked or asked.next:
            parser.error("a game's link means joining that game, so it cannot go with another opponent")
        asked.url, asked.join = link
    if (asked.join or asked.next) and (asked.ruleset or asked.rules or asked.timer):
        parser.error("a game that you join has its rules and timer already")
    if asked.ranked and asked.rules:
        parser.error("ranked games have no house rules")
    if asked.ranked and not asked.user:
        parser.error("--ranked needs an account: add --user NAME")
    if asked.ranked and asked.timer:
        parser.error("ranked games always have the normal timer")
    try:
        asked.url = server_url(asked.url)
        if asked.rules is not None:
            asked.ruleset, asked.rules = read_rules_option(asked.ruleset, asked.rules)
    except ValueError as error:
        parser.error(printable(error))
    return asked
