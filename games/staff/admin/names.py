"""What to call players, times and results on a page."""

from datetime import datetime

from django.urls import reverse
from django.utils.html import format_html

from accounts.models import Account, Kind
from games.engine.state import Seat
from games.models import Game, Tournament
from games.play.loading import LoadedGame, Result

NOBODY = "nobody yet"


def seat_name(game: LoadedGame, seat: Seat) -> str:
    if person := game.people[seat]:
        return person.username or f"{'guest' if person.kind == Kind.GUEST else 'deleted'} {person.id}"
    return _no_account(game.state.setup.options.computer)


def row_name(game: Game, seat: Seat) -> str:
    account = (game.seat0, game.seat1)[seat]
    return str(account) if account else _no_account(game.setup["options"]["computer"])


def _no_account(level: str | None) -> str:
    # A space keeps these apart from any username.
    return f"computer ({level})" if level else NOBODY


def outcome(result: Result | None, names: list[str]) -> str:
    if result is None:
        return ""
    how = "No winner" if result["winner"] is None else f"{names[result['winner']]} won"
    note = {"annulled": ", annulled", "no_play": ", no play"}.get(result["unrated_because"] or "", "")
    return f"{how} ({result['reason']}){note}"


def moment(at: datetime) -> str:
    return f"{at:%Y-%m-%d %H:%M:%S}"


def game_link(game_id: str) -> str:
    return format_html('<a href="{}">{}</a>', reverse("admin:games_game_change", args=[game_id]), game_id)


def tournament_link(tournament: Tournament) -> str:
    url = reverse("admin:games_tournament_change", args=[tournament.id])
    return format_html('<a href="{}">{}</a>', url, tournament)


def account_link(account: Account) -> str:
    url = reverse("admin:accounts_account_change", args=[account.id])
    return format_html('<a href="{}">{}</a>', url, account)
