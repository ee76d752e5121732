"""The rules that a record says that it was played by, and whether a fleet keeps to them."""

from collections import Counter
from hashlib import sha256
from itertools import combinations
from typing import NamedTuple

from seabattle_client._board import DIRECTIONS, MOST_COLUMNS, MOST_ROWS, Board, Position, position
from seabattle_client._rulesets import RULESETS, Ruleset, ShipClass
from seabattle_client._verify.nodes import Node, Unreadable, quoted, require
from seabattle_client.errors import BadRecord


def read_rules(record: Node) -> Ruleset:
    stated, name = record["rules"], record["game"]["ruleset"].text()
    stated["name"].expect(name, "game.ruleset is")
    board = Board(columns=stated["board"]["columns"].number(), rows=stated["board"]["rows"].number())
    touching = stated["touching"].flag()
    ships = tuple(
        ShipClass(name=kind["name"].text(), length=kind["length"].number(), count=kind["count"].number())
        for kind in stated["ships"]
    )
    # A record that names a published ruleset must have been played by it, and not by easier rules.
    if published := RULESETS.get(name):
        require(
            (board, touching, Counter(ships))
            == (published.board, published.touching, Counter(published.ships)),
            f"rules has a board, fleet or touching that is not {name}'s",
        )
    require(board.columns > 0 and board.rows > 0, "rules has a board with no squares")
    if board.columns > MOST_COLUMNS or board.rows > MOST_ROWS:
        raise Unreadable("its board is larger than this verifier can check")
    return Ruleset(name=name, board=board, ships=ships, touching=touching)


def read_square(node: Node, board: Board) -> str:
    """A record spells each square in one way only."""
    if node.text() not in board.squares:
        raise BadRecord(f"{node.path} is {quoted(node.value)}, which is no square of the board")
    return node.text()


class Ship(NamedTuple):
    name: str
    position: Position

    @property
    def squares(self) -> tuple[str, ...]:
        return self.position.squares

    def __str__(self) -> str:
        return f"{self.name} at {self.squares[0]} {self.position.direction}"


def read_ship(node: Node, rules: Ruleset) -> Ship:
    name, length, direction = node["name"].text(), node["length"].number(), node["direction"].text()
    start = read_square(node["start"], rules.board)
    require(direction in DIRECTIONS, f"{node.path} lies {quoted(direction)}, neither across nor down")
    known = any((kind.name, kind.length) == (name, length) for kind in rules.ships)
    require(length > 0 and known, f"{node.path}: the rules have no {name} of {length}")
    require(length > 1 or direction == "across", f"{node.path} has one square, so it must lie across")
    lying = position(rules.board, start, direction, length)
    if lying is None:
        raise BadRecord(f"{node.path}: the {name} at {start} {direction} hangs off the board")
    node["squares"].expect(list(lying.squares), f"a {name} at {start} {direction} covers")
    return Ship(name, lying)


def read_ships(node: Node, rules: Ruleset) -> list[Ship]:
    return sorted(read_ship(ship, rules) for ship in node)


def check_legal(fleet: list[Ship], seat: int, rules: Ruleset) -> None:
    counts = Counter((ship.name, len(ship.squares)) for ship in fleet)
    for kind in rules.ships:
        found = counts[kind.name, kind.length]
        require(found == kind.count, f"seat {seat}'s fleet has {found} of {kind.name}, not {kind.count}")
    for one, other in combinations(fleet, 2):
        overlap, touch = one.position.body & other.position.body, one.position.reach & other.position.body
        require(not overlap, f"seat {seat}'s {one} overlaps its {other}")
        require(not touch or rules.touching, f"seat {seat}'s {one} touches its {other}")


def commitment(game_id: str, seat: int, salt: str, fleet: list[Ship]) -> str:
    ships = ",".join(sorted(f"{ship.name}/{ship.squares[0]}/{ship.position.direction}" for ship in fleet))
    return sha256(f"{game_id}:{seat}:{salt}:{ships}".encode(errors="surrogatepass")).hexdigest()
