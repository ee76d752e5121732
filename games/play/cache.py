"""The games that this process has lately saved, so that the next move in one need not read it first.

Another process may have changed a game since. That is safe, because `store.change` saves a move made on a
cached game only if the row is still the one that was cached.
"""

import time
from dataclasses import replace
from threading import Lock

from cachetools import LRUCache

from games.engine.timers import after
from games.play.loading import LoadedGame

MOST_GAMES = 20_000

# Each with the moment, by this process's clock, at which Postgres's time was its `now`.
_games: LRUCache[str, tuple[LoadedGame, float]] = LRUCache(MOST_GAMES)
_lock = Lock()


def get(game_id: str) -> LoadedGame | None:
    """With `now` moved on by the time that has passed."""
    with _lock:
        game, seen_at = _games.get(game_id, (None, 0))
    return game and replace(game, now=after(game.now, time.monotonic() - seen_at))


def put(game: LoadedGame) -> None:
    with _lock:
        _games[game.id] = game, time.monotonic()


def drop(game_id: str) -> None:
    with _lock:
        _games.pop(game_id, None)
