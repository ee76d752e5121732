"""What staff see of one account."""

from typing import Any

from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from accounts.models import Account, Token
from games.models import Game, RatingChange, Seat
from games.queries.players import profile
from games.queries.staff.finding import listed_accounts

GAMES = 20
OPPONENTS = 10
TOKENS = 50


def dossier(account: Account) -> dict[str, Any]:
    seats = Seat.objects.filter(account=account)
    latest = seats.order_by("-created_at", "-game_id").values("game")[:GAMES]
    tokens = Token.objects.filter(account=account).exclude(expires_at__lte=timezone.now())
    return {
        **profile(account),
        "roles": list(account.groups.order_by("name").values_list("name", flat=True)),
        "game_count": seats.count(),
        "games": Game.objects.filter(id__in=latest).order_by("-created_at", "-id"),
        "token_count": tokens.count(),
        "tokens": tokens.order_by("-created_at").values("id", "name", "scopes", "created_at", "expires_at")[
            :TOKENS
        ],
        "opponents": _frequent_opponents(account),
    }


def rated_games(account_id: str) -> QuerySet[Game]:
    """Those that still count, oldest first."""
    changes = RatingChange.objects.filter(account=account_id)
    games = Game.objects.filter(id__in=changes.filter(reversal=False).values("game"))
    return games.exclude(id__in=changes.filter(reversal=True).values("game")).order_by("created_at", "id")


def _frequent_opponents(account: Account) -> list[dict[str, Any]]:
    """`wins` and `losses` are those of `account`."""
    games = Seat.objects.filter(account=account).values("game")
    rows = (
        Seat.objects.filter(game__in=games)
        .exclude(account=account)
        .values("account")
        .annotate(
            games=Count("game"),
            wins=Count("game", filter=Q(won=False)),
            losses=Count("game", filter=Q(won=True)),
        )
        .order_by("-games", "account")[:OPPONENTS]
    )
    opponents = listed_accounts().in_bulk([row["account"] for row in rows])
    return [{**row, "account": opponents[row["account"]]} for row in rows]
