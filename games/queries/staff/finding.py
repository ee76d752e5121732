"""Lists for staff, and searching them. They never load a game's state, or a password's hash."""

from typing import Any

from django.db.models import Q, QuerySet

from accounts.models import Account, name_hash
from games.models import AuditEntry, Game, Seat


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
