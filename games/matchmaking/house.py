"""The service's own bots: an account for each computer level, with ratings that never move."""

from datetime import UTC, datetime
from itertools import count

from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.db import IntegrityError, transaction

from accounts.actions import lock_accounts
from accounts.models import Account, Kind
from accounts.usernames import is_taken
from core.sql import database_time
from games.engine.rules import Level
from games.matchmaking.pairing import QueuedPlayer
from games.models import Rating
from games.ratings.actions import relist

# From how often each level beats each other: see docs/playing/ranked.md.
RATINGS = {
    "classic": {Level.EASY: 1500, Level.NORMAL: 1640, Level.HARD: 1800, Level.EXPERT: 1815},
    "ten_ship": {Level.EASY: 1500, Level.NORMAL: 1535, Level.HARD: 1670, Level.EXPERT: 1680},
}
DEVIATION = 30
FOR_EVER = datetime(9000, 1, 1, tzinfo=UTC)


def sync_house_bots() -> None:
    """Make the accounts, or put them in or out of play, as `SEABATTLE_HOUSE_BOTS` says."""
    kept = {account.house: account for account in Account.objects.filter(house__isnull=False)}
    for level in Level:
        if level not in kept and settings.HOUSE_BOTS:
            _make(level)
        elif level in kept and kept[level].is_active != settings.HOUSE_BOTS:
            _switch(kept[level].id)


def as_queued(ruleset: str) -> list[QueuedPlayer]:
    bots = Account.objects.filter(house__in=list(Level), suspended_at=None) if settings.HOUSE_BOTS else ()
    return [QueuedPlayer(RATINGS[ruleset][Level(bot.house or "")], bot.id, 0) for bot in bots]


def _make(level: Level) -> None:
    names = (f"house-{level}" + (f"-{number}" if number > 1 else "") for number in count(1))
    account = Account(kind=Kind.BOT, house=level.value, password=make_password(None))
    account.take_name(next(name for name in names if not is_taken(name)))
    try:
        with transaction.atomic():
            account.save()
            for ruleset, ratings in RATINGS.items():
                Rating.objects.create(
                    account=account,
                    ruleset=ruleset,
                    rating=ratings[level],
                    deviation=DEVIATION,
                    volatility=0,
                    rated_at=database_time(),
                    kind=account.kind,
                    listed=True,
                    settled_until=FOR_EVER,
                )
    except IntegrityError:
        pass  # Another worker was first, or someone has just taken the name. The next round sees which.


@transaction.atomic
def _switch(account_id: str) -> None:
    """Its live games play out."""
    account = lock_accounts([account_id])[account_id]
    account.suspended_at = None if settings.HOUSE_BOTS else database_time()
    account.save(update_fields=["suspended_at"])
    relist(account)
