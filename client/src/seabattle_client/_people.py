"""The part of the client that finds players, and keeps them away."""

from collections.abc import Generator, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Unpack

from seabattle_client._addresses import segment
from seabattle_client._decoding import decode
from seabattle_client._filters import Filters, StatsFilters, as_query, given
from seabattle_client._models import Rating
from seabattle_client._session import Session


@dataclass(frozen=True, kw_only=True)
class Preferences:
    challenges: str
    rulesets: tuple[str, ...]
    timers: tuple[str, ...]
    show_online: bool
    slow_games: bool
    mail_notices: bool


@dataclass(frozen=True, kw_only=True)
class ListedPlayer:
    username: str
    kind: str
    house: bool
    online: bool
    name: str | None = None
    ratings: Mapping[str, Rating]


@dataclass(frozen=True, kw_only=True)
class WinsAndLosses:
    wins: int
    losses: int


@dataclass(frozen=True, kw_only=True)
class Trophy:
    """A place among the first three of an ended season."""

    season: str
    season_name: str
    ruleset: str
    kind: str
    rank: int


@dataclass(frozen=True, kw_only=True)
class Profile(ListedPlayer):
    """`following` and `blocked` say what the caller has done."""

    id: str
    created_at: datetime
    record: WinsAndLosses
    following: bool
    blocked: bool
    trophies: tuple[Trophy, ...] = ()


@dataclass(frozen=True, kw_only=True)
class PastRating:
    """One change in a player's rating."""

    game: str
    ruleset: str
    before: int
    after: int
    deviation: int
    reason: str
    at: datetime


@dataclass(frozen=True, kw_only=True)
class Follow:
    """`playing` has the ids of their public games under way."""

    username: str
    kind: str
    house: bool
    online: bool
    name: str | None = None
    playing: tuple[str, ...]
    created_at: datetime


@dataclass(frozen=True, kw_only=True)
class Block:
    id: str
    username: str | None
    name: str | None = None
    kind: str
    created_at: datetime


@dataclass(frozen=True, kw_only=True)
class Report:
    id: str
    username: str | None
    name: str | None = None
    reason: str
    text: str
    game: str | None
    status: str
    created_at: datetime
    closed_at: datetime | None


@dataclass(frozen=True, kw_only=True)
class Totals:
    games: int
    wins: int
    losses: int
    mean_shots: float | None
    hit_rate: float | None


@dataclass(frozen=True, kw_only=True)
class Streaks:
    current: int
    longest_win: int
    longest_loss: int


@dataclass(frozen=True, kw_only=True)
class Stats(Totals):
    streaks: Streaks
    recent: tuple[bool, ...]
    by_ruleset: Mapping[str, Totals]


@dataclass(frozen=True, kw_only=True)
class SkillPart:
    """The mean shots that a player needs against a random fleet. Each field is None with no games."""

    shots: float | None
    interval: tuple[float, ...] | None
    level: str | None


@dataclass(frozen=True, kw_only=True)
class SkillStretch:
    shots: float
    interval: tuple[float, ...]
    games: int
    until: datetime


@dataclass(frozen=True, kw_only=True)
class Skill(SkillPart):
    ruleset: str
    games: int
    pending: int
    searching: SkillPart
    finishing: SkillPart
    over_time: tuple[SkillStretch, ...]


@dataclass(frozen=True, kw_only=True)
class VersionSkill:
    shots: float | None
    interval: tuple[float, ...] | None
    games: int
    pending: int


@dataclass(frozen=True, kw_only=True)
class VersionChange:
    """`shots` is how many more it needs than `previous`. `verdict` is `better`, `worse` or `unclear`."""

    previous: str
    verdict: str
    shots: float | None
    interval: tuple[float, ...] | None


@dataclass(frozen=True, kw_only=True)
class Version(Totals):
    version: str
    first_game_at: datetime
    last_game_at: datetime
    skill: VersionSkill
    change: VersionChange | None


@dataclass(frozen=True, kw_only=True)
class Heatmap:
    games: int
    squares: tuple[tuple[int, ...], ...]


class People(Session):
    def preferences(self) -> Preferences:
        return decode(Preferences, self._link.send("GET", "/me/preferences"))

    def set_preferences(
        self,
        *,
        challenges: str | None = None,
        rulesets: Sequence[str] | None = None,
        timers: Sequence[str] | None = None,
        show_online: bool | None = None,
        slow_games: bool | None = None,
        mail_notices: bool | None = None,
    ) -> Preferences:
        """Whatever is left out keeps its value."""
        body = given(challenges=challenges, rulesets=rulesets, timers=timers, show_online=show_online)
        body |= given(slow_games=slow_games, mail_notices=mail_notices)
        return decode(Preferences, self._link.send("PUT", "/me/preferences", body=body))

    def blocks(self) -> Iterator[Block]:
        return (decode(Block, row) for row in self._link.pages("/me/blocks"))

    def block(self, username: str) -> None:
        """For a guest, give the id of their challenge, or of a game between you."""
        self._link.send("PUT", f"/me/blocks/{segment(username)}")

    def unblock(self, username: str) -> None:
        """For a guest, give the `id` of their `Block`."""
        self._link.send("DELETE", f"/me/blocks/{segment(username)}")

    def follows(self) -> Iterator[Follow]:
        return (decode(Follow, row) for row in self._link.pages("/me/follows"))

    def follow(self, username: str) -> None:
        self._link.send("PUT", f"/me/follows/{segment(username)}")

    def unfollow(self, username: str) -> None:
        self._link.send("DELETE", f"/me/follows/{segment(username)}")

    def report(
        self, username: str | None, reason: str, *, text: str | None = None, game: str | None = None
    ) -> Report:
        """With no `username`, it is about your opponent in `game`."""
        body = given(username=username, reason=reason, text=text, game=game)
        return decode(Report, self._link.send("POST", "/reports", body=body))

    def my_reports(self) -> Iterator[Report]:
        return (decode(Report, row) for row in self._link.pages("/me/reports"))

    def players(
        self,
        q: str | None = None,
        *,
        kind: str | None = None,
        online: bool | None = None,
        challengeable: bool | None = None,
    ) -> Iterator[ListedPlayer]:
        """Those whose names start with `q`, by name."""
        rows = self._link.pages("/players", q=q, kind=kind, online=online, challengeable=challengeable)
        return (decode(ListedPlayer, row) for row in rows)

    def player(self, username: str) -> Profile:
        return decode(Profile, self._link.send("GET", f"/players/{segment(username)}"))

    def player_ratings(self, username: str, *, ruleset: str | None = None) -> Iterator[PastRating]:
        """Their rating's history, newest first."""
        rows = self._link.pages(f"/players/{segment(username)}/ratings", ruleset=ruleset)
        return (decode(PastRating, row) for row in rows)

    def stats(self, username: str, *, against: str | None = None, **filters: Unpack[StatsFilters]) -> Stats:
        query = {"against": against, **as_query(filters, StatsFilters)}
        return decode(Stats, self._link.send("GET", f"/players/{segment(username)}/stats", query=query))

    def skill(self, username: str, **filters: Unpack[Filters]) -> Skill:
        return decode(
            Skill, self._link.send("GET", f"/players/{segment(username)}/skill", query=as_query(filters))
        )

    def versions(self, username: str, **filters: Unpack[StatsFilters]) -> Iterator[Version]:
        """In one ruleset, by default `classic`. The newest comes first."""
        rows = self._link.pages(f"/players/{segment(username)}/versions", **as_query(filters, StatsFilters))
        return (decode(Version, row) for row in rows)

    def heatmap(self, **filters: Unpack[StatsFilters]) -> Heatmap:
        return decode(Heatmap, self._link.send("GET", "/me/heatmap", query=as_query(filters, StatsFilters)))

    def export(self) -> Generator[dict[str, Any]]:
        """All that the service holds about the account, as it downloads."""
        return self._link.lines("/me/export")
