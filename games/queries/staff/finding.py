"""Lists for staff, and searching them. They never load a game's state, or a password's hash."""

from django.db.models import Prefetch, Q, QuerySet

from accounts.models import Account, name_hash
from games.models import AuditEntry, Game, Seat

_NAMES = Account.objects.only("username", "deleted_at")


def listed_games(games: QuerySet[Game]) -> QuerySet[Game]:
    # Not a join: the last page would then look up the players of every game that it skips.
    return games.defer("state").prefetch_related(Prefetch("seat0", _NAMES), Prefetch("seat1", _NAMES))


def listed_accounts() -> QuerySet[Account]:
    return Account.objects.defer("password", "name_hash")


def audit_log() -> QuerySet[AuditEntry]:
    entries = AuditEntry.objects.order_by("-id")
    return entries.prefetch_related(Prefetch("staff", _NAMES), Prefetch("account", _NAMES))


def games_matching(games: QuerySet[Game], text: str) -> QuerySet[Game]:
    """A game's id, a player, or two players for the games between them."""
    words = set(text.split())
    if len(words) > 2:
        return games.none()
    for word in words:
        if players := _accounts_called(word):
            games = games.filter(id__in=Seat.objects.filter(account__in=players).values("game"))
        else:
            games = games.filter(id=word)
    return games


def accounts_matching(accounts: QuerySet[Account], text: str) -> QuerySet[Account]:
    return accounts.filter(Q(username__icontains=text) | Q(id=text))


def entries_matching(entries: QuerySet[AuditEntry], text: str) -> QuerySet[AuditEntry]:
    people = _accounts_called(text)
    return entries.filter(
        Q(game=text) | Q(staff__in=people) | Q(account__in=people) | Q(reason__icontains=text)
    )


def _accounts_called(word: str) -> list[str]:
    """By id, or by name in any case. A deleted account's name finds nothing."""
    called = Q(id=word) | Q(name_hash=name_hash(word), deleted_at=None)
    return list(Account.objects.filter(called).values_list("id", flat=True))
