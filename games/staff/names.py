"""What to call players, times and results on a page."""

from datetime import datetime
from typing import TypedDict

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html

from accounts.models import Account, Kind
from games.engine.state import Pauser, Seat
from games.models import AuditEntry, Game
from games.play.loading import LoadedGame, Result
from games.staff.queries import NOBODY


def seat_name(game: LoadedGame, seat: Seat) -> str:
    if person := game.people[seat]:
        return person.username or f"{'guest' if person.kind == Kind.GUEST else 'deleted'} {person.id}"
    return _no_account(game.state.setup.options.computer)


def row_name(game: Game, seat: Seat) -> str:
    account = (game.seat0, game.seat1)[seat]
    if account:
        return str(account)
    try:
        return _no_account(game.setup["options"]["computer"])
    except (KeyError, TypeError):  # The game is damaged.
        return "not known"


def _no_account(level: str | None) -> str:
    # A space keeps these apart from any username.
    return f"computer ({level})" if level else NOBODY


def outcome(result: Result | None, names: list[str]) -> str:
    if result is None:
        return ""
    how = "No winner" if result["winner"] is None else f"{names[result['winner']]} won"
    note = {"annulled": ", annulled", "no_play": ", no play"}.get(result["unrated_because"] or "", "")
    return f"{how} ({result['reason']}){', corrected' * ('corrected_from' in result)}{note}"


def who_did(entry: AuditEntry) -> str:
    """What follows the name of the member of staff, or stands in its place."""
    if entry.staff_id is None:
        return "a command" if entry.reason.startswith("By `") else "the service"
    return f", by the token “{entry.token_name}” ({entry.token_id})" if entry.token_id else ""


class PausedBy(TypedDict):
    by: Pauser
    note: str
    since: datetime


def pause_in(row: Game) -> PausedBy | None:
    """For a game from `listed_games`. Staff's own note comes before an organiser's."""
    if not (held := vars(row)["pause"]):
        return None
    by, note = min(held["notes"], key=lambda each: each[0] != Pauser.STAFF)
    return {"by": by, "note": note, "since": datetime.fromisoformat(held["since"])}


def former_names(names: list[str | None]) -> str:
    return ", ".join(dict.fromkeys(name or "a name that was not kept" for name in names))


def moment(at: datetime) -> str:
    return f"{at:%Y-%m-%d %H:%M:%S}"


def site_url(request: HttpRequest) -> str:
    return settings.SITE_URL or request.build_absolute_uri("/").rstrip("/")


def link(model: str, subject_id: str, text: object) -> str:
    return format_html('<a href="{}">{}</a>', reverse(f"admin:{model}_change", args=[subject_id]), text)


def game_link(game_id: str) -> str:
    return link("games_game", game_id, game_id)


def account_link(account: Account) -> str:
    return link("accounts_account", account.id, account)
