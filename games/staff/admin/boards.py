"""One player's waters, drawn from a spectator's view of them and the shots of the log."""

from collections.abc import Iterable
from typing import NamedTuple

from games.engine.events import Shot
from games.engine.ships import ShipJson
from games.engine.squares import NAMES, SIZE
from games.play.presenters import Player

MARKS = {".": "", "o": "miss", "x": "hit", "#": "sunk", "S": "ship"}
SIDES = {"across": ("left", "right"), "down": ("top", "bottom")}


class Cell(NamedTuple):
    classes: str
    title: str
    number: str


def board(player: Player, shots: Iterable[Shot], revealed: list[ShipJson] | None = None) -> list[list[Cell]]:
    struck = {shot["square"]: shot for shot in shots if shot["seat"] != player["seat"]}
    ships = revealed or player["fleet"] or player["sunk"]
    lying = {square: ship for ship in ships for square in ship["squares"]}
    cells = [
        _cell(square, MARKS[sign], lying.get(square), struck.get(square))
        for square, sign in zip(NAMES, "".join(player["waters"]), strict=True)
    ]
    return [cells[start : start + SIZE] for start in range(0, len(cells), SIZE)]


def _cell(square: str, mark: str, ship: ShipJson | None, shot: Shot | None) -> Cell:
    classes, title = [mark], square
    if ship:
        classes = [mark or "ship", _hull(ship, square)]
        title += f", {ship['name'].replace('_', ' ')}"
    if shot:
        classes += ["automatic"] if shot["automatic"] else []
        title += f": {mark}"
    return Cell(" ".join(classes), title, str(shot["number"]) if shot else "")


def _hull(ship: ShipJson, square: str) -> str:
    """The sides of the square on which the ship's outline runs."""
    bow, stern = SIDES[ship["direction"]]
    ends = {bow: ship["squares"][0], stern: ship["squares"][-1]}
    return " ".join(side for side in ("top", "right", "bottom", "left") if ends.get(side, square) == square)
