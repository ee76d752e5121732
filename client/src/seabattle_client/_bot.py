"""The runner that makes a player of one function, and the chart that the function is given."""

import math
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from queue import SimpleQueue
from typing import Self

from seabattle_client import errors
from seabattle_client._chart import Chart
from seabattle_client._client import Client
from seabattle_client._link import LONGEST_WAIT, OVERTAKEN
from seabattle_client._models import Game, Placement, Ruleset

# Short, because an error in one of the games is only noticed between two such waits.
CHALLENGE_WAIT = 5

_WITHDRAWN = (errors.GameOver, errors.TableFull, errors.NotFound, errors.TooManyGames)


class GameThreads:
    """A thread for each game in play, since all their timers run at once.

    `play` is given a game's id, and a flag that asks it to stop.
    """

    def __init__(self, play: Callable[[str, threading.Event], object]) -> None:
        self._play = play
        self._stop = threading.Event()
        self._endings: SimpleQueue[tuple[str, BaseException | None]] = SimpleQueue()
        self._playing: set[str] = set()
        self.started = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._stop.set()

    def start(self, game_id: str) -> None:
        if game_id not in self._playing:
            self._playing.add(game_id)
            self.started += 1
            # A daemon, so that Ctrl-C need not wait for a held request.
            threading.Thread(target=self._run, args=(game_id,), daemon=True).start()

    def wait_until_fewer_than(self, count: int) -> None:
        """Raises here whatever a game has raised on its own thread."""
        while len(self._playing) >= count or not self._endings.empty():
            game_id, error = self._endings.get()
            self._playing.remove(game_id)
            if error:
                raise error

    def _run(self, game_id: str) -> None:
        try:
            self._play(game_id, self._stop)
        except BaseException as error:
            self._endings.put((game_id, error))
        else:
            self._endings.put((game_id, None))


class Bot:
    """`aim` chooses each shot, `place` the fleet, and `on_end` hears of each result.

    No two calls of them overlap, though they may come from different threads.
    """

    def __init__(
        self,
        client: Client,
        aim: Callable[[Chart], str],
        *,
        place: Callable[[Ruleset], Iterable[Placement]] | None = None,
        on_end: Callable[[Game], object] | None = None,
    ) -> None:
        # A bot has nobody to tell of an outage, and would lose its games by giving up.
        client.retry_for = math.inf
        self._client = client
        self._aim = aim
        self._place = place
        self._on_end = on_end
        self._callback_lock = threading.RLock()

    def play(self, game_id: str) -> Game:
        """Play one game that the account sits in, from wherever it stands to its end."""
        return self._play(game_id, threading.Event())

    def play_computer(
        self, *, games: int | None = 1, ruleset: str = "classic", level: str = "normal"
    ) -> None:
        self._run(lambda: self._client.create_game(ruleset=ruleset, computer=level).id, games)

    def play_ranked(self, *, games: int | None = None, ruleset: str = "classic") -> None:
        self._run(lambda: self._client.find_ranked_game(ruleset=ruleset).id, games)

    def play_challenges(self, *, games: int | None = None, at_once: int = 4) -> None:
        if at_once < 1:
            raise ValueError("`at_once` must be 1 or more.")
        self._run(self._accept_a_challenge, games, at_once)

    def _run(self, find: Callable[[], str | None], games: int | None, at_once: int = 1) -> None:
        with GameThreads(self._play) as threads:
            for game in list(self._client.my_games(status="live")):
                if game.status != "waiting":
                    threads.start(game.id)
            while games is None or threads.started < games:
                threads.wait_until_fewer_than(at_once)
                if game_id := find():
                    threads.start(game_id)
            threads.wait_until_fewer_than(1)

    def _accept_a_challenge(self) -> str | None:
        # Read before the list, so that a challenge which comes in between ends the wait.
        last_event = self._client.me().last_event
        for game in reversed(list(self._client.my_games(status="invited"))):
            with suppress(*_WITHDRAWN):
                return self._client.join(game.id).id
        self._client.request("GET", "/me/events", query={"after": last_event, "wait": CHALLENGE_WAIT})
        return None

    def _play(self, game_id: str, stop: threading.Event) -> Game:
        game = self._client.game(game_id)
        if game.you is None:
            raise ValueError(f"This account has no seat in game {game_id}. Join it first.")
        while game.result is None and not stop.is_set():
            try:
                game = self._move(game)
            except OVERTAKEN:
                game = self._client.game(game_id)
        if game.result and self._on_end:
            with self._callback_lock:
                self._on_end(game)
        return game

    def _move(self, game: Game) -> Game:
        if game.my_turn:
            chart = Chart(game, self._rulesets[game.ruleset])
            with self._callback_lock:
                square = self._aim(chart)
            if not isinstance(square, str):
                raise TypeError(f"`aim` must return a square like 'B7', not {square!r}.")
            return self._client.fire(game, square)[1]
        if game.status != "placing" or game.me.ready:
            return self._client.game(game.id, wait=LONGEST_WAIT)
        if self._place is None:
            return self._client.ready(game.id)
        rules = self._rulesets[game.ruleset]
        with self._callback_lock:
            ships = list(self._place(rules))
        return self._client.place(game.id, ships, ready=True)

    @cached_property
    def _rulesets(self) -> dict[str, Ruleset]:
        return self._client.rulesets()
