"""Squares and ships, as people type them. `arena` reads its fleets with these too."""

from typing import Any

from rest_framework import serializers

from core.api.inputs import Choice, Flag, Ignored, Input, Text, fold
from core.board import NotASquare, OffBoard, square_name
from core.problems import FieldError, Problem, bad_input
from games.engine.fleets import Placement
from games.engine.ships import Direction
from games.play.problems import CODES

MAX_SHIPS = 50
DIRECTION_SYNONYMS = {
    **dict.fromkeys(["a", "h", "horizontal", "horizontally", "right", "east"], Direction.ACROSS),
    **dict.fromkeys(["d", "v", "vertical", "vertically", "south"], Direction.DOWN),
}


class SquareField(serializers.CharField):
    # Whether the game's board has that square is found later: see `off_board`.
    default_error_messages = {
        "invalid": 'Send the square as a string, like "B7".',
        "invalid_square": CODES["invalid_square"].detail,
    }

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.validators = []

    def run_validation(self, data: Any = serializers.empty) -> str:
        self.validate_empty_values(data)
        if not isinstance(data, str):
            self.fail("invalid")
        try:
            return square_name(data)
        except NotASquare:
            self.fail("invalid_square")


class ShipInput(Input):
    name = Text(max_length=40)
    start = SquareField(help_text="The top or left end.")
    direction = Choice(
        list(Direction), DIRECTION_SYNONYMS, required=False, help_text="A one-square ship needs none."
    )
    length = Ignored("Ignored, so that a ship can be sent back as it came.")
    squares = Ignored("Ignored.")


class FleetInput(Input):
    ships = serializers.ListSerializer(child=ShipInput(), max_length=MAX_SHIPS)  # type: ignore[var-annotated]
    ready = Flag(default=False, help_text="Also declare ready.")


def off_board(body: dict[str, Any], error: OffBoard) -> Problem:
    """Names each field of a move's body whose square the board lacks."""
    named = {"square": body["square"]} if "square" in body else {}
    named |= {f"squares[{index}]": name for index, name in enumerate(body.get("squares", ()))}
    named |= {f"ships[{index}].start": ship["start"] for index, ship in enumerate(body.get("ships", ()))}
    missing = [field for field, name in named.items() if name not in error.board.by_name]
    errors = [FieldError(field=field, code="invalid_square", detail=str(error)) for field in missing]
    return bad_input(errors, "invalid_square")


def placements(ships: list[dict[str, Any]]) -> list[Placement]:
    return [Placement(fold(ship["name"]), ship["start"], ship.get("direction")) for ship in ships]
