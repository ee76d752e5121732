"""The rules that a record says that it was played by, and whether a fleet keeps to them."""

import re
from collections import Counter
from dataclasses import dataclass
from hashlib import sha256
from itertools import combinations, product
from string import ascii_uppercase
from typing import NamedTuple

from seabattle_client._verify.nodes import Node, Unreadable, quoted, require
from seabattle_client.errors import BadRecord

_STEPS = {"across": (1, 0), "down": (0, 1)}


class Square(NamedTuple):
    column: int
    row: int

    def __str__(self) -> str:
        return f"{ascii_uppercase[self.column]}{self.row + 1}"


@dataclass(frozen=True)
class Rules:
    columns: int
    rows: int
    touching: bool
    ships: dict[tuple[str, int], int]  # How many there are of each name and length.

    def on_board(self, square: Square) -> bool:
        return square.column < self.columns and square.row < self.rows

    def square(self, node: Node) -> Square:
        named = re.fullmatch(r"([A-Z])([1-9][0-9]?)", node.text())
        if named and self.on_board(square := Square(ascii_uppercase.index(named[1]), int(named[2]) - 1)):
            return square
        raise BadRecord(f"{node.path} is {quoted(node.value)}, which is no square of the board")


# A record that bears one of these names cannot bring easier rules with it.
PUBLISHED = {
    "classic": Rules(
        columns=10,
        rows=10,
        touching=True,
        ships={
            ("carrier", 5): 1,
            ("battleship", 4): 1,
            ("cruiser", 3): 1,
            ("submarine", 3): 1,
            ("destroyer", 2): 1,
        },
    ),
    "ten_ship": Rules(
        columns=10,
        rows=10,
        touching=False,
        ships={("carrier", 4): 1, ("battleship", 3): 2, ("submarine", 2): 3, ("patrol_boat", 1): 4},
    ),
}
MOST_ROWS = 99


def read_rules(record: Node) -> Rules:
    stated, name = record["rules"], record["game"]["ruleset"].text()
    stated["name"].expect(name, "game.ruleset is")
    rules = Rules(
        columns=stated["board"]["columns"].number(),
        rows=stated["board"]["rows"].number(),
        touching=stated["touching"].flag(),
        ships={
            (kind["name"].text(), kind["length"].number()): kind["count"].number() for kind in stated["ships"]
        },
    )
    require(rules == PUBLISHED.get(name, rules), f"rules has a board, fleet or touching that is not {name}'s")
    if rules.columns > len(ascii_uppercase) or rules.rows > MOST_ROWS:
        raise Unreadable("its board is larger than this verifier can check")
    return rules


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
