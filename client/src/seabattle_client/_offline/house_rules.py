"""A ruleset by its name, and house rules read as the API reads them, with its limits and ships' names."""

import reprlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any
from unicodedata import category

from seabattle_client._board import Board
from seabattle_client._offline.layouts import require_room
from seabattle_client._rulesets import (
    AFLOAT,
    CLASSIC,
    CUSTOM,
    RULE_FIELDS,
    RULESETS,
    HouseRules,
    Ruleset,
    ShipClass,
    as_json,
    fold,
)

SIDES = range(5, 21)
LENGTHS = range(1, 11)
FLEET_SIZES = range(1, 21)
SHOTS = range(1, 6)
LONGEST_NAME = 30

_USUAL_NAMES = {1: "patrol_boat", 2: "destroyer", 3: "cruiser", 4: "battleship", 5: "carrier"}


def ruleset_name(typed: str) -> str:
    """One that is not known here is left as it is, since a server may know it."""
    letters = fold(typed).replace("_", "")
    return next((name for name in (*RULESETS, CUSTOM) if name.replace("_", "") == letters), typed.strip())


def rules_of(ruleset: str | Ruleset, changes: HouseRules | None = None) -> Ruleset:
    """The ruleset, with the fields that `changes` replaces. A ValueError says why they cannot be played."""
    if isinstance(ruleset, Ruleset):
        base = ruleset
    elif ruleset_name(ruleset) == CUSTOM and changes:
        base = CLASSIC
    elif ruleset_name(ruleset) in RULESETS:
        base = RULESETS[ruleset_name(ruleset)]
    else:
        raise ValueError(f"There is no ruleset {ruleset!r}. Use one of {', '.join(RULESETS)}, or give rules.")
    if changes is None:
        return base
    rules = _changed(base, as_json(changes))
    for known in RULESETS.values():
        if (
            set(rules.ships) == set(known.ships)
            and replace(rules, name=known.name, ships=known.ships) == known
        ):
            return known
    require_room(rules)
    return rules


def _changed(base: Ruleset, changes: object) -> Ruleset:
    read: dict[str, Any] = {}
    for name, value in _fields(changes, "rules", RULE_FIELDS).items():
        where = f"rules.{name}"
        if name == "board":
            sides = _fields(value, where, ("columns", "rows"))
            read[name] = Board(
                *(_number(sides.get(side), f"{where}.{side}", SIDES) for side in ("columns", "rows"))
            )
        elif name == "ships":
            read[name] = _kinds(value, base)
        elif name == "shots":
            by_ships = isinstance(value, str) and fold(value) == AFLOAT
            read[name] = AFLOAT if by_ships else _number(value, where, SHOTS, f' or "{AFLOAT}"')
        elif isinstance(value, bool):
            read[name] = value
        else:
            raise ValueError(f"{where} must be true or false, not {reprlib.repr(value)}.")
    return replace(base, name=CUSTOM, ranked=False, **read)


def _kinds(ships: object, base: Ruleset) -> tuple[ShipClass, ...]:
    if not isinstance(ships, list) or not ships:
        raise ValueError(
            'rules.ships must be a list of ships, like [{"length": 4}, {"length": 2, "count": 3}].'
        )
    wanted = [_kind(ship, f"rules.ships[{index}]") for index, ship in enumerate(ships)]
    if (size := sum(kind.count for kind in wanted)) not in FLEET_SIZES:
        raise ValueError(f"A fleet has at most {FLEET_SIZES[-1]} ships, not {size}.")
    given = {kind.name for kind in wanted}
    if given == {""}:
        lengths = Counter(kind.length for kind in wanted for _ in range(kind.count))
        for rules in (base, *RULESETS.values()):
            if Counter(kind.length for kind in rules.fleet) == lengths:
                return rules.ships
    kinds: dict[str, ShipClass] = {}
    for kind in wanted:
        usual = _USUAL_NAMES.get(kind.length)
        name = kind.name or (usual if usual and usual not in given else f"ship_{kind.length}")
        earlier = kinds.get(name, replace(kind, name=name, count=0))
        if earlier.length != kind.length:
            raise ValueError(
                f"There is already a {name} of length {earlier.length}. Give the other another name."
            )
        kinds[name] = replace(earlier, count=earlier.count + kind.count)
    return tuple(kinds.values())


def _kind(ship: object, where: str) -> ShipClass:
    """Its name is empty if none is given."""
    fields = _fields(ship, where, ("name", "length", "count"))
    return ShipClass(
        name=_name(fields["name"], f"{where}.name") if "name" in fields else "",
        length=_number(fields.get("length"), f"{where}.length", LENGTHS),
        count=_number(fields.get("count", 1), f"{where}.count", FLEET_SIZES),
    )


def _name(typed: object, where: str) -> str:
    name = fold(typed) if isinstance(typed, str) else ""
    allowed = all(category(each)[0] in "LMN" or each in "_.'\u2019" for each in name)
    if allowed and any(map(str.isalnum, name)) and len(name) <= LONGEST_NAME:
        return name
    made_of = f"up to {LONGEST_NAME} letters, digits, spaces, dashes, full stops and apostrophes"
    raise ValueError(f"{where} must be {made_of}, not {reprlib.repr(typed)}.")


def _fields(value: object, where: str, known: Sequence[str]) -> dict[str, object]:
    """A null counts as left out."""
    if not isinstance(value, Mapping):
        raise ValueError(f"{where} must be an object with {', '.join(known)}, not {reprlib.repr(value)}.")
    if unknown := [name for name in value if name not in known]:
        raise ValueError(f"{where} has no field {reprlib.repr(unknown[0])}. Use {', '.join(known)}.")
    return {name: each for name, each in value.items() if each is not None}


def _number(value: object, where: str, allowed: range, otherwise: str = "") -> int:
    if isinstance(value, int | float) and not isinstance(value, bool) and value in allowed:
        return int(value)
    found = "but it is missing" if value is None else f"not {reprlib.repr(value)}"
    raise ValueError(
        f"{where} must be a whole number from {allowed[0]} to {allowed[-1]}{otherwise}, {found}."
    )
