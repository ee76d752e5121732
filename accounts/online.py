"""Who is online: those who made a request lately, or have a stream open, and do not hide it."""

from collections.abc import Collection
from datetime import timedelta
from typing import Any

from django.db.models import QuerySet
from django.db.models.functions import Now

from accounts.models import Account, LastSeen
from core.streams.visitors import NOTED_EVERY

ONLINE_FOR = timedelta(seconds=3 * NOTED_EVERY)


def note_seen(account_ids: Collection[str]) -> None:
    # In one order, so that two processes cannot deadlock.
    seen = [LastSeen(account_id=account_id, at=Now()) for account_id in sorted(account_ids)]
    LastSeen.objects.bulk_create(
        seen, batch_size=1000, update_conflicts=True, unique_fields=["account"], update_fields=["at"]
    )


def online_ids(among: Collection[str] | None = None) -> QuerySet[Account, Any]:
    """A house bot always is."""
    accounts = Account.objects.filter(suspended_at=None, deleted_at=None)
    accounts = accounts if among is None else accounts.filter(id__in=among)
    seen = accounts.filter(last_seen__at__gt=Now() - ONLINE_FOR).exclude(preferences__show_online=False)
    return seen.values_list("id", flat=True).union(
        accounts.filter(house__isnull=False).values("id"), all=True
    )
