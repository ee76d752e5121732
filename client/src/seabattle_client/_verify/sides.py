"""One seat's part of a game, as far as it has been replayed."""

from dataclasses import dataclass, field

from seabattle_client._verify.fleets import Ship
from seabattle_client._verify.nodes import Node
from seabattle_client._verify.rules import Square


@dataclass
class Side:
    """The fleet and the salt are those that the last event reveals. `struck` is in its own waters."""

    fleet: list[Ship]
    salt: str | None
    player: Node | None = None
    commitment: str | None = None
    timeouts: int = 0
    away: bool = False
    struck: set[Square] = field(default_factory=set)

    @property
    def sunk(self) -> list[Ship]:
        return [ship for ship in self.fleet if self.struck.issuperset(ship.squares)]

    @property
    def beaten(self) -> bool:
        return bool(self.fleet) and self.sunk == self.fleet

    def ship_at(self, square: Square) -> Ship | None:
        return next((ship for ship in self.fleet if square in ship.squares), None)

    def answer(self, square: Square) -> str:
        ship = self.ship_at(square)
        return "miss" if ship is None else "sunk" if self.struck.issuperset(ship.squares) else "hit"

    def mark(self, square: Square) -> str:
        if square in self.struck:
            return {"miss": "o", "hit": "x", "sunk": "#"}[self.answer(square)]
        return "S" if self.ship_at(square) else "."
