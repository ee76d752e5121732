"""A table's own rules: naming its ships, recognising a ruleset, and refusing what cannot be played."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from games.engine.layouts import can_be_drawn
from games.engine.rules import CUSTOM, RULESETS, Rules, ShipClass

SMALLEST_SIDE, LARGEST_SIDE = 5, 20
MOST_SHIPS = 20
LONGEST_SHIP = 10
MOST_SHOTS = 5

_NAMES = {1: "patrol_boat", 2: "destroyer", 3: "cruiser", 4: "battleship", 5: "carrier"}


class Unplayable(ValueError):
    """`field` is where the fault is, within the rules."""

    def __init__(self, field: str, code: str, detail: str) -> None:
        super().__init__(detail)
        self.field, self.code = field, code


class WantedShips(NamedTuple):
    length: int
    count: int = 1  # type: ignore[assignment]
    name: str | None = None


def fleet_of(wanted: Sequence[WantedShips], base: Rules) -> tuple[ShipClass, ...]:
    """Ships of one name are one kind. A ruleset's lengths, with no names, are that ruleset's ships."""
    if (ships := sum(each.count for each in wanted)) > MOST_SHIPS:
        raise Unplayable("ships", "too_many_ships", f"A fleet has at most {MOST_SHIPS} ships, not {ships}.")
    if not any(each.name for each in wanted):
        lengths = Counter(each.length for each in wanted for _ in range(each.count))
        for rules in (base, *(ruleset.rules for ruleset in RULESETS.values())):
            if Counter(rules.lengths) == lengths:
                return rules.ships
    taken = {each.name for each in wanted}
    kinds: dict[str, ShipClass] = {}
    for index, (length, count, name) in enumerate(wanted):
        if name is None:
            name = _NAMES[length] if length in _NAMES and _NAMES[length] not in taken else f"ship_{length}"
        earlier = kinds.get(name, ShipClass(name, length, 0))
        if earlier.length != length:
            detail = f"There is already a {name} of length {earlier.length}. Give this ship another name."
            raise Unplayable(f"ships[{index}].name", "conflict", detail)
        kinds[name] = replace(earlier, count=earlier.count + count)
    return tuple(kinds.values())


def playable(rules: Rules) -> Rules:
    """A ruleset's own rules, if these are the same but for their name and the order of their ships."""
    for known in (ruleset.rules for ruleset in RULESETS.values()):
        if (
            set(rules.ships) == set(known.ships)
            and replace(rules, name=known.name, ships=known.ships) == known
        ):
            return known
    _require_room(rules)
    return replace(rules, name=CUSTOM)


def _require_room(rules: Rules) -> None:
    board = rules.board
    size, advice = f"{board.columns} by {board.rows}", "Use a larger board, or fewer or shorter ships"
    advice += "." if rules.may_touch else ", or let them touch."
    longest = max(rules.ships, key=lambda kind: kind.length)
    if longest.length > max(board.columns, board.rows):
        detail = f"A ship of {longest.length} squares is too long for a board of {size}."
        raise Unplayable("ships", "ship_too_long", detail)
    if board.share_taken(rules.lengths, may_touch=rules.may_touch) > 1:
        raise Unplayable("ships", "no_room", f"This fleet does not fit on a board of {size}. {advice}")
    if not can_be_drawn(rules):
        detail = f"This fleet could not be fitted on a board of {size} in the time allowed. {advice}"
        raise Unplayable("ships", "too_crowded", detail)
