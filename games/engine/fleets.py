"""Legal fleets: checking one, drawing one, and committing to one."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from itertools import combinations
from math import prod
from random import Random

from games.engine.rules import Rules
from games.engine.ships import Direction, Ship, positions, ship_at
from games.engine.squares import NAMES, SIZE, Square, each

Fleet = tuple[Ship, ...]


@dataclass(frozen=True, slots=True)
class Placement:
    """A ship as a player asks for it, not yet checked."""

    name: str
    start: Square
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
    """The fleet, in the order given. Raises `IllegalFleet` with every flaw, or `NoDirection`."""
    _check_ships(rules, placements)
    fleet, flaws = _lay_out(rules, placements)
    if not flaws:
        return fleet
    _, flaws_with_letters_as_rows = _lay_out(rules, [_transposed(each) for each in placements])
    if not flaws_with_letters_as_rows:
        hint = "The fleet would fit if letters were rows, but here letters are columns and numbers are rows."
        flaws[0] = replace(flaws[0], detail=f"{flaws[0].detail} {hint}")
    raise IllegalFleet(flaws)


def _transposed(placement: Placement) -> Placement:
    row, column = divmod(placement.start, SIZE)
    return replace(placement, start=column * SIZE + row)


def _lay_out(rules: Rules, placements: Sequence[Placement]) -> tuple[Fleet, list[Flaw]]:
    lengths = {kind.name: kind.length for kind in rules.ships}
    ships: dict[int, Ship] = {}
    flaws = []
    for index, placement in enumerate(placements):
        name, start, length = placement.name, placement.start, lengths[placement.name]
        if placement.direction is None and length > 1:
            raise NoDirection(index)
        if ship := ship_at(name, length, start, placement.direction or Direction.ACROSS):
            ships[index] = ship
        else:
            detail = f"The {name} at {NAMES[start]} runs off the board: it is {length} squares long."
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
    if "cruiser" in missing and "patrol_boat" in extra and "destroyer" in given:
        # Renaming them unasked would change the length of a ship that the player has named.
        detail += (
            " These are the boxed game's later names, which give the destroyer another length:"
            " its destroyer (length 3) is the cruiser here, and its patrol boat (length 2) is the destroyer."
        )
    raise IllegalFleet([Flaw("wrong_ships", detail)])


def _clashes(rules: Rules, ships: dict[int, Ship]) -> Iterator[Flaw]:
    for (_, earlier), (index, ship) in combinations(ships.items(), 2):
        this, that = (f"{one.name} at {NAMES[one.start]}" for one in (ship, earlier))
        if shared := ship.squares & earlier.squares:
            yield Flaw("overlap", f"The {this} overlaps the {that} on {NAMES[next(each(shared))]}.", index)
        elif not rules.may_touch and ship.squares & earlier.with_ring:
            yield Flaw("touching", f"The {this} touches the {that}: leave a square between ships.", index)


def random_fleet(rules: Rules, rng: Random) -> Fleet:
    """A fleet drawn uniformly from all legal ones.

    Any clash discards the whole fleet: redrawing only the clashing ship would favour some layouts.
    A crowded ruleset takes thousands of tries, so each try draws one number and reads the ships
    off its digits, which spares the secure source a call for every ship.
    """
    choices = [positions(kind.name, kind.length) for kind in rules.ships for _ in range(kind.count)]
    layouts = prod(map(len, choices))
    while True:
        digits = rng.randrange(layouts)
        fleet = []
        blocked = 0
        for ships in choices:
            digits, index = divmod(digits, len(ships))
            ship = ships[index]
            if ship.squares & blocked:
                break
            blocked |= ship.squares if rules.may_touch else ship.with_ring
            fleet.append(ship)
        else:
            return tuple(fleet)


def commitment(game_id: str, seat: int, salt: str, fleet: Fleet) -> str:
    ships = ",".join(sorted(ship.notation for ship in fleet))
    return sha256(f"{game_id}:{seat}:{salt}:{ships}".encode()).hexdigest()
