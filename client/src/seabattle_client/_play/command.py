"""`seabattle-play`."""

import argparse
import sys
from collections.abc import Sequence
from contextlib import suppress

from seabattle_client._client import Client
from seabattle_client._models import Game
from seabattle_client._play.arguments import read_arguments
from seabattle_client._play.identity import identify, token_path
from seabattle_client._play.match import Match
from seabattle_client._play.screen import Quit, Screen
from seabattle_client._play.words import outcome
from seabattle_client._printable import printable
from seabattle_client._retries import log
from seabattle_client.errors import SeaBattleError

# Long enough to sit out a restart of the server.
RETRY_FOR = 120
INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    asked, screen = read_arguments(arguments), Screen()
    log.addHandler(screen)
    with suppress(ImportError):
        import readline  # noqa: F401  (It gives `input` line editing, where the system has it.)
    try:
        # A mistyped address should be reported at once, so nothing is retried until the server has answered.
        with Client(asked.url, token_file=token_path(asked.url, asked.user), retry_for=0) as client:
            identify(client, screen, asked.user)
            client.retry_for = RETRY_FOR
            _play(client, screen, asked)
    except Quit:
        pass
    except KeyboardInterrupt:
        return INTERRUPTED
    except (SeaBattleError, OSError, ValueError) as error:
        print(f"seabattle-play: {printable(error)}", file=sys.stderr)
        return 1
    return 0


def _play(client: Client, screen: Screen, asked: argparse.Namespace) -> None:
    game = _first_game(client, screen, asked)
    while True:
        try:
            game = Match(client, screen, game).play()
        except (Quit, KeyboardInterrupt) as going:
            if isinstance(going, KeyboardInterrupt):
                screen.say()
            _take_leave(client, screen, game.id, asked.user)
            raise
        if game.status != "finished" or not screen.agrees("Play again?"):
            return
        game = _queue(client, screen, game.ruleset) if game.ranked else client.rematch(game.id)


def _take_leave(client: Client, screen: Screen, game_id: str, username: str | None) -> None:
    """A table that nobody has joined is closed, so that nobody sits down opposite an empty seat."""
    client.retry_for = 0
    with suppress(SeaBattleError):
        if client.game(game_id).status == "waiting":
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
    wishes = (asked.ruleset, asked.timer, asked.computer, asked.host, asked.challenge)
    if not any(wishes) and (live := next(client.my_games(status="live"), None)):
        screen.say("Resuming your latest game.")
        return client.game(live.id)
    return client.create_game(
        ruleset=asked.ruleset or "classic",
        opponent="player" if asked.host else None,
        invite=asked.challenge,
        computer=asked.computer,
        timer=asked.timer,
    )


def _queue(client: Client, screen: Screen, ruleset: str) -> Game:
    screen.say("Looking for an opponent. Ctrl-C leaves the queue.")
    return client.find_ranked_game(ruleset=ruleset)
