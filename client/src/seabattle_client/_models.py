"""The API's replies as frozen values. Words are plain strings, since the server may learn new ones."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from seabattle_client._rulesets import Ruleset


@dataclass(frozen=True)
class Placement:
    """Where to put a ship. `start` is its top or left end."""

    name: str
    start: str
    direction: str = "across"


@dataclass(frozen=True, kw_only=True)
class Ship(Placement):
    length: int
    squares: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Shot:
    number: int
    seat: int
    square: str
    result: str
    automatic: bool
    at: datetime
    ship: Ship | None
    ship_name: str | None = None


@dataclass(frozen=True, kw_only=True)
class Turn:
    """`shots` is how many the turn has left."""

    seat: int
    number: int
    shots: int = 1


@dataclass(frozen=True, kw_only=True)
class Options:
    after_hit: str
    timer: str
    first_shot: str
    computer: str | None


@dataclass(frozen=True, kw_only=True)
class Player:
    """In a list of games, `sunk`, `fleet` and `waters` are left empty."""

    seat: int
    username: str | None
    kind: str
    rating: int | None
    ready: bool
    timeouts: int
    away_until: datetime | None
    afloat: int
    fleet_commitment: str | None
    house: bool
    name: str | None = None
    sunk: tuple[Ship, ...] = ()
    fleet: tuple[Ship, ...] | None = None
    waters: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class RatingChange:
    seat: int
    before: int
    after: int


@dataclass(frozen=True, kw_only=True)
class FirstResult:
    winner: int | None
    reason: str


@dataclass(frozen=True, kw_only=True)
class Result:
    """`corrected_from` is how the game ended at the time, if staff have corrected it since."""

    winner: int | None
    reason: str
    rated: bool
    unrated_because: str | None
    rating_changes: tuple[RatingChange, ...]
    nobody_moved: bool = False
    corrected_from: FirstResult | None = None


@dataclass(frozen=True, kw_only=True)
class PlayedByRules:
    ruleset: str
    rules: Ruleset

    def __post_init__(self) -> None:
        # The API gives the name beside the rules, and not in them.
        if self.rules.name != self.ruleset:
            object.__setattr__(self, "rules", replace(self.rules, name=self.ruleset))


@dataclass(frozen=True, kw_only=True)
class Pause:
    by: str
    note: str
    since: datetime


@dataclass(frozen=True, kw_only=True)
class Game(PlayedByRules):
    id: str
    status: str
    ranked: bool
    visibility: str
    options: Options
    you: int | None
    turn: Turn | None
    deadline: datetime | None
    server_time: datetime
    last_event: int
    created_at: datetime
    ended_at: datetime | None
    invite: str | None
    rematch_of: str | None
    rematch: str | None
    players: tuple[Player, ...]
    result: Result | None
    tournament: str | None
    decline_reason: str | None
    pace: str
    plan: tuple[str, ...] | None
    invite_name: str | None = None
    paused: bool = False
    pause: Pause | None = None

    @property
    def me(self) -> Player:
        for player in self.players:
            if player.seat == self.you:
                return player
        raise LookupError("You have no seat in this game. Read `players` instead.")

    @property
    def opponent(self) -> Player:
        for player in self.players:
            if player is not self.me:
                return player
        raise LookupError("The other seat in this game is empty.")

    @property
    def my_turn(self) -> bool:
        return self.turn is not None and self.turn.seat == self.you and not self.paused

    @property
    def won(self) -> bool:
        return self.you is not None and self.result is not None and self.result.winner == self.you


@dataclass(frozen=True, kw_only=True)
class Layout:
    """Rules as a table would have them, and a random fleet that keeps to them."""

    rules: Ruleset
    fleet: tuple[Ship, ...]


@dataclass(frozen=True, kw_only=True)
class ShotAnalysis:
    number: int
    chance: float
    best_chance: float
    best_square: str
    estimated: bool
    shots_left: float | None = None


@dataclass(frozen=True, kw_only=True)
class CostlyShot:
    number: int
    cost: float | None
    chances: tuple[tuple[float, ...], ...]


@dataclass(frozen=True, kw_only=True)
class PlayerAnalysis:
    seat: int
    accuracy: float | None
    luck: float
    played_like: float | None = None
    luck_added: float | None = None
    costliest: tuple[CostlyShot, ...] = ()
    fleet_shots: float | None = None


@dataclass(frozen=True, kw_only=True)
class Analysis:
    """`estimated` says that some chances were sampled, because the layouts were too many to count."""

    shots: tuple[ShotAnalysis, ...]
    players: tuple[PlayerAnalysis, ...]
    estimated: bool
    random_fleet_shots: float | None = None


@dataclass(frozen=True, kw_only=True)
class Event:
    """`data` is the whole event as it was sent, so one of an unknown `type` loses nothing."""

    id: int
    type: str
    at: datetime
    data: Mapping[str, Any]


@dataclass(frozen=True, kw_only=True)
class Rating:
    rating: int
    deviation: int
    provisional: bool
    games: int


@dataclass(frozen=True, kw_only=True)
class Standing(Rating):
    rank: int
    username: str
    house: bool
    score: int | None = None


@dataclass(frozen=True, kw_only=True)
class Season:
    id: str
    name: str
    status: str
    starts_at: datetime
    ends_at: datetime
    min_games: int


@dataclass(frozen=True, kw_only=True)
class UpcomingGame:
    """Staff have arranged it. It will have this `id`."""

    id: str
    opponent: str | None
    opponent_name: str | None = None
    ruleset: str
    ranked: bool
    starts_at: datetime


@dataclass(frozen=True, kw_only=True)
class Account:
    id: str
    username: str | None
    kind: str
    created_at: datetime
    ratings: Mapping[str, Rating]
    last_event: int
    name: str | None = None
    managed_by: str | None = None
    released: bool = False
    upcoming_games: tuple[UpcomingGame, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Site:
    sign_ups: str
    guests: str
    announcement: str
    maintenance: str
    visitors: str
    mail: bool
