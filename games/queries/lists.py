"""Which games belong in which list."""

from django.db.models import QuerySet

from games.engine.state import LIVE, Status
from games.models import Game, Seat, Visibility

ANY_LIVE = "live"
INVITED = "invited"


def public_games(status: str | None, ruleset: str | None) -> QuerySet[Game]:
    games = Game.objects.filter(visibility=Visibility.PUBLIC).only("created_at")
    if status:
        games = games.filter(status__in=LIVE if status == ANY_LIVE else [status])
    if status == Status.WAITING:
        games = games.filter(invite=None)
    return games.filter(ruleset=ruleset) if ruleset else games


def challenges_to(account_id: str, ruleset: str | None = None) -> QuerySet[Game]:
    games = Game.objects.filter(invite=account_id, status=Status.WAITING).only("created_at")
    return games.filter(ruleset=ruleset) if ruleset else games


def seats_of(account_id: str, status: str | None, ruleset: str | None = None) -> QuerySet[Seat]:
    seats = Seat.objects.filter(account=account_id)
    if status in (ANY_LIVE, *LIVE):
        seats = seats.filter(live=True)
    if status and status != ANY_LIVE:
        seats = seats.filter(game__status=status)
    return seats.filter(game__ruleset=ruleset) if ruleset else seats


def public_seats_of(account_id: str, status: str | None, ruleset: str | None = None) -> QuerySet[Seat]:
    return seats_of(account_id, status, ruleset).filter(game__visibility=Visibility.PUBLIC)
