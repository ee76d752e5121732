"""The automatic opponent: it plays seat 1 at once, as the computer's Normal would, and never leaves."""

from functools import cache

from ai.players import warm_up
from core.board import Square
from games.engine.firing import fire_each, shots_at_once
from games.engine.placing import declare_ready
from games.engine.rules import RULESETS, Level
from games.engine.state import State, Status
from games.lobby.actions import join
from games.play.charts import empty_chart
from games.play.computer import aim, take_shot
from games.play.loading import read
from games.play.store import apply, locked
from games.sandbox.seeds import chance_in

SEAT = 1

# By game, the account that it plays for.
AUTOMATIC: dict[str, str] = {}


def move_now(game_id: str) -> None:
    """Makes every move that the game awaits from the automatic opponent, or from the computer."""
    while (game := read(game_id)) and game.state.computer_to_fire:
        prepare_computer(game.computer_level)
        take_shot(game_id, game.state.next_shot)
    if game_id not in AUTOMATIC:
        return
    if game and game.state.status is Status.WAITING and game.state.sides[SEAT] is None:
        join(game_id, AUTOMATIC[game_id])
    with locked(game_id) as game:
        while _is_awaited(game.state) and game.account_ids[SEAT] == AUTOMATIC[game_id]:
            state = game.state
            if state.status is Status.PLACING:
                step = declare_ready(state, SEAT, game.now, chance_in(state, "ready"))
            else:
                step = fire_each(state, SEAT, _aim(state)[: shots_at_once(state)], game.now)
            game = apply(game, step)


def prepare_computer(level: Level | None) -> None:
    """A worker compiles the thinking levels as it starts. A sandbox waits until they are wanted."""
    if level in (Level.HARD, Level.EXPERT):
        _compile()


@cache
def _compile() -> None:
    warm_up(empty_chart(ruleset.rules) for ruleset in RULESETS.values())


def _is_awaited(state: State) -> bool:
    """One that is away stays so."""
    return state.awaits(SEAT) and not state.side(SEAT).away_since


def _aim(state: State) -> list[Square]:
    """It never misses the last square of a fleet, so that `one_shot_to_lose` is true of it."""
    squares, target = aim(state, SEAT, chance_in(state, "aim")), state.side(1 - SEAT)
    left = target.occupied & ~target.struck
    if left.bit_count() > 1:
        return squares
    last = left.bit_length() - 1
    return [last, *(square for square in squares if square != last)]
