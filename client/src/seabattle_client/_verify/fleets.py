"""Whether a fleet is legal, and what its commitment must be."""

from collections import Counter
from hashlib import sha256
from itertools import combinations, product
from typing import NamedTuple

from seabattle_client._verify.nodes import Node, quoted, require
from seabattle_client._verify.rules import Rules, Square

_STEPS = {"across": (1, 0), "down": (0, 1)}


class Ship(NamedTuple):
    name: str
    direction: str
    squares: tuple[Square, ...]

    def __str__(self) -> str:
        return f"{self.name} at {self.squares[0]} {self.direction}"


def read_ship(node: Node, rules: Rules) -> Ship:
    name, length, direction = node["name"].text(), node["length"].number(), node["direction"].text()
    start = rules.square(node["start"])
    require(direction in _STEPS, f"{node.path} lies {quoted(direction)}, neither across nor down")
    require(
        length > 0 and (name, length) in rules.ships, f"{node.path}: the rules have no {name} of {length}"
    )
    require(length > 1 or direction == "across", f"{node.path} has one square, so it must lie across")
    right, down = _STEPS[direction]
    end = Square(start.column + right * (length - 1), start.row + down * (length - 1))
    require(rules.on_board(end), f"{node.path}: the {name} at {start} {direction} hangs off the board")
    squares = tuple(Square(start.column + right * step, start.row + down * step) for step in range(length))
    node["squares"].expect([str(square) for square in squares], f"a {name} at {start} {direction} covers")
    return Ship(name, direction, squares)


def read_ships(node: Node, rules: Rules) -> list[Ship]:
    return sorted(read_ship(ship, rules) for ship in node)


def check_legal(fleet: list[Ship], seat: int, rules: Rules) -> None:
    counts = Counter((ship.name, len(ship.squares)) for ship in fleet)
    for kind, count in rules.ships.items():
        require(counts[kind] == count, f"seat {seat}'s fleet has {counts[kind]} of {kind[0]}, not {count}")
    for one, other in combinations(fleet, 2):
        pairs = product(one.squares, other.squares)
        distance = min(max(abs(a.column - b.column), abs(a.row - b.row)) for a, b in pairs)
        require(distance > 0, f"seat {seat}'s {one} overlaps its {other}")
        require(distance > 1 or rules.touching, f"seat {seat}'s {one} touches its {other}")


def commitment(game_id: str, seat: int, salt: str, fleet: list[Ship]) -> str:
    ships = ",".join(sorted(f"{ship.name}/{ship.squares[0]}/{ship.direction}" for ship in fleet))
    return sha256(f"{game_id}:{seat}:{salt}:{ships}".encode(errors="surrogatepass")).hexdigest()
