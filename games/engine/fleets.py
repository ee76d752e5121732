"""Legal fleets: checking one, drawing one, and committing to one."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from itertools import combinations
from random import Random

from core.board import Squares, each
from games.engine.layouts import random_layout
from games.engine.rules import CLASSIC, RULESETS, Rules
from games.engine.ships import Direction, Ship, ship_at, ship_on

Fleet = tuple[Ship, ...]

# Other names for a ship, by their letters alone, so that `PatrolBoat` and `battle ship` are found too.
_SHIP_NAMES = {
    **{kind.name.replace("_", ""): kind.name for each in RULESETS.values() for kind in each.rules.ships},
    "aircraftcarrier": "carrier",
    "sub": "submarine",
}


@dataclass(frozen=True, slots=True)
class Placement:
    """A ship as a player asks for it, not yet checked."""

    name: str
    start: str
    direction: Direction | None = None


@dataclass(frozen=True, slots=True)
class Flaw:
    """`ship` is an index into the placements, or None for the fleet as a whole."""

    code: str
    detail: str
    ship: int | None = None


class IllegalFleet(ValueError):
    def __init__(self, flaws: Sequence[Flaw]) -> None:
        super().__init__(" ".join(flaw.detail for flaw in flaws))
        self.flaws = flaws


class NoDirection(ValueError):
    """A ship longer than one square came without a direction."""

    def __init__(self, ship: int) -> None:
        super().__init__("A ship longer than one square needs a direction: across or down.")
        self.ship = ship


def build_fleet(rules: Rules, placements: Sequence[Placement]) -> Fleet:
    """The fleet, in the order given. Raises `IllegalFleet` with every flaw, `OffBoard` or `NoDirection`."""
    for placement in placements:
        rules.board.square(placement.start)
    placements = [replace(placement, name=_own_name(rules, placement.name)) for placement in placements]
    _check_ships(rules, placements)
    fleet, flaws = _lay_out(rules, placements)
    if not flaws:
        return fleet
    if _fits_with_letters_as_rows(rules, placements):
        hint = "The fleet would fit if letters were rows, but here letters are columns and numbers are rows."
        flaws[0] = replace(flaws[0], detail=f"{flaws[0].detail} {hint}")
    raise IllegalFleet(flaws)


def _own_name(rules: Rules, name: str) -> str:
    """A table's own names come first: it may have a `sub` as well as a `submarine`."""
    if any(kind.name == name for kind in rules.ships):
        return name
    own = {kind.name.replace("_", ""): kind.name for kind in rules.ships}
    letters = name.replace("_", "")
    return own.get(letters) or _SHIP_NAMES.get(letters, name)


def _fits_with_letters_as_rows(rules: Rules, placements: Sequence[Placement]) -> bool:
    board, transposed = rules.board, []
    for placement in placements:
        column, row = board.row_and_column(board.square(placement.start))
        if column >= board.columns or row >= board.rows:
            return False
        transposed.append(replace(placement, start=board.names[row * board.columns + column]))
    return not _lay_out(rules, transposed)[1]


def _lay_out(rules: Rules, placements: Sequence[Placement]) -> tuple[Fleet, list[Flaw]]:
    lengths = {kind.name: kind.length for kind in rules.ships}
    ships: dict[int, Ship] = {}
    flaws = []
    for index, placement in enumerate(placements):
        name, start, length = placement.name, placement.start, lengths[placement.name]
        if placement.direction is None and length > 1:
            raise NoDirection(index)
        if ship := ship_at(
            rules.board, name, length, rules.board.square(start), placement.direction or Direction.ACROSS
        ):
            ships[index] = ship
        else:
            detail = f"The {name} at {start} runs off the board: it is {length} squares long."
            flaws.append(Flaw("off_board", detail, index))
    return tuple(ships.values()), [*flaws, *_clashes(rules, ships)]


def _check_ships(rules: Rules, placements: Sequence[Placement]) -> None:
    wanted = Counter({kind.name: kind.count for kind in rules.ships})
    given = Counter(placement.name for placement in placements)
    if given == wanted:
        return
    listed = ", ".join(f"{kind.count} {kind.name} (length {kind.length})" for kind in rules.ships)
    detail, missing, extra = f"A {rules.name} fleet is {listed}.", wanted - given, given - wanted
    for label, ships in (("Missing", missing), ("Extra", extra)):
        if ships:
            detail += f" {label}: {', '.join(f'{count} {name}' for name, count in ships.items())}."
    if (
        rules.ships == CLASSIC.rules.ships
        and "cruiser" in missing
        and "patrol_boat" in extra
        and "destroyer" in given
    ):
        # Renaming them unasked would change the length of a ship that the player has named.
        detail += (
            " These are the boxed game's later names, which give the destroyer another length:"
            " its destroyer (length 3) is the cruiser here, and its patrol boat (length 2) is the destroyer."
        )
    raise IllegalFleet([Flaw("wrong_ships", detail)])


def _clashes(rules: Rules, ships: dict[int, Ship]) -> Iterator[Flaw]:
    for (_, earlier), (index, ship) in combinations(ships.items(), 2):
        this, that = (f"{one.name} at {rules.board.names[one.start]}" for one in (ship, earlier))
        if shared := ship.squares & earlier.squares:
            where = rules.board.names[next(each(shared))]
            yield Flaw("overlap", f"The {this} overlaps the {that} on {where}.", index)
        elif not rules.may_touch and ship.squares & earlier.with_ring:
            yield Flaw("touching", f"The {this} touches the {that}: leave a square between ships.", index)


def random_fleet(rules: Rules, rng: Random) -> Fleet:
    return fleet_on(rules, random_layout(rules, rng))


def fleet_on(rules: Rules, layout: Sequence[Squares]) -> Fleet:
    """The layout has the squares of each ship, in the order of the rules."""
    kinds = zip(rules.fleet, layout, strict=True)
    return tuple(ship_on(rules.board, kind.name, squares) for kind, squares in kinds)


def commitment(game_id: str, seat: int, salt: str, fleet: Fleet) -> str:
    ships = ",".join(sorted(ship.notation for ship in fleet))
    return sha256(f"{game_id}:{seat}:{salt}:{ships}".encode()).hexdigest()
