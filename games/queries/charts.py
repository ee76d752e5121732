"""The only way from a game to the computer's mind."""

from ai.chart import Chart
from games.engine.rules import Rules
from games.engine.state import Side


def chart_of(rules: Rules, enemy: Side) -> Chart:
    """What whoever fires at `enemy` knows of its waters."""
    sunk = enemy.sunk
    wrecks = sorted(ship.squares for ship in sunk)
    return Chart(
        misses=enemy.struck & ~enemy.occupied,
        hits=enemy.struck & enemy.occupied & ~sum(wrecks),
        sunk=tuple(wrecks),
        afloat=tuple(sorted((ship.length for ship in enemy.fleet if ship not in sunk), reverse=True)),
        may_touch=rules.may_touch,
    )
