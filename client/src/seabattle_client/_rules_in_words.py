"""Rules, and the names in them, as people say them. All of it is fit for a terminal."""

from seabattle_client._printable import printable
from seabattle_client._rulesets import AFLOAT, Ruleset


def spoken(ship_name: str) -> str:
    return printable(ship_name.replace("_", " "))


def rules_in_words(rules: Ruleset) -> list[str]:
    """A line each for the board, the fleet and a turn."""
    touching = "may touch" if rules.touching else "may not touch, even at a corner"
    ships = ", ".join(
        f"{f'{kind.count} x ' if kind.count > 1 else ''}{spoken(kind.name)} ({kind.length})"
        for kind in rules.ships
    )
    named = " A hit names the ship." if rules.hits_name_ship else ""
    lines = (
        f"The board is {rules.board.columns} across and {rules.board.rows} down. Ships {touching}.",
        f"The fleet is {ships}.",
        f"A turn is {_turn(rules)}.{named}",
    )
    return [printable(line) for line in lines]


def _turn(rules: Ruleset) -> str:
    if rules.shots == 1:
        return "one shot"
    shots = "one shot for each of your ships afloat" if rules.shots == AFLOAT else f"{rules.shots} shots"
    answers = "all called before any is answered" if rules.together else "each answered before the next"
    return f"{shots}, {answers}"
