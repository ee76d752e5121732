"""The rules as data, for clients."""

from typing import Annotated, TypedDict

from django.conf import settings

from games.engine.rules import AfterHit, FirstShot, Level, Options, Ruleset, RulesetName, Timer, Timers
from games.engine.squares import SIZE


class OptionsJson(TypedDict):
    after_hit: AfterHit
    timer: Timer
    first_shot: FirstShot
    computer: Annotated[Level | None, "Null between two players."]


class Board(TypedDict):
    columns: int
    rows: int


class ShipClassJson(TypedDict):
    name: str
    length: int
    count: int


class Defaults(TypedDict):
    """The options that a table gets, by its `opponent`."""

    player: OptionsJson
    computer: OptionsJson


class TimerLengths(TypedDict):
    """Seconds."""

    place: float
    shot: float
    away: float


class RulesetJson(TypedDict):
    name: RulesetName
    board: Board
    ships: list[ShipClassJson]
    touching: Annotated[bool, "Whether ships may touch, even at a corner."]
    options: Annotated[dict[str, list[str]], "The choices for each table option."]
    defaults: Defaults
    timers: Annotated[dict[str, TimerLengths | None], "For each choice of `timer`."]


def normal_timers() -> Timers:
    return Timers(settings.PLACE_SECONDS, settings.SHOT_SECONDS, settings.AWAY_SECONDS)


def describe(ruleset: Ruleset) -> RulesetJson:
    rules = ruleset.rules
    return {
        "name": rules.name,
        "board": {"columns": SIZE, "rows": SIZE},
        "ships": [{"name": kind.name, "length": kind.length, "count": kind.count} for kind in rules.ships],
        "touching": rules.may_touch,
        "options": {
            "after_hit": [*AfterHit],
            "timer": [*Timer],
            "first_shot": [*FirstShot],
            "computer": [*Level],
        },
        "defaults": {
            "player": present_options(ruleset.against_player),
            "computer": present_options(ruleset.against_computer),
        },
        "timers": {timer.value: present_timers(normal_timers().at(timer)) for timer in Timer},
    }


def present_options(options: Options) -> OptionsJson:
    return OptionsJson(
        after_hit=options.after_hit,
        timer=options.timer,
        first_shot=options.first_shot,
        computer=options.computer,
    )


def present_timers(timers: Timers | None) -> TimerLengths | None:
    return TimerLengths(place=timers.place, shot=timers.shot, away=timers.away) if timers else None
