"""The runner that makes a player of one function."""

import math
import threading
from collections import deque
from collections.abc import Callable, Collection, Iterable

from seabattle_client._chart import Aim, Answer, Chart, is_answer
from seabattle_client._client import Client
from seabattle_client._link import LONGEST_WAIT
from seabattle_client._models import Game, Placement
from seabattle_client._retries import log
from seabattle_client._rulesets import HouseRules, Ruleset
from seabattle_client._runner.loop import Loop, summary
from seabattle_client._runner.moves import Fault, Moves
from seabattle_client._runner.seats import ENDINGS_KEPT, needs_a_move
from seabattle_client._runner.sources import (
    AT_ONCE,
    Challenges,
    ComputerGames,
    GameSource,
    RankedQueue,
    TournamentEntry,
    game_sources,
)


class Bot:
    """`aim` chooses each shot, `place` the fleet, and `on_end` hears of each result.

    For a salvo, `aim` is called until it has named enough squares, one or several at a time.
    No two calls of them overlap, even if several threads use the bot.
    """

    def __init__(
        self,
        client: Client,
        aim: Aim,
        *,
        place: Callable[[Ruleset], Iterable[Placement]] | None = None,
        on_end: Callable[[Game], object] | None = None,
    ) -> None:
        # A bot has nobody to tell of an outage, and would lose its games by giving up.
        client.retry_for = math.inf
        self._client = client
        self._callbacks = _Callbacks(aim, place, on_end)

    def play(self, game_id: str) -> Game:
        """Play one game that the account sits in, from wherever it stands to its end."""
        game, moves = self._client.game(game_id), Moves(self._client, self._callbacks)
        if game.you is None:
            raise ValueError(f"This account has no seat in game {game_id}. Join it first.")
        while game.result is None:
            try:
                game = (
                    moves.make(game) if needs_a_move(game) else self._client.game(game_id, wait=LONGEST_WAIT)
                )
            except Fault as fault:
                raise fault.error from fault.error.__cause__
        if len(game.players) > 1:
            log.info("%s", summary(game))
        self._callbacks.report(game)
        return game

    def play_computer(
        self,
        *,
        games: int | None = 1,
        ruleset: str = "classic",
        rules: HouseRules | None = None,
        level: str = "normal",
    ) -> None:
        self._loop([ComputerGames(ruleset, rules, level)], games, unattended=False)

    def play_ranked(self, *, games: int | None = None, ruleset: str = "classic", house: bool = False) -> None:
        self._loop([RankedQueue(ruleset, house=house)], games, unattended=False)

    def play_challenges(self, *, games: int | None = None, at_once: int = 4) -> None:
        self._loop([Challenges(at_once, None)], games, unattended=False)

    def play_tournament(self, tournament_id: str) -> None:
        """Enter it if need be, and play until it has ended or the account is withdrawn."""
        self._loop([TournamentEntry(tournament_id)], None, unattended=True)

    def run(
        self,
        *,
        ranked: bool = False,
        challenges: bool = False,
        tournaments: Collection[str] = (),
        games: int | None = None,
        ruleset: str | None = None,
        house: bool = True,
        at_once: int = AT_ONCE,
    ) -> None:
        """Any of these together. A game in which the bot fails is resigned, and the rest go on."""
        sources = game_sources(
            ranked=ranked,
            challenges=challenges,
            tournaments=tournaments,
            ruleset=ruleset,
            house=house,
            at_once=at_once,
        )
        self._loop(sources, games, unattended=True)

    def _loop(self, sources: list[GameSource], games: int | None, *, unattended: bool) -> None:
        on_end = self._callbacks.report_once
        Loop(self._client, self._callbacks, sources, games=games, unattended=unattended, on_end=on_end).run()


class _Callbacks:
    def __init__(
        self,
        aim: Aim,
        place: Callable[[Ruleset], Iterable[Placement]] | None,
        on_end: Callable[[Game], object] | None,
    ) -> None:
        self._aim, self._place, self._on_end = aim, place, on_end
        self._lock = threading.RLock()
        self._reported: deque[str] = deque(maxlen=ENDINGS_KEPT)

    def aim(self, chart: Chart) -> Answer:
        with self._lock:
            answer = self._aim(chart)
        if not is_answer(answer):
            raise TypeError(f"`aim` must return a square like 'B7', or a list of squares, not {answer!r}.")
        return answer

    def place(self, game_id: str, rules: Ruleset) -> list[Placement] | None:
        if self._place is None:
            return None
        with self._lock:
            return [Placement(ship.name, ship.start, ship.direction) for ship in self._place(rules)]

    def try_out(self, rules: Ruleset) -> None:
        """Does nothing: `aim` may keep count of its calls, so it is only called in real games."""

    def forget(self, game_id: str) -> None:
        """Nothing is kept here for a game."""

    def report(self, game: Game) -> None:
        with self._lock:
            self._reported.append(game.id)
            if self._on_end:
                self._on_end(game)

    def report_once(self, game: Game) -> None:
        """Each thread that runs this bot sees all of the account's games end, but `on_end` hears once."""
        with self._lock:
            if game.id not in self._reported:
                self.report(game)
