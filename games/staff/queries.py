"""Lists for staff, searches and an account's details. None loads a game's state, or a password's hash."""

from typing import Any

from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from accounts.models import Account, Token, name_hash
from games.models import AuditEntry, Game, RatingChange, Seat
from games.records.profiles import profile


def listed_games(games: QuerySet[Game]) -> QuerySet[Game]:
    return games.select_related("seat0", "seat1").defer("state", "seat0__password", "seat1__password")


def listed_accounts() -> QuerySet[Account]:
    return Account.objects.defer("password", "name_hash")


def audit_log() -> QuerySet[AuditEntry]:
    entries = AuditEntry.objects.select_related("staff", "account").order_by("-id")
    return entries.defer("staff__password", "account__password")


def games_matching(games: QuerySet[Game], text: str) -> QuerySet[Game]:
    """A game's id, a player, or two players for the games between them."""
    words = set(text.split())
    if len(words) > 2:
        return games.none()
    for word in words:
        if players := _accounts_called(word):
            games = games.filter(id__in=_games_of(players))
        else:
            games = games.filter(id=word)
    return games


def accounts_matching(accounts: QuerySet[Account], text: str) -> QuerySet[Account]:
    return accounts.filter(Q(username__icontains=text) | Q(id=text))


def entries_matching(entries: QuerySet[AuditEntry], text: str) -> QuerySet[AuditEntry]:
    people = _accounts_called(text)
    concerns_them = Q(staff__in=people) | Q(account__in=people) | Q(game__in=_games_of(people))
    return entries.filter(concerns_them | Q(game=text) | Q(reason__icontains=text))


def _games_of(account_ids: list[str]) -> QuerySet[Seat, Any]:
    return Seat.objects.filter(account__in=account_ids).values("game")


def _accounts_called(word: str) -> list[str]:
    """By id, or by name in any case. A deleted account's name finds nothing."""
    called = Q(id=word) | Q(name_hash=name_hash(word), deleted_at=None)
    return list(Account.objects.filter(called).values_list("id", flat=True))


GAMES = 20
OPPONENTS = 10
TOKENS = 50


def account_details(account: Account) -> dict[str, Any]:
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
