"""The games that the account sits in: which are live, which have ended, and which need a move."""

import math
import time
from collections import deque
from contextlib import suppress
from functools import partial
from typing import Any

from seabattle_client import errors
from seabattle_client._client import Client
from seabattle_client._decoding import field_of
from seabattle_client._link import LONGEST_WAIT
from seabattle_client._models import Game
from seabattle_client._runner.scheduler import RequestScheduler

# The list of games that need a move is read again at this age, in case one has a nearer deadline.
FRESH_SECONDS = 0.5
# The pause between polls while the loop skips a game that needs a move. The service then answers each
# long poll at once, so without a pause the bot would flood it.
POLL_SECONDS = 0.1
ENDINGS_KEPT = 2000


class Seats:
    """Each game is added once to `begun` and once to `ended`. The loop takes them out."""

    def __init__(self, client: Client, scheduler: RequestScheduler) -> None:
        self._client, self._scheduler = client, scheduler
        self.live: dict[str, Game] = {}
        self.begun: deque[Game] = deque()
        self.ended: deque[Game] = deque()
        # These count the account's events of each kind. A source reads its list again when they change.
        self.challenge_news = self.tournament_news = 0
        self._unread: set[str] = set()
        self._over: deque[str] = deque(maxlen=ENDINGS_KEPT)
        self._due: dict[str, Game] = {}
        self._cursor: int | None = None
        self._looked_at = -math.inf

    @property
    def up_to_date(self) -> bool:
        return self._cursor is not None and not self._unread and not self.begun and not self.ended

    @property
    def has_news(self) -> bool:
        """Whether the loop has something to act on without waiting."""
        readable = any(self._scheduler.is_ready(f"read {game_id}") for game_id in self._unread)
        return bool(readable or self.begun or self.ended)

    def note(self, game: Game) -> None:
        if game.status == "waiting" or game.id in self._over:
            return
        if game.id not in self.live:
            self.begun.append(game)
        self.live[game.id] = game
        if game.result:
            self.forget(game.id)
            self.ended.append(game)

    def heard_of(self, game_id: str) -> None:
        if game_id not in self.live and game_id not in self._over:
            self._unread.add(game_id)

    def moved(self, game: Game) -> None:
        """`game` is the reply to a move."""
        self._due.pop(game.id, None)
        self._note_if_due(game)

    def follow(self) -> None:
        if self._cursor is None:
            self._scheduler.attempt("events", self._start_afresh)
        if self._cursor is not None:
            self._scheduler.long_poll("events", partial(self._await_events, self._cursor), self._hear)
        for game_id in list(self._unread):
            self._scheduler.attempt(f"read {game_id}", partial(self._read, game_id))

    def most_urgent(self, passed_over: set[str]) -> Game | None:
        """If no game needs a move, a request is left waiting for one that does."""
        if self._due and time.monotonic() > self._looked_at + FRESH_SECONDS:
            self._scheduler.attempt("turns", lambda: self._set_due(self._client.my_turns()))
        due = [game for game in self._due.values() if game.id not in passed_over]
        ready = [game for game in due if self._scheduler.is_ready(f"move {game.id}")]
        if not ready:
            # With `_due` empty the bot makes no move during the poll, so no move can outdate the reply.
            pause, self._due = POLL_SECONDS if self._due else 0, {}
            if pause and self._scheduler.is_ready("turns"):
                self._scheduler.postpone("turns", pause)
            self._scheduler.long_poll(
                "turns", partial(self._client.my_turns, wait=LONGEST_WAIT), self._set_due
            )
        return min(ready, key=_deadline, default=None)

    def _start_afresh(self) -> None:
        # Read before the list, so that nothing that happens in between is missed.
        cursor = self._client.me().last_event
        live = list(self._client.my_games(status="live"))
        self._unread.update(self.live)
        for game in reversed(live):
            self.note(game)
        self._cursor = cursor
        self.challenge_news += 1
        self.tournament_news += 1

    def _await_events(self, after: int) -> Any:
        with suppress(errors.CursorExpired):
            return self._client.request("GET", "/me/events", query={"after": after, "wait": LONGEST_WAIT})
        return None

    def _hear(self, page: Any) -> None:
        """`page` is None if the cursor has expired, as after a restore. `follow` then starts afresh."""
        self._cursor = page and field_of(page, "last_event")
        for event in page["events"] if page else ():
            if event["type"] == "game_started":
                self.heard_of(event["game"])
            elif event["type"] == "game_ended" and event["game"] in self.live:
                self._unread.add(event["game"])
            elif event["type"] == "challenged":
                self.challenge_news += 1
            elif event["type"].startswith("tournament_"):
                self.tournament_news += 1

    def _read(self, game_id: str) -> None:
        try:
            self.note(self._client.game(game_id))
        except errors.NotFound:
            self.forget(game_id)
        self._unread.discard(game_id)

    def forget(self, game_id: str) -> None:
        self.live.pop(game_id, None)
        self._due.pop(game_id, None)
        self._unread.discard(game_id)
        self._over.append(game_id)

    def _set_due(self, games: list[Game]) -> None:
        self._due, self._looked_at = {}, time.monotonic()
        for game in games:
            self._note_if_due(game)

    def _note_if_due(self, game: Game) -> None:
        self.note(game)
        if game.id in self.live and needs_a_move(game):
            self._due[game.id] = game


def needs_a_move(game: Game) -> bool:
    return game.my_turn or (game.status == "placing" and not game.me.ready and not game.paused)


def _deadline(game: Game) -> float:
    return game.deadline.timestamp() if game.deadline else math.inf
