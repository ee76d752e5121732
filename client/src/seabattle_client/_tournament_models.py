"""What the API tells of tournaments."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from seabattle_client._models import Options, PlayedByRules


@dataclass(frozen=True, kw_only=True)
class TournamentPause:
    by: str
    note: str
    since: datetime
    until: datetime


@dataclass(frozen=True, kw_only=True)
class Tournament(PlayedByRules):
    """`entered`, `withdrawn`, `removed`, `sitting_out` and `you_may` are about the caller."""

    id: str
    name: str
    organiser: str | None
    format: str
    options: Options
    kind: str
    games_per_match: int
    games_at_once: int
    rounds: int | None
    max_players: int
    starts_at: datetime | None
    visibility: str
    rated: bool
    status: str
    round: int
    winner: str | None
    entrants: int
    entered: bool
    withdrawn: bool
    created_at: datetime
    started_at: datetime | None
    ended_at: datetime | None
    cancellation: str | None
    has_winner: bool
    you_may: tuple[str, ...]
    resting_until: datetime | None
    description: str
    co_organisers: tuple[str, ...]
    next_round: str
    awaits_next_round: bool
    minutes: int | None
    ends_at: datetime | None
    repeat: str | None
    time_zone: str | None
    series: str | None
    paused: bool
    pause: TournamentPause | None
    takes_entries: bool
    removed: bool
    sitting_out: bool
    sitting_out_because: str | None
    club: str | None
    winner_name: str | None = None


@dataclass(frozen=True, kw_only=True)
class Entrant:
    """A row of a tournament's standings."""

    rank: int
    username: str | None
    seed: int | None
    points: float
    tie_breaks: Mapping[str, float]
    games: int
    wins: int
    win_share: float | None
    win_share_interval: tuple[float, ...]
    mean_shots: float | None
    withdrawn: bool
    ahead_on: str | None
    streak: int | None
    sitting_out: bool
    first_round: int
    name: str | None = None


@dataclass(frozen=True, kw_only=True)
class Match:
    """One player alone has a bye."""

    id: str
    round: int
    position: int
    players: tuple[str | None, ...]
    seeds: tuple[int, ...]
    score: tuple[int, ...]
    points: tuple[float, ...]
    status: str
    winner: str | None
    walkover: bool
    games: tuple[str, ...]
    live_games: tuple[str, ...]
    winner_seed: int | None
    set_by_organiser: bool
    void_games: tuple[str, ...]
    names: tuple[str | None, ...] = ()


@dataclass(frozen=True, kw_only=True)
class HistoryEntry:
    """One correction to a tournament."""

    id: int
    at: datetime
    change: str
    role: str
    by: str | None
    username: str | None
    round: int
    match: str | None
    players: tuple[str | None, ...]
    reason: str
    before: Mapping[str, Any] | None
    name: str | None = None
    by_name: str | None = None
    names: tuple[str | None, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Attendance:
    username: str | None
    online: bool
    sitting_out: str | None
    withdrawal: str | None
    game: str | None
    awaited: bool
    deadline: datetime | None
    away: bool
    timeouts: int
    paused_by_staff: bool
    name: str | None = None


@dataclass(frozen=True, kw_only=True)
class Series:
    id: str
    name: str
    running: str | None
    next: str | None
    tournaments: int


@dataclass(frozen=True, kw_only=True)
class SeriesStanding:
    rank: int
    username: str | None
    points: float
    tournaments: int
    tournaments_won: int
    games: int
    wins: int
    name: str | None = None
