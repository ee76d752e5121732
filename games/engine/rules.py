"""The rulesets, which differ by data alone, and the options of a table."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Annotated, Any, Final, Literal, NamedTuple, get_args, get_type_hints

from core.board import Board
from core.shapes import ClosedEnum, open_enum

AFLOAT: Final = "afloat"
CUSTOM = "custom"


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


class Pace(ClosedEnum):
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
    """What makes a fleet legal, and what a turn is. A game keeps its own copy.

    `name` is a ruleset's if all the rest is, and otherwise `CUSTOM`.
    """

    name: str
    ships: tuple[ShipClass, ...]
    may_touch: bool
    board: Board
    # In a turn: a number, or one for each of the shooter's ships afloat.
    shots: int | Literal["afloat"] = 1
    # A turn's squares are all called before any is answered.
    together: bool = False
    hits_name_ship: bool = False

    @property
    def fleet(self) -> tuple[ShipClass, ...]:
        """Each ship's kind."""
        return tuple(kind for kind in self.ships for _ in range(kind.count))

    @property
    def lengths(self) -> tuple[int, ...]:
        return tuple(kind.length for kind in self.fleet)


@dataclass(frozen=True, slots=True)
class Ruleset:
    rules: Rules
    against_player: Options
    against_computer: Options
    ranked: bool = False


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
    ranked=True,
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
    ranked=True,
)

SALVO = replace(
    CLASSIC, rules=replace(CLASSIC.rules, name="salvo", shots=AFLOAT, together=True), ranked=False
)

SMALL = replace(
    CLASSIC,
    rules=Rules(
        "small",
        (ShipClass("battleship", 4), ShipClass("cruiser", 3), ShipClass("destroyer", 2)),
        may_touch=True,
        board=Board(7, 7),
    ),
    ranked=False,
)

RULESETS = {ruleset.rules.name: ruleset for ruleset in (CLASSIC, TEN_SHIP, SALVO, SMALL)}
# Those with ratings, a queue and leaderboards.
RANKED = [name for name, ruleset in RULESETS.items() if ruleset.ranked]
# All that a game's `ruleset` can be.
RULESET_NAMES = [*RULESETS, CUSTOM]
DEFAULT_RULESET = CLASSIC.rules.name
RulesetName = Annotated[str, open_enum(RULESET_NAMES)]
RankedName = Annotated[str, open_enum(RANKED)]


def ruleset_of(rules: Rules, like: str = DEFAULT_RULESET) -> Ruleset:
    """These rules with a table's default options: their own ruleset's, or for house rules those of `like`."""
    ruleset = RULESETS.get(rules.name) or replace(RULESETS[like], ranked=False)
    if rules.shots != 1:
        player, computer = (
            replace(options, after_hit=AfterHit.ALTERNATE)
            for options in (ruleset.against_player, ruleset.against_computer)
        )
        return Ruleset(rules, player, computer)
    return replace(ruleset, rules=rules)
