"""The rules that a record says that it was played by."""

import re
from dataclasses import dataclass
from string import ascii_uppercase
from typing import NamedTuple

from seabattle_client._verify.nodes import Node, Unreadable, quoted, require
from seabattle_client.errors import BadRecord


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
