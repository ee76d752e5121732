"""Squares and ships, as people type them. `arena` reads its fleets with these too."""

from typing import Any

from rest_framework import serializers

from core.api.inputs import Choice, Flag, Input, Text, fold
from core.problems import CODES
from games.engine.fleets import Placement
from games.engine.rules import RULESETS
from games.engine.ships import Direction
from games.engine.squares import NotASquare, Square, parse_square

MAX_SHIPS = 50
DIRECTION_SYNONYMS = {
    **dict.fromkeys(["a", "h", "horizontal", "horizontally", "right", "east"], Direction.ACROSS),
    **dict.fromkeys(["d", "v", "vertical", "vertically", "south"], Direction.DOWN),
}
# By their letters alone, so that `PatrolBoat` and `battle ship` are found too.
SHIP_NAMES = {
    **{kind.name.replace("_", ""): kind.name for each in RULESETS.values() for kind in each.rules.ships},
    "aircraftcarrier": "carrier",
    "sub": "submarine",
}


class SquareField(serializers.CharField):
    default_error_messages = {
        "invalid": 'Send the square as a string, like "B7".',
        "invalid_square": CODES["invalid_square"].detail,
    }

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.validators = []

    def run_validation(self, data: Any = serializers.empty) -> Square:
        self.validate_empty_values(data)
        if not isinstance(data, str):
            self.fail("invalid")
        try:
            return parse_square(data)
        except NotASquare:
            self.fail("invalid_square")


class Ignored(serializers.JSONField):
    def to_internal_value(self, data: Any) -> Any:
        return None


class ShipInput(Input):
    name = Text(max_length=40)
    start = SquareField(help_text="The top or left end.")
    direction = Choice(
        list(Direction), DIRECTION_SYNONYMS, required=False, help_text="A one-square ship needs none."
    )
    length = Ignored(required=False, help_text="Ignored, so that a ship can be sent back as it came.")
    squares = Ignored(required=False, help_text="Ignored.")


class FleetInput(Input):
    ships = serializers.ListSerializer(child=ShipInput(), max_length=MAX_SHIPS)  # type: ignore[var-annotated]
    ready = Flag(default=False, help_text="Also declare ready.")


def placements(ships: list[dict[str, Any]]) -> list[Placement]:
    return [Placement(_ship_name(ship["name"]), ship["start"], ship.get("direction")) for ship in ships]


def _ship_name(typed: str) -> str:
    name = fold(typed)
    return SHIP_NAMES.get(name.replace("_", ""), name)
