"""The rules as data, for clients."""

from typing import Annotated, TypedDict

from django.conf import settings

from games.engine.rules import (
    AfterHit,
    FirstShot,
    Level,
    Options,
    Ruleset,
    RulesetName,
    ShipClass,
    Timer,
    Timers,
)
from games.engine.squares import SIZE


class Board(TypedDict):
    columns: int
    rows: int


class Defaults(TypedDict):
    """The options that a table gets, by its `opponent`."""

    player: Options
    computer: Options


class RulesetJson(TypedDict):
    name: RulesetName
    board: Board
    ships: list[ShipClass]
    touching: Annotated[bool, "Whether ships may touch, even at a corner."]
    options: Annotated[dict[str, list[str]], "The choices for each table option."]
    defaults: Defaults
    timers: Annotated[dict[str, Timers | None], "For each choice of `timer`."]


def timers_for(timer: Timer) -> Timers | None:
    normal = Timers(settings.PLACE_SECONDS, settings.SHOT_SECONDS, settings.AWAY_SECONDS)
    return normal.at(timer, settings.DAY_SECONDS)


def describe(ruleset: Ruleset) -> RulesetJson:
    rules = ruleset.rules
    return {
        "name": rules.name,
        "board": {"columns": SIZE, "rows": SIZE},
        "ships": list(rules.ships),
        "touching": rules.may_touch,
        "options": {
            "after_hit": [*AfterHit],
            "timer": [*Timer],
            "first_shot": [*FirstShot],
            "computer": [*Level],
        },
        "defaults": {"player": ruleset.against_player, "computer": ruleset.against_computer},
        "timers": {timer.value: timers_for(timer) for timer in Timer},
    }
