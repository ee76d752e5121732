"""The rules that a record says that it was played by, and whether a fleet keeps to them."""

from collections import Counter
from dataclasses import replace
from hashlib import sha256
from itertools import combinations
from typing import NamedTuple

from seabattle_client._board import DIRECTIONS, MOST_COLUMNS, MOST_ROWS, Board, Position, position
from seabattle_client._rulesets import AFLOAT, RULE_FIELDS, RULESETS, Ruleset, ShipClass
from seabattle_client._verify.nodes import Node, Unreadable, quoted, require
from seabattle_client.errors import BadRecord

_TURN_FIELDS = ("shots", "together", "hits_name_ship")


def read_rules(record: Node) -> Ruleset:
    stated, game = record["rules"], record["game"]
    name = game["ruleset"].text()
    stated["name"].expect(name, "game.ruleset is")
    rules = _read(stated, name, whole=states_turns(record))
    # A record that names a published ruleset must have been played by it, and not by easier rules.
    if (published := RULESETS.get(name)) and (field := first_difference(rules, published)):
        raise BadRecord(f"rules.{field} is not {name}'s")
    if states_turns(record):
        if field := first_difference(rules, _read(game["rules"], name, whole=True)):
            raise BadRecord(f"game.rules.{field} is not the same as rules.{field}")
        require(
            stated["ranked"].flag() or not game["ranked"].flag(), "the game is ranked, but its rules are not"
        )
    if rules.board.columns > MOST_COLUMNS or rules.board.rows > MOST_ROWS:
        raise Unreadable("its board is larger than this verifier can check")
    return rules


def states_turns(record: Node) -> bool:
    """A record saved from 0.2.0 or earlier does not: every turn was one shot, and no hit had a name."""
    return "rules" in record["game"] or any(field in record["rules"] for field in _TURN_FIELDS)


def first_difference(one: Ruleset, other: Ruleset) -> str | None:
    """The field's name. The order of the ships does not count."""
    if Counter(one.ships) == Counter(other.ships):
        other = replace(other, ships=one.ships)
    return next((field for field in RULE_FIELDS if getattr(one, field) != getattr(other, field)), None)


def _read(stated: Node, name: str, *, whole: bool) -> Ruleset:
    board = Board(columns=stated["board"]["columns"].number(), rows=stated["board"]["rows"].number())
    require(board.columns > 0 and board.rows > 0, f"{stated.path} has a board with no squares")
    rules = Ruleset(
        name=name, board=board, ships=_read_kinds(stated["ships"]), touching=stated["touching"].flag()
    )
    if not whole:
        return rules
    return replace(
        rules,
        shots=_read_shots(stated["shots"]),
        together=stated["together"].flag(),
        hits_name_ship=stated["hits_name_ship"].flag(),
    )


def _read_kinds(node: Node) -> tuple[ShipClass, ...]:
    kinds = tuple(
        ShipClass(name=kind["name"].text(), length=kind["length"].number(), count=kind["count"].number())
        for kind in node
    )
    require(kinds and all(kind.count > 0 for kind in kinds), f"{node.path} is empty, or has a count below 1")
    # A commitment gives each ship's name and not its length, and joins them with these characters.
    # Either flaw would let one commitment stand for two fleets.
    for name, times in Counter(kind.name for kind in kinds).items():
        require(times == 1, f"{node.path} has two kinds of ship called {quoted(name)}")
        require(not {"/", ","} & set(name), f"{node.path} has a slash or a comma in the name {quoted(name)}")
    return kinds


def _read_shots(node: Node) -> int | str:
    if not isinstance(node.value, str):
        require(node.number() > 0, f"{node.path} gives a turn no shot")
        return node.number()
    if node.text() != AFLOAT:
        raise Unreadable(f"{node.path} is {quoted(node.value)}, which needs a newer verifier")
    return AFLOAT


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
