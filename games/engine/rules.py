"""The rulesets, which differ by data alone, and the options of a table."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, Any, NamedTuple, get_args, get_type_hints

from core.board import Board
from core.shapes import open_enum


class AfterHit(StrEnum):
    ALTERNATE = "alternate"
    FIRE_AGAIN = "fire_again"


class Timer(StrEnum):
    NORMAL = "normal"
    RELAXED = "relaxed"
    QUICK = "quick"
    OFF = "off"
    DAILY = "daily"
    THREE_DAYS = "three_days"


# The timers of slow games, with their lengths in days.
DAYS = {Timer.DAILY: 1, Timer.THREE_DAYS: 3}


class Pace(StrEnum):
    LIVE = "live"
    SLOW = "slow"


class FirstShot(StrEnum):
    RANDOM = "random"
    HOST = "host"


class Level(StrEnum):
    EASY = "easy"
    NORMAL = "normal"
    HARD = "hard"
    EXPERT = "expert"


@dataclass(frozen=True, slots=True)
class Options:
    """A table's options."""

    # Input, storage and `GET /rulesets` follow from these. A new one needs a default, for stored games.
    after_hit: Annotated[AfterHit, "`fire_again`: a hit keeps the turn."]
    timer: Annotated[
        Timer, "`daily` and `three_days` make a slow game. `off` is for games against the computer."
    ]
    first_shot: Annotated[FirstShot, "`host` is seat 0."]
    computer: Annotated[Level | None, "Null between two players."] = None

    @classmethod
    def of(cls, plain: Mapping[str, str | None]) -> "Options":
        chosen: dict[str, Any] = {name: word and OPTIONS[name].choices(word) for name, word in plain.items()}
        return cls(**chosen)

    @property
    def slow(self) -> bool:
        return self.timer in DAYS


class Option(NamedTuple):
    choices: type[StrEnum]
    about: str
    may_be_null: bool


def _option(hint: Any) -> Option:
    kind, about = get_args(hint)
    return Option(get_args(kind)[0], about, True) if get_args(kind) else Option(kind, about, False)


OPTIONS = {name: _option(hint) for name, hint in get_type_hints(Options, include_extras=True).items()}


@dataclass(frozen=True, slots=True)
class ShipClass:
    """A kind of ship, and how many of it a fleet has."""

    name: str
    length: int
    count: int = 1


@dataclass(frozen=True, slots=True)
class Rules:
    """What makes a fleet legal. A game keeps its own copy."""

    name: str
    ships: tuple[ShipClass, ...]
    may_touch: bool
    board: Board


@dataclass(frozen=True, slots=True)
class Ruleset:
    rules: Rules
    against_player: Options
    against_computer: Options


@dataclass(frozen=True, slots=True)
class TimerLengths:
    """Lengths in seconds."""

    place: float
    shot: float
    away: float

    def at(self, timer: Timer, day: float = 24 * 3600) -> "TimerLengths | None":
        """These normal lengths as a table's `timer` option makes them."""
        if timer is Timer.OFF:
            return None
        if timer in DAYS:
            return TimerLengths(*[DAYS[timer] * day] * 3)
        factor = {Timer.NORMAL: 1, Timer.RELAXED: 2, Timer.QUICK: 0.5}[timer]
        return TimerLengths(self.place * factor, self.shot * factor, self.away)


CLASSIC = Ruleset(
    Rules(
        "classic",
        (
            ShipClass("carrier", 5),
            ShipClass("battleship", 4),
            ShipClass("cruiser", 3),
            ShipClass("submarine", 3),
            ShipClass("destroyer", 2),
        ),
        may_touch=True,
        board=Board(10, 10),
    ),
    against_player=Options(AfterHit.ALTERNATE, Timer.NORMAL, FirstShot.RANDOM),
    against_computer=Options(AfterHit.ALTERNATE, Timer.NORMAL, FirstShot.RANDOM, Level.NORMAL),
)

TEN_SHIP = Ruleset(
    Rules(
        "ten_ship",
        (
            ShipClass("carrier", 4),
            ShipClass("battleship", 3, count=2),
            ShipClass("submarine", 2, count=3),
            ShipClass("patrol_boat", 1, count=4),
        ),
        may_touch=False,
        board=Board(10, 10),
    ),
    against_player=Options(AfterHit.FIRE_AGAIN, Timer.NORMAL, FirstShot.RANDOM),
    against_computer=Options(AfterHit.FIRE_AGAIN, Timer.OFF, FirstShot.HOST, Level.NORMAL),
)

RULESETS = {ruleset.rules.name: ruleset for ruleset in (CLASSIC, TEN_SHIP)}
DEFAULT_RULESET = CLASSIC.rules.name
RulesetName = Annotated[str, open_enum(RULESETS)]
