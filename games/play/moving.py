"""How a player's move is made: on the game as this process last knew it, and at worst under its lock.

Postgres refuses the save of a move that was made on anything but the present row. So what is remembered
here can be out of date, and is never wrong for it.
"""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from threading import Lock
from typing import NamedTuple

from cachetools import LRUCache

from accounts.authentication import confirm
from core.api.callers import Caller
from core.problems import Problem
from games.engine.absence import come_back
from games.engine.fleets import IllegalFleet, NoDirection
from games.engine.state import Refused, Seat, Step
from games.engine.timers import after
from games.play.loading import LoadedGame, read, require_visible
from games.play.store import apply, apply_if_unchanged, locked

GAMES_REMEMBERED = 20_000

Move = Callable[[LoadedGame, Seat], Step]

# Each with the moment, by this process's clock, at which Postgres's time was its `now`.
_known: LRUCache[str, tuple[LoadedGame, float]] = LRUCache(GAMES_REMEMBERED)
_known_lock = Lock()


class Made(NamedTuple):
    """The game afterwards, and the move's own step."""

    game: LoadedGame
    step: Step


def make(game_id: str, caller: Caller, move: Move) -> Made:
    """`move` may be called more than once, so it must store nothing."""
    with suppress(Refused, Problem, IllegalFleet, NoDirection):  # Only the present row can refuse a move.
        if (game := _recall(game_id)) and (made := _without_a_lock(game, caller, move)):
            return made
    if made := _without_a_lock(require_visible(read(game_id), caller.account_id), caller, move):
        return made
    confirm(caller)
    with locked(game_id) as game:
        whole, own = _steps(game, caller, move)
        return Made(apply(game, whole), own)


def _without_a_lock(game: LoadedGame, caller: Caller, move: Move) -> Made | None:
    whole, own = _steps(game, caller, move)
    saved = apply_if_unchanged(game, whole, caller.token_id)
    with _known_lock:
        if saved is None:
            _known.pop(game.id, None)
            return None
        _known[game.id] = saved, time.monotonic()
    return Made(saved, own)


def _steps(game: LoadedGame, caller: Caller, move: Move) -> tuple[Step, Step]:
    """All that happens, since any request of a player's ends their being away; and the move alone."""
    seat = require_visible(game, caller.account_id).require_seat(caller.account_id)
    back = come_back(game.state, seat, game.now)
    own = move(game if back.state is game.state else replace(game, state=back.state), seat)
    return Step(own.state, back.events + own.events), own


def _recall(game_id: str) -> LoadedGame | None:
    with _known_lock:
        game, seen_at = _known.get(game_id, (None, 0))
    return game and replace(game, now=after(game.now, time.monotonic() - seen_at))
