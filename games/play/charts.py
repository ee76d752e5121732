"""From a game's state to a chart, which is all of a live game that reaches the computer."""

from ai.chart import Chart, NamedHits
from games.engine.rules import Rules
from games.engine.state import Side


def empty_chart(rules: Rules) -> Chart:
    """Its ships are in the order of the rules."""
    return Chart(0, 0, (), rules.lengths, rules.may_touch, rules.board)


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
        board=rules.board,
        named=named_hits(rules, enemy) if rules.hits_name_ship else (),
    )


def named_hits(rules: Rules, enemy: Side) -> tuple[NamedHits, ...]:
    """The hits on all ships of one name are one set, since the name does not tell those ships apart."""
    named = []
    for kind in rules.ships:
        afloat = [
            ship.squares for ship in enemy.fleet if ship.name == kind.name and ship.squares & ~enemy.struck
        ]
        if hits := sum(afloat) & enemy.struck:
            named.append(NamedHits(hits, kind.length, len(afloat)))
    return tuple(named)
