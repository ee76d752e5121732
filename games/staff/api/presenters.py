"""What the staff API shows. None of it is a fleet."""

from collections.abc import Callable
from datetime import datetime
from typing import Annotated, Any, NamedTuple, NotRequired, TypedDict

from django.db.models import Model
from django.utils import timezone

from accounts.models import Account, InviteCode, Kind, SignUps, SiteSettings, Switch, Visitors
from accounts.site import working_codes
from core.shapes import closed_enum, open_enum
from games.engine.events import SeatNumber
from games.engine.rules import RulesetName
from games.engine.state import SEATS, Status
from games.models import (
    ArrangedGame,
    AuditEntry,
    Complaint,
    FairPlay,
    Game,
    Origin,
    Report,
    ReportStatus,
    Season,
    Visibility,
)
from games.play.loading import LoadedGame, Result
from games.players.profiles import identity
from games.ratings.queries import RatingJson
from games.ratings.seasons import SeasonJson, present_season
from games.staff import names
from games.staff.actions.notes import notes_for
from games.staff.actions.site import CHANGE_SITE
from games.staff.admin.base import DetailAdmin
from games.staff.admin.site_settings import CODES_SHOWN
from games.staff.authority import permitted, to_view
from games.staff.declaring import detail_of
from games.staff.queries import games_left, listed_games, maker_of


class Someone(TypedDict):
    id: str
    username: Annotated[str | None, "Null for a guest, and once it is deleted."]


class Sitting(TypedDict):
    seat: SeatNumber
    id: Annotated[str | None, "Null for the computer, and for an empty seat."]
    username: str | None


class NoteJson(TypedDict):
    id: int
    staff: Someone
    text: str
    created_at: datetime


Notes = Annotated[list[NoteJson], "The latest 100, newest first. Empty without the permission `keep_notes`."]


class GameRow(TypedDict):
    id: str
    status: Status
    ruleset: RulesetName
    ranked: bool
    visibility: Annotated[str, closed_enum(Visibility.values)]
    origin: Annotated[str, open_enum(Origin.values)]
    tournament: str | None
    players: Annotated[list[Sitting], "By seat."]
    paused: bool
    pause: names.PausedBy | None
    result: Result | None
    created_at: datetime
    ended_at: datetime | None


class GameDetail(GameRow):
    deadline: Annotated[datetime | None, "When the timer runs out. Null with none running."]
    notes: Notes


class ArrangedGameJson(TypedDict):
    id: Annotated[str, "The game's id, now or once it starts."]
    players: Annotated[list[Sitting], "By seat."]
    starts_at: datetime


class SuspensionJson(TypedDict):
    since: datetime
    until: datetime | None
    note: Annotated[str, "What the player is told."]


class AccountRow(Someone):
    kind: Annotated[str, open_enum(Kind.values)]
    house: bool
    staff: bool
    suspension: SuspensionJson | None
    created_at: datetime
    deleted_at: datetime | None


class Evidence(TypedDict):
    games: int
    hits_score: float
    agreement: float | None
    knows_the_fleet: bool
    plays_like_a_program: bool
    trades_wins: bool


class AccountDetail(AccountRow):
    managed_by: Annotated[str | None, "The id of the club that manages it, if one does."]
    made_by: Annotated[Someone | None, "The club's leader who made it, if one did."]
    ratings: Annotated[dict[str, RatingJson], "By ruleset."]
    fair_play: Annotated[Evidence | None, "Null with no rated game weighed, or without `view_fairplay`."]
    notes: Notes


class ReportJson(TypedDict):
    id: str
    account: Annotated[Someone, "The player reported."]
    reporter: Someone
    reason: Annotated[str, open_enum(Complaint.values)]
    text: str
    game: str | None
    status: Annotated[str, open_enum(ReportStatus.values)]
    created_at: datetime
    closed_at: datetime | None


class TokenName(TypedDict):
    id: str
    name: str


class Entry(TypedDict):
    id: int
    at: datetime
    action: str
    staff: Annotated[Someone | None, "Null for a command, and for what the service did when its time came."]
    token: Annotated[TokenName | None, "Null unless it came through this API."]
    game: str | None
    tournament: str | None
    club: str | None
    report: str | None
    account: Someone | None
    detail: str
    reason: str


class Invite(TypedDict):
    id: int
    code: str
    uses: int
    used: int


class SiteDetail(TypedDict):
    sign_ups: Annotated[str, open_enum(SignUps.values)]
    guests: Annotated[str, closed_enum(Switch.values)]
    visitors: Annotated[str, open_enum(Visitors.values)]
    announcement: str
    maintenance: Annotated[str, closed_enum(Switch.values)]
    timed_games_left: Annotated[int, "Those under way, for which maintenance should wait."]
    invites: NotRequired[Annotated[list[Invite], "The codes that still work. It needs `change_site`."]]


class Named(TypedDict):
    id: str
    name: str


def someone(account: Account) -> Someone:
    return {"id": account.id, "username": account.username}


def sitting(*accounts: Account | None) -> list[Sitting]:
    return [
        {"seat": seat, "id": each.id if each else None, "username": each.username if each else None}
        for seat, each in zip(SEATS, accounts, strict=True)
    ]


def _notes(staff: Account, subject: Any) -> list[NoteJson]:
    return [
        {"id": note.id, "staff": someone(note.staff), "text": note.text, "created_at": note.created_at}
        for note in notes_for(staff, subject)
    ]


def game_row(game: Game) -> GameRow:
    pause = names.pause_in(game)
    return {
        "id": game.id,
        "status": Status(game.status),
        "ruleset": game.ruleset,
        "ranked": game.ranked,
        "visibility": game.visibility,
        "origin": game.origin,
        "tournament": game.tournament_id,
        "players": sitting(game.seat0, game.seat1),
        "paused": pause is not None,
        "pause": pause,
        "result": game.result,
        "created_at": game.created_at,
        "ended_at": game.ended_at,
    }


def game_detail(staff: Account, game: LoadedGame | Game) -> GameDetail:
    deadline = game.state.deadline if isinstance(game, LoadedGame) else None
    row = listed_games(Game.objects.all()).get(id=game.id)
    return {**game_row(row), "deadline": deadline, "notes": _notes(staff, game)}


def arranged_game(game: ArrangedGame) -> ArrangedGameJson:
    return {"id": game.id, "players": sitting(game.seat0, game.seat1), "starts_at": game.starts_at}


def account_row(account: Account) -> AccountRow:
    suspension: SuspensionJson | None = None
    if account.suspended_at:
        told = getattr(account, "suspension", None)
        until, note = (told.until, told.note) if told else (None, "")
        suspension = {"since": account.suspended_at, "until": until, "note": note}
    return {
        **someone(account),
        "kind": account.kind,
        "house": bool(account.house),
        "staff": account.is_staff,
        "suspension": suspension,
        "created_at": account.created_at,
        "deleted_at": account.deleted_at,
    }


def account_detail(staff: Account, account: Account) -> AccountDetail:
    figures: Any = FairPlay.objects.filter(account=account).values(*Evidence.__annotations__)
    maker = maker_of(account)
    return {
        **account_row(account),
        "managed_by": account.managed_by_id,
        "made_by": someone(maker) if maker else None,
        "ratings": identity(account)["ratings"],
        "fair_play": figures.first() if account != staff and permitted(staff, to_view(FairPlay)) else None,
        "notes": _notes(staff, account),
    }


def report_row(report: Report) -> ReportJson:
    return {
        "id": report.id,
        "account": someone(report.account),
        "reporter": someone(report.reporter),
        "reason": report.reason,
        "text": report.text,
        "game": report.game_id,
        "status": report.status,
        "created_at": report.created_at,
        "closed_at": report.closed_at,
    }


def entry_row(entry: AuditEntry) -> Entry:
    account = entry.report.account if entry.report else entry.account
    return {
        "id": entry.id,
        "at": entry.at,
        "action": entry.deed,
        "staff": someone(entry.staff) if entry.staff else None,
        "token": {"id": entry.token_id, "name": entry.token_name} if entry.token_id else None,
        "game": entry.game_id,
        "tournament": entry.tournament_id,
        "club": entry.club_id,
        "report": entry.report_id,
        "account": someone(account) if account else None,
        "detail": detail_of(entry),
        "reason": entry.reason,
    }


def invite_row(invite: InviteCode) -> Invite:
    return {"id": invite.id, "code": invite.code, "uses": invite.uses, "used": invite.used}


def site_detail(staff: Account, site: SiteSettings) -> SiteDetail:
    shown = SiteDetail(
        sign_ups=site.sign_ups,
        guests=site.guests,
        visitors=site.visitors,
        announcement=site.announcement,
        maintenance=site.maintenance,
        timed_games_left=games_left().timed,
    )
    if permitted(staff, CHANGE_SITE):
        shown["invites"] = [*map(invite_row, working_codes().order_by("-id")[:CODES_SHOWN])]
    return shown


class Showing(NamedTuple):
    """How the rows of one model are shown: in a list, and by themselves."""

    row_shape: type
    row: Callable[[Any], Any]
    shape: type
    detail: Callable[[Account, Any], Any]


def _alike(shape: type, show: Callable[[Any], Any]) -> Showing:
    return Showing(shape, show, shape, lambda staff, subject: show(subject))


_SHOWINGS: dict[type[Model], Showing] = {
    Game: Showing(GameRow, game_row, GameDetail, game_detail),
    Account: Showing(AccountRow, account_row, AccountDetail, account_detail),
    SiteSettings: Showing(SiteDetail, str, SiteDetail, site_detail),
    ArrangedGame: _alike(ArrangedGameJson, arranged_game),
    Season: _alike(SeasonJson, lambda season: present_season(season, timezone.now())),
    Report: _alike(ReportJson, report_row),
    AuditEntry: _alike(Entry, entry_row),
}


def showing(page: DetailAdmin) -> Showing:
    """Any other is shown by its id and name, which is enough to find one and act on it."""
    named = _alike(Named, lambda subject: Named(id=str(subject.id), name=page.describe(subject)))
    return _SHOWINGS.get(page.model, named)
