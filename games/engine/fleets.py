"""Legal fleets: checking one, drawing one, and committing to one."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from hashlib import sha256
from itertools import combinations
from math import prod
from random import Random

from games.engine.rules import Rules
from games.engine.ships import Direction, Ship, positions, ship_at
from games.engine.squares import NAMES, Square, each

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
    flaws.extend(_clashes(rules, ships))
    if flaws:
        raise IllegalFleet(flaws)
    return tuple(ships.values())


def _check_ships(rules: Rules, placements: Sequence[Placement]) -> None:
    wanted = Counter({kind.name: kind.count for kind in rules.ships})
    given = Counter(placement.name for placement in placements)
    if given == wanted:
        return
    parts = {f"A {rules.name} fleet is": wanted, "Missing:": wanted - given, "Extra:": given - wanted}
    detail = " ".join(
        f"{label} {', '.join(f'{count} {name}' for name, count in ships.items())}."
        for label, ships in parts.items()
        if ships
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
