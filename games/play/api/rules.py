"""A table's own rules, as people type them. `arena --rules` reads them with this too."""

from dataclasses import replace
from typing import Any
from unicodedata import category

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.exceptions import ErrorDetail, ValidationError

from core.api.inputs import Choice, Flag, Ignored, Input, Text, WholeNumber, fold
from core.board import board_of
from core.problems import bad_field
from games.engine import house_rules
from games.engine.house_rules import LARGEST_SIDE, LONGEST_SHIP, MOST_SHIPS, MOST_SHOTS, SMALLEST_SIDE
from games.engine.rules import (
    AFLOAT,
    CUSTOM,
    DEFAULT_RULESET,
    RULESET_NAMES,
    RULESETS,
    Rules,
    Ruleset,
    ruleset_of,
)
from games.play.rulesets import ABOUT, SHOTS_SCHEMA, RulesJson

MAX_NAME_LENGTH = 30
_OF_A_RULESET = "Ignored in a whole ruleset that is sent back as it came. Otherwise refused."
_STRAY = ErrorDetail(
    "This is not a rule. Name a ruleset in `ruleset`, and give options in `options`, both beside `rules`.",
    "unknown_field",
)


class ShipName(Text):
    """A commitment joins names with `/` and `,`, so they are among what no name may hold."""

    default_error_messages = {
        "invalid_name": "Name a ship with letters, digits, spaces, dashes and apostrophes."
    }

    def to_internal_value(self, data: Any) -> str:
        name = fold(super().to_internal_value(data))
        allowed = all(category(each)[0] in "LMN" or each in "_.'\u2019" for each in name)
        if not (allowed and any(map(str.isalnum, name)) and name == fold(name)):
            self.fail("invalid_name")
        return name


@extend_schema_field(dict(SHOTS_SCHEMA))
class ShotsField(serializers.Field[Any, Any, Any, Any]):
    default_error_messages = {
        "invalid": f'Give a number from 1 to {MOST_SHOTS}, without quotes, or "{AFLOAT}".'
    }

    def to_internal_value(self, data: Any) -> int | str:
        if isinstance(data, str) and fold(data) == AFLOAT:
            return AFLOAT
        if isinstance(data, bool) or data not in range(1, MOST_SHOTS + 1):
            self.fail("invalid")
        return int(data)


class BoardInput(Input):
    columns = WholeNumber(min_value=SMALLEST_SIDE, max_value=LARGEST_SIDE, help_text="Lettered from A.")
    rows = WholeNumber(min_value=SMALLEST_SIDE, max_value=LARGEST_SIDE)


class ShipClassInput(Input):
    name = ShipName(required=False, max_length=MAX_NAME_LENGTH, help_text="By default it goes by the length.")
    length = WholeNumber(min_value=1, max_value=LONGEST_SHIP)
    count = WholeNumber(min_value=1, max_value=MOST_SHIPS, default=1)


class RulesInput(Input):
    board = BoardInput(required=False)
    ships = serializers.ListSerializer(  # type: ignore[var-annotated]
        child=ShipClassInput(),
        required=False,
        allow_empty=False,
        max_length=MOST_SHIPS,
        help_text=f"The whole fleet: at most {MOST_SHIPS} ships.",
        error_messages={
            "empty": "A fleet needs at least one ship.",
            "max_length": f"A fleet has at most {MOST_SHIPS} ships.",
            "not_a_list": 'Send a list, like [{{"length": 4}}, {{"length": 2, "count": 3}}].',
        },
    )
    touching = Flag(required=False, help_text=ABOUT["touching"])
    shots = ShotsField(required=False, help_text=ABOUT["shots"])
    together = Flag(required=False, help_text=ABOUT["together"])
    hits_name_ship = Flag(required=False, help_text=ABOUT["hits_name_ship"])
    name = Ignored(_OF_A_RULESET)
    ranked = Ignored(_OF_A_RULESET)
    options = Ignored(_OF_A_RULESET)
    defaults = Ignored(_OF_A_RULESET)
    timers = Ignored(_OF_A_RULESET)

    def to_internal_value(self, data: Any) -> Any:
        # `{"name": "salvo"}` alone is a mistake, and ignoring it would start the wrong game.
        if isinstance(data, dict) and not data.keys() >= RulesJson.__required_keys__:
            strays = [name for name in data if isinstance(self.fields.get(name), Ignored)]
            if strays:
                raise ValidationError({name: [_STRAY] for name in strays})
        return super().to_internal_value(data)


class ChoiceOfRules(Input):
    ruleset = Choice(
        RULESET_NAMES,
        grows=True,
        default=DEFAULT_RULESET,
        help_text=f"`{CUSTOM}` needs `rules`, and starts from `{DEFAULT_RULESET}`.",
    )
    rules = RulesInput(required=False, help_text="Each field that is given replaces the ruleset's.")


def chosen_ruleset(body: dict[str, Any], custom: Rules | None = None) -> Ruleset:
    """From what a `ChoiceOfRules` has read. A 422 says why they cannot be played.

    `custom` are the rules that the name `custom` starts from, in place of the default ruleset's.
    """
    name, changes = body["ruleset"], dict(body.get("rules", {}))
    if name == CUSTOM and not changes:
        raise bad_field("rules", "required", f"Say what the {CUSTOM} rules are, or name a ruleset.")
    like = name if name in RULESETS else DEFAULT_RULESET
    base = custom if custom and name == CUSTOM else RULESETS[like].rules
    try:
        if "board" in changes:
            changes["board"] = board_of(changes["board"]["columns"], changes["board"]["rows"])
        if "touching" in changes:
            changes["may_touch"] = changes.pop("touching")
        if "ships" in changes:
            wanted = [house_rules.WantedShips(**ships) for ships in changes["ships"]]
            changes["ships"] = house_rules.fleet_of(wanted, base)
        return ruleset_of(house_rules.playable(replace(base, **changes)), like)
    except house_rules.Unplayable as why:
        raise bad_field(f"rules.{why.field}", why.code, str(why)) from None
