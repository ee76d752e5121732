"""The computer's shots, and the shot taken for a player whose time ran out."""

from contextlib import suppress

from ai.chart import Chart
from ai.opponent import STRANGER, Opponent
from ai.players import choose_square
from core.board import Square
from games.engine.firing import fire
from games.engine.rules import Level, Rules
from games.engine.state import COMPUTER_SEAT, Refused, Seat, Side, State
from games.play.expert_memory import opponent_in
from games.play.loading import read
from games.play.store import CHANCE, apply, locked


def aim(state: State, seat: Seat, level: Level = Level.NORMAL, opponent: Opponent = STRANGER) -> Square:
    return choose_square(chart_of(state.setup.rules, state.side(1 - seat)), level.value, CHANCE, opponent)


def take_shot(game_id: str, number: int) -> None:
    """Think outside the lock. The shot carries its number, so a late or repeated one is dropped."""
    seen = read(game_id)
    if seen is None or not seen.state.computer_to_fire or seen.state.next_shot != number:
        return
    level = seen.computer_level or Level.NORMAL
    square = aim(seen.state, COMPUTER_SEAT, level, opponent_in(seen) if level is Level.EXPERT else STRANGER)
    with suppress(Refused), locked(game_id) as game:
        apply(game, fire(game.state, COMPUTER_SEAT, square, game.now, number=number))


def empty_chart(rules: Rules) -> Chart:
    """Its ships are in the order of the rules."""
    lengths = tuple(kind.length for kind in rules.ships for _ in range(kind.count))
    return Chart(0, 0, (), lengths, rules.may_touch, rules.board)


def chart_of(rules: Rules, enemy: Side) -> Chart:
    """What whoever fires at `enemy` knows of its waters. This is all of a live game that reaches `ai`."""
    sunk = enemy.sunk
    wrecks = sorted(ship.squares for ship in sunk)
    return Chart(
        misses=enemy.struck & ~enemy.occupied,
        hits=enemy.struck & enemy.occupied & ~sum(wrecks),
        sunk=tuple(wrecks),
        afloat=tuple(sorted((ship.length for ship in enemy.fleet if ship not in sunk), reverse=True)),
        may_touch=rules.may_touch,
        board=rules.board,
    )
