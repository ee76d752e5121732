"""The computer's shots, and the shot taken for a player whose time ran out."""

from random import Random

from ai.opponent import STRANGER
from ai.players import choose_salvo
from core.board import Square
from games.engine.firing import fire_each, shots_at_once
from games.engine.rules import Level
from games.engine.state import COMPUTER_SEAT, Seat, State
from games.play.charts import chart_of
from games.play.expert_memory import opponent_in
from games.play.loading import read
from games.play.store import CHANCE, apply, locked


def aim(state: State, seat: Seat, rng: Random = CHANCE) -> list[Square]:
    """The rest of a turn, as Normal would call it."""
    chart = chart_of(state.setup.rules, state.side(1 - seat))
    return choose_salvo(chart, state.shots_left, Level.NORMAL.value, rng)


def take_shot(game_id: str, number: int) -> None:
    """Think outside the lock. The shot carries its number, so a late or repeated one is dropped."""
    seen = read(game_id)
    if seen is None or not seen.state.computer_to_fire or seen.state.next_shot != number:
        return
    level = seen.computer_level or Level.NORMAL
    state, opponent = seen.state, opponent_in(seen) if level is Level.EXPERT else STRANGER
    chart = chart_of(state.setup.rules, state.side(1 - COMPUTER_SEAT))
    squares = choose_salvo(chart, shots_at_once(state), level.value, CHANCE, opponent)
    with locked(game_id) as game:
        if game.state.computer_to_fire and game.state.next_shot == number:
            apply(game, fire_each(game.state, COMPUTER_SEAT, squares, game.now))
