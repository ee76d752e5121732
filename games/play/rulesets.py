"""The rules as data, for clients."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Annotated, TypedDict, TypeVar

from django.conf import settings

from games.engine.rules import (
    OPTIONS,
    Level,
    Options,
    Ruleset,
    RulesetName,
    ShipClass,
    Timer,
    TimerLengths,
)

Choice = TypeVar("Choice", bound=StrEnum)

# The version of the stored format that a choice came with, so that older records go on without it.
ADDED_IN: dict[StrEnum, int] = {Timer.DAILY: 2, Timer.THREE_DAYS: 2, Level.EXPERT: 2}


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
    timers: Annotated[dict[str, TimerLengths | None], "For each choice of `timer`."]


def timers_for(timer: Timer) -> TimerLengths | None:
    normal = TimerLengths(settings.PLACE_SECONDS, settings.SHOT_SECONDS, settings.AWAY_SECONDS)
    return normal.at(timer, settings.DAY_SECONDS)


def describe(ruleset: Ruleset, as_of: int | None = None) -> RulesetJson:
    """With the choices that there are now, or that there were in that version of the stored format."""

    def offered(choices: Iterable[Choice]) -> list[Choice]:
        return [choice for choice in choices if as_of is None or ADDED_IN.get(choice, 1) <= as_of]

    rules = ruleset.rules
    return {
        "name": rules.name,
        "board": {"columns": rules.board.columns, "rows": rules.board.rows},
        "ships": list(rules.ships),
        "touching": rules.may_touch,
        "options": {name: [*offered(option.choices)] for name, option in OPTIONS.items()},
        "defaults": {"player": ruleset.against_player, "computer": ruleset.against_computer},
        "timers": {timer.value: timers_for(timer) for timer in offered(Timer)},
    }
