"""Each game's own clock, which stands still until it is moved on."""

from datetime import datetime

from games.engine.timers import after
from games.play.clock import expire_game
from games.play.store import locked
from games.sandbox import opponent
from games.sandbox.seeds import chance_in

# Of each game that has been read. It is moved on only under its game's lock.
TIMES: dict[str, datetime] = {}


def time_of(game_id: str, created_at: datetime) -> datetime:
    return TIMES.setdefault(game_id, created_at)


def advance(game_id: str, seconds: float) -> None:
    """Each timer runs at its own moment, and the computer or an automatic opponent moves in between."""
    with locked(game_id) as game:
        until = after(game.now, seconds)
    while True:
        opponent.move_now(game_id)
        with locked(game_id) as game:
            if game.state.computer_to_fire:
                continue
            due = game.due_at if game.due_at and game.due_at <= until else None
            TIMES[game_id] = max(game.now, due or until)
            if due is None:
                return
            with locked(game_id) as game:
                expire_game(game, game.now, chance_in(game.state, "time-out"))
