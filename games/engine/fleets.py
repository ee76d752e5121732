"""Legal fleets: checking one, drawing one, and committing to one."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from hashlib import sha256
from itertools import combinations, islice
from math import ceil, prod, sqrt
from random import Random
from typing import NamedTuple

from core.board import each
from games.engine.rules import Rules
from games.engine.ships import Direction, Ship, ship_at, ways_to_lie

Fleet = tuple[Ship, ...]

TRIES_A_CALL = 16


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
    _check_ships(rules, placements)
    fleet, flaws = _lay_out(rules, placements)
    if not flaws:
        return fleet
    if _fits_with_letters_as_rows(rules, placements):
        hint = "The fleet would fit if letters were rows, but here letters are columns and numbers are rows."
        flaws[0] = replace(flaws[0], detail=f"{flaws[0].detail} {hint}")
    raise IllegalFleet(flaws)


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
    if "cruiser" in missing and "patrol_boat" in extra and "destroyer" in given:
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
    """A fleet drawn uniformly from all legal ones.

    Any clash discards the whole fleet: redrawing only the clashing ship would favour some layouts.
    A try is one digit for each ship, and each legal fleet is spelt by exactly one string of digits.
    """
    draws = _draws(rules)
    # A crowded ruleset takes hundreds of tries, and a call to the secure source costs more than a try.
    tries = 1 if rules.may_touch else TRIES_A_CALL
    strings = prod(draw.base for draw in draws)
    while True:
        batch = rng.randrange(strings**tries)
        for _ in range(tries):
            batch, digits = divmod(batch, strings)
            if fleet := _spelt_by(digits, draws, rules):
                return fleet


class _Draw(NamedTuple):
    """A ship's digit is below `base`. It picks one of `ships`, or with `among_free` a free square."""

    ships: tuple[Ship, ...]
    base: int
    among_free: bool


@cache
def _draws(rules: Rules) -> list[_Draw]:
    """One-square ships that may not touch are drawn among the free squares, of which there are few.

    Their base must not depend on where the earlier ships lie, so it is a bound on the free squares.
    Grow each square into a 2x2 block, on a board one larger each way. Ships that do not touch then take
    2(length + 1) cells each and share none, and n free squares take at least (sqrt(n) + 1)^2 of the rest.
    """
    draws, cells = [], (rules.board.columns + 1) * (rules.board.rows + 1)
    for kind in rules.ships:
        ships, among_free = (
            ways_to_lie(rules.board, kind.name, kind.length),
            kind.length == 1 and not rules.may_touch,
        )
        for _ in range(kind.count):
            base = cells + 1 - ceil(sqrt(4 * cells)) if among_free else len(ships)
            draws.append(_Draw(ships, base, among_free))
            cells -= 2 * (kind.length + 1)
    return draws


def _spelt_by(digits: int, draws: list[_Draw], rules: Rules) -> Fleet | None:
    fleet = []
    blocked = 0
    for ships, base, among_free in draws:
        digits, index = divmod(digits, base)
        if among_free:
            free = rules.board.everywhere & ~blocked
            if index >= free.bit_count():
                return None
            index = next(islice(each(free), index, None))
        ship = ships[index]
        if ship.squares & blocked:
            return None
        blocked |= ship.squares if rules.may_touch else ship.with_ring
        fleet.append(ship)
    return tuple(fleet)


def commitment(game_id: str, seat: int, salt: str, fleet: Fleet) -> str:
    ships = ",".join(sorted(ship.notation for ship in fleet))
    return sha256(f"{game_id}:{seat}:{salt}:{ships}".encode()).hexdigest()
