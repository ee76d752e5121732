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
from seabattle_client._runner.errands import Errands

# A slow bot looks again this often, in case a game with a nearer deadline has come to need it.
FRESH_SECONDS = 0.5
# While a game that needs a move is passed over, the service answers at once and does not hold the request.
POLL_SECONDS = 0.1
ENDINGS_KEPT = 2000


class Seats:
    """`begun` and `ended` get each game once, and are for the loop to empty."""

    def __init__(self, client: Client, errands: Errands) -> None:
        self._client, self._errands = client, errands
        self.live: dict[str, Game] = {}
        self.begun: deque[Game] = deque()
        self.ended: deque[Game] = deque()
        # Counts of the account's events that concern something else, for whoever waits on those.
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
        readable = any(self._errands.free(f"read {game_id}") for game_id in self._unread)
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
            self._errands.attempt("events", self._start_afresh)
        if self._cursor is not None:
            self._errands.hold("events", partial(self._await_events, self._cursor), self._hear)
        for game_id in list(self._unread):
            self._errands.attempt(f"read {game_id}", partial(self._read, game_id))

    def most_urgent(self, passed_over: set[str]) -> Game | None:
        """If no game needs a move, a request is left waiting for one that does."""
        if self._due and time.monotonic() > self._looked_at + FRESH_SECONDS:
            self._errands.attempt("turns", lambda: self._set_due(self._client.my_turns()))
        due = [game for game in self._due.values() if game.id not in passed_over]
        ready = [game for game in due if self._errands.free(f"move {game.id}")]
        if not ready:
            # No move is made until it is answered, so its answer cannot be older than a move of ours.
            pause, self._due = POLL_SECONDS if self._due else 0, {}
            if pause and self._errands.free("turns"):
                self._errands.rest("turns", pause)
            self._errands.hold("turns", partial(self._client.my_turns, wait=LONGEST_WAIT), self._set_due)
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
        """No page means that the log is not the one that was being read, as after a restore."""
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
    return game.my_turn or (game.status == "placing" and not game.me.ready)


def _deadline(game: Game) -> float:
    return game.deadline.timestamp() if game.deadline else math.inf
