"""`run`: signing in, and playing on a service until stopped."""

import logging
import os
import sys
from argparse import Namespace
from contextlib import suppress
from getpass import getpass

from seabattle_client import errors
from seabattle_client._chart import Chart, call_squares
from seabattle_client._client import Client
from seabattle_client._models import Account, Placement
from seabattle_client._offline.game import make_chart
from seabattle_client._printable import printable, printable_lines
from seabattle_client._retries import log
from seabattle_client._rulesets import CLASSIC, RULESETS, Ruleset
from seabattle_client._runner.loop import Loop
from seabattle_client._runner.sources import game_sources
from seabattle_client._session import token_path
from seabattle_client._workbench.bots import Contender, contender
from seabattle_client._workbench.opting_in import opt_in, play_trial
from seabattle_client._workbench.process import BotFailed
from seabattle_client._workbench.trial import GameFailed

PASSWORD = "SEABATTLE_PASSWORD"


def run(asked: Namespace) -> None:
    lines, level = _Lines(), log.level
    log.addHandler(lines)
    log.setLevel(logging.INFO)
    try:
        _run(asked)
    except (KeyboardInterrupt, SystemExit):
        log.info("Stopped. Any game under way is taken up again by the next run, if its timer allows.")
    finally:
        log.removeHandler(lines)
        log.setLevel(level)


def _run(asked: Namespace) -> None:
    ways = ("ranked", "challenges", "tournaments", "ruleset", "house", "at_once")
    sources = game_sources(**{way: getattr(asked, way) for way in ways})
    # A mistyped address should be reported at once, so signing in is not retried.
    client = Client(asked.url, token_file=token_path(asked.url, asked.user), retry_for=0)
    with client, contender(asked.bot, asked.timeout) as bot:
        mind = _Relay(bot)
        # A bot that cannot even start should cost nobody a game.
        mind.try_out(RULESETS.get(asked.ruleset, CLASSIC))
        account = _sign_in(client, asked.user, asked.invite)
        if account.kind != "bot":
            raise ValueError(f"{account.username} is a person's account. Give the bot a name of its own.")
        # The token is kept between runs, so with no label given, the last run's must go.
        version = client.set_version(asked.bot_version).version
        called = f"{account.username}, version {version}," if version else account.username
        log.info("Playing as %s at %s. Ctrl-C stops.", called, client.url)
        opt_in(client, bot, asked.ruleset)
        if not sources:
            log.info(
                "It plays only the games that it is seated in. To find more, add --ranked or --challenges."
            )
        Loop(client, mind, sources, games=asked.games, unattended=True).run()


def _sign_in(client: Client, username: str, invite_code: str | None) -> Account:
    if client.token:
        with suppress(errors.NotAuthenticated):
            return client.me()
    password = os.environ.get(PASSWORD) or _ask(client, username)
    return client.sign_in_or_up(username, password, kind="bot", invite_code=invite_code)


def _ask(client: Client, username: str) -> str:
    try:
        if client._has_player(username) is False:
            password = getpass(printable(f"A password for the new account {username}: "))
            if sys.stdin.isatty() and getpass("Once more: ") != password:
                raise ValueError("Those two passwords differ.")
            return password
        return getpass("Password: ")
    except EOFError:
        raise ValueError(f"There is no terminal to ask for the password at. Set {PASSWORD}.") from None


class _Relay:
    """The bot, as the loop asks things of it. What it prints goes on to our error output."""

    def __init__(self, bot: Contender) -> None:
        self._bot = bot

    def try_out(self, rules: Ruleset) -> None:
        """One move for a published ruleset. House rules can be anything, so they get a trial game."""
        if rules not in RULESETS.values():
            play_trial(self._bot, rules)
            return
        chart = make_chart(rules)
        try:
            call_squares(chart, self.aim)
        finally:
            self.forget(chart.game.id)

    def aim(self, chart: Chart) -> list[str]:
        try:
            squares = self._bot.aim(chart)
        except BotFailed as error:
            raise GameFailed(self._bot, error, f"Game {chart.game.id}", chart) from None
        self._pass_on_output()
        return squares

    def place(self, game_id: str, rules: Ruleset) -> list[Placement] | None:
        try:
            fleet = self._bot.place(game_id, rules)
        except BotFailed as error:
            raise GameFailed(self._bot, error, f"Game {game_id}, placing") from None
        self._pass_on_output()
        return None if fleet is None else list(fleet)

    def forget(self, game_id: str) -> None:
        with suppress(BotFailed):
            self._bot.forget(game_id)

    def _pass_on_output(self) -> None:
        if output := self._bot.take_output().rstrip():
            print(printable_lines(output, "  > "), file=sys.stderr)


class _Lines(logging.Handler):
    """Results go to standard output, and warnings to the error output."""

    def emit(self, record: logging.LogRecord) -> None:
        stamp = logging.Formatter().formatTime(record, "%Y-%m-%d %H:%M:%S")
        text = f"{stamp} {printable(record.getMessage())}"
        error = record.exc_info and record.exc_info[1]
        if error:
            text += "\n" + printable_lines(str(error), "    ")
        # A log that nobody reads any more is no reason to lose games.
        with suppress(OSError):
            print(text, file=sys.stderr if record.levelno > logging.INFO else sys.stdout, flush=True)
