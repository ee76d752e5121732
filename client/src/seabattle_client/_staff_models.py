"""The staff API's replies. Their fields have its names."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from seabattle_client._models import Rating, Result


@dataclass(frozen=True, kw_only=True)
class Someone:
    """The computer and an empty seat have no `id`. A guest and a deleted account have no `username`."""

    id: str | None
    username: str | None


@dataclass(frozen=True, kw_only=True)
class Note:
    id: int
    staff: Someone
    text: str
    created_at: datetime


@dataclass(frozen=True, kw_only=True)
class Pause:
    by: str
    note: str
    since: datetime


@dataclass(frozen=True, kw_only=True)
class Game:
    """`players` are by seat. A game in a list has no `deadline` or `notes`."""

    id: str
    status: str
    ruleset: str
    ranked: bool
    visibility: str
    origin: str
    tournament: str | None
    players: tuple[Someone, ...]
    paused: bool
    pause: Pause | None
    result: Result | None
    created_at: datetime
    ended_at: datetime | None
    deadline: datetime | None = None
    notes: tuple[Note, ...] = ()


@dataclass(frozen=True, kw_only=True)
class ArrangedGame:
    id: str
    players: tuple[Someone, ...]
    starts_at: datetime


@dataclass(frozen=True, kw_only=True)
class Suspension:
    since: datetime
    until: datetime | None
    note: str


@dataclass(frozen=True, kw_only=True)
class Account:
    """An account in a list has no `managed_by`, `made_by`, `ratings`, `fair_play` or `notes`."""

    id: str
    username: str | None
    kind: str
    house: bool
    staff: bool
    suspension: Suspension | None
    created_at: datetime
    deleted_at: datetime | None
    managed_by: str | None = None
    made_by: Someone | None = None
    ratings: Mapping[str, Rating] = field(default_factory=dict)
    fair_play: Mapping[str, Any] | None = None
    notes: tuple[Note, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Report:
    id: str
    account: Someone
    reporter: Someone
    reason: str
    text: str
    game: str | None
    status: str
    created_at: datetime
    closed_at: datetime | None


@dataclass(frozen=True, kw_only=True)
class TokenName:
    id: str
    name: str


@dataclass(frozen=True, kw_only=True)
class AuditEntry:
    id: int
    at: datetime
    action: str
    staff: Someone | None
    token: TokenName | None
    game: str | None
    tournament: str | None
    club: str | None
    report: str | None
    account: Someone | None
    detail: str
    reason: str


@dataclass(frozen=True, kw_only=True)
class Invite:
    id: int
    code: str
    uses: int
    used: int


@dataclass(frozen=True, kw_only=True)
class Site:
    sign_ups: str
    guests: str
    visitors: str
    announcement: str
    maintenance: str
    timed_games_left: int
    invites: tuple[Invite, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Done:
    """What came of an action, or would. Printing it leaves out the `password_link`."""

    action: str
    dry_run: bool
    effect: str
    game: Game | None = None
    games: tuple[ArrangedGame, ...] = ()
    account: Account | None = None
    report: Report | None = None
    site: Site | None = None
    invite: Invite | None = None
    annulled: Mapping[str, int] | None = None
    password_link: str | None = field(default=None, repr=False)
