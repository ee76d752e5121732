"""The rules as data, for clients."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Annotated, TypedDict, TypeVar

from django.conf import settings

from core.shapes import Schema
from games.engine.house_rules import MOST_SHOTS
from games.engine.rules import (
    AFLOAT,
    OPTIONS,
    AfterHit,
    Level,
    Options,
    Rules,
    Ruleset,
    RulesetName,
    ShipClass,
    Timer,
    TimerLengths,
)

Choice = TypeVar("Choice", bound=StrEnum)

# The version of the stored format that a choice came with, so that older records go on without it.
ADDED_IN: dict[StrEnum, int] = {Timer.DAILY: 2, Timer.THREE_DAYS: 2, Level.EXPERT: 2}

ABOUT = {
    "touching": "Whether ships may touch, even at a corner.",
    "shots": f"In a turn. `{AFLOAT}` is one for each of the shooter's ships afloat. "
    "Never more than the squares left.",
    "together": "A turn's squares are all called, as a salvo, before any is answered.",
    "hits_name_ship": "A hit gives the ship's name, as `ship_name`.",
}
SHOTS_SCHEMA = Schema(
    oneOf=[{"type": "integer", "minimum": 1, "maximum": MOST_SHOTS}, {"type": "string", "enum": [AFLOAT]}]
)


class Board(TypedDict):
    columns: int
    rows: int


class Defaults(TypedDict):
    """The options that a table gets, by its `opponent`."""

    player: Options
    computer: Options


class RulesJson(TypedDict):
    """They can be sent back as they came, as a new table's `rules`."""

    board: Board
    ships: list[ShipClass]
    touching: Annotated[bool, ABOUT["touching"]]
    shots: Annotated[int | str, ABOUT["shots"], SHOTS_SCHEMA]
    together: Annotated[bool, ABOUT["together"]]
    hits_name_ship: Annotated[bool, ABOUT["hits_name_ship"]]


class RulesetJson(RulesJson):
    name: RulesetName
    ranked: Annotated[bool, "Whether it has ratings, a queue and leaderboards."]
    options: Annotated[dict[str, list[str]], "The choices for each table option."]
    defaults: Defaults
    timers: Annotated[dict[str, TimerLengths | None], "For each choice of `timer`."]


def timers_for(timer: Timer) -> TimerLengths | None:
    normal = TimerLengths(settings.PLACE_SECONDS, settings.SHOT_SECONDS, settings.AWAY_SECONDS)
    return normal.at(timer, settings.DAY_SECONDS)


def present_rules(rules: Rules) -> RulesJson:
    return {
        "board": {"columns": rules.board.columns, "rows": rules.board.rows},
        "ships": list(rules.ships),
        "touching": rules.may_touch,
        "shots": rules.shots,
        "together": rules.together,
        "hits_name_ship": rules.hits_name_ship,
    }


def describe(ruleset: Ruleset, as_of: int | None = None) -> RulesetJson:
    """With the choices that there are now, or that there were in that version of the stored format."""

    def offered(choices: Iterable[Choice]) -> list[Choice]:
        return [choice for choice in choices if as_of is None or ADDED_IN.get(choice, 1) <= as_of]

    rules = ruleset.rules
    options: dict[str, list[str]] = {name: [*offered(option.choices)] for name, option in OPTIONS.items()}
    if rules.shots != 1:
        options["after_hit"].remove(AfterHit.FIRE_AGAIN)
    return {
        "name": rules.name,
        **present_rules(rules),
        "ranked": ruleset.ranked,
        "options": options,
        "defaults": {"player": ruleset.against_player, "computer": ruleset.against_computer},
        "timers": {timer.value: timers_for(timer) for timer in offered(Timer)},
    }
