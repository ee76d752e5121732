"""The rules as a value, and the published rulesets, for offline play and for checking records."""

import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, is_dataclass, replace
from typing import Any
from unicodedata import normalize

from seabattle_client._board import Board

AFLOAT = "afloat"
CUSTOM = "custom"
# What the API takes as `rules`.
RULE_FIELDS = ("board", "ships", "touching", "shots", "together", "hits_name_ship")

_PUBLISHED_BOARD = Board(columns=10, rows=10)


@dataclass(frozen=True, kw_only=True)
class ShipClass:
    name: str
    length: int
    count: int


@dataclass(frozen=True, kw_only=True)
class Ruleset:
    """A ruleset, or the rules of one game. The defaults are for a program that makes its own.

    `ranked` says whether the ruleset has ratings. It is None in a game's rules, which do not say.
    """

    name: str = CUSTOM
    ships: tuple[ShipClass, ...]
    touching: bool
    board: Board = _PUBLISHED_BOARD
    shots: int | str = 1
    together: bool = False
    hits_name_ship: bool = False
    ranked: bool | None = field(default=None, compare=False)

    @property
    def fleet(self) -> tuple[ShipClass, ...]:
        """The kind of each ship."""
        return tuple(kind for kind in self.ships for _ in range(kind.count))

    def shots_in_turn(self, afloat: int, unfired: int) -> int:
        """For a shooter with that many of their own ships afloat, and that many squares left to fire at."""
        return min(afloat if self.shots == AFLOAT else int(self.shots), unfired)


# Whole rules, or only the fields that replace a ruleset's.
HouseRules = Ruleset | Mapping[str, Any]


def as_json(rules: HouseRules | None) -> Any:
    """As the API takes them. A mapping may hold a `Board` or a `ShipClass` in place of its JSON."""
    if isinstance(rules, Ruleset):
        rules = {name: getattr(rules, name) for name in RULE_FIELDS}
    return _plain(rules)


def fold(word: str) -> str:
    """The API's one spelling of a name: `Patrol Boat` and `patrol-boat` are `patrol_boat`."""
    return re.sub(r"[\s_-]+", "_", normalize("NFKC", word).strip().lower())


def _plain(value: object) -> object:
    if is_dataclass(value) and not isinstance(value, type):
        return asdict(value)
    if isinstance(value, Mapping):
        return {name: _plain(each) for name, each in value.items()}
    return [_plain(each) for each in value] if isinstance(value, list | tuple) else value


CLASSIC = Ruleset(
    name="classic",
    board=_PUBLISHED_BOARD,
    ships=(
        ShipClass(name="carrier", length=5, count=1),
        ShipClass(name="battleship", length=4, count=1),
        ShipClass(name="cruiser", length=3, count=1),
        ShipClass(name="submarine", length=3, count=1),
        ShipClass(name="destroyer", length=2, count=1),
    ),
    touching=True,
    ranked=True,
)
TEN_SHIP = Ruleset(
    name="ten_ship",
    board=_PUBLISHED_BOARD,
    ships=(
        ShipClass(name="carrier", length=4, count=1),
        ShipClass(name="battleship", length=3, count=2),
        ShipClass(name="submarine", length=2, count=3),
        ShipClass(name="patrol_boat", length=1, count=4),
    ),
    touching=False,
    ranked=True,
)
SALVO = replace(CLASSIC, name="salvo", shots=AFLOAT, together=True, ranked=False)
SMALL = Ruleset(
    name="small",
    board=Board(columns=7, rows=7),
    ships=(
        ShipClass(name="battleship", length=4, count=1),
        ShipClass(name="cruiser", length=3, count=1),
        ShipClass(name="destroyer", length=2, count=1),
    ),
    touching=True,
    ranked=False,
)
RULESETS = {rules.name: rules for rules in (CLASSIC, TEN_SHIP, SALVO, SMALL)}
