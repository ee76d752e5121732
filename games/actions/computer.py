"""The computer's shots, and the shot taken for a player whose time ran out."""

from contextlib import suppress

from ai.players import choose_square
from games.actions.chance import CHANCE
from games.actions.seating import COMPUTER_SEAT
from games.actions.store import apply, locked
from games.engine.firing import fire
from games.engine.rules import Level
from games.engine.squares import Square
from games.engine.state import Refused, Seat, State
from games.queries.charts import chart_of
from games.queries.tables import read


def aim(state: State, seat: Seat, level: Level = Level.NORMAL) -> Square:
    return choose_square(chart_of(state.setup.rules, state.side(1 - seat)), level.value, CHANCE)


def take_shot(game_id: str, number: int) -> None:
    """Think outside the lock. The shot carries its number, so a late or repeated one is dropped."""
    seen = read(game_id)
    if seen is None or not seen.state.computer_to_fire or seen.state.next_shot != number:
        return
    square = aim(seen.state, COMPUTER_SEAT, seen.state.setup.options.computer or Level.NORMAL)
    with suppress(Refused), locked(game_id) as table:
        apply(table, fire(table.state, COMPUTER_SEAT, square, table.now, number=number))
