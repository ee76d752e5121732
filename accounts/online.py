"""Who is online: those who made a request lately, or have a stream open, and do not hide it."""

from collections.abc import Collection
from datetime import timedelta
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.functions import Now

from accounts.models import Account, LastSeen, Preferences
from core.streams.visitors import NOTED_EVERY

ONLINE_FOR = timedelta(seconds=3 * NOTED_EVERY)


def note_seen(account_ids: Collection[str]) -> None:
    # In one order, so that two processes cannot deadlock.
    seen = [LastSeen(account_id=account_id, at=Now()) for account_id in sorted(account_ids)]
    LastSeen.objects.bulk_create(
        seen, batch_size=1000, update_conflicts=True, unique_fields=["account"], update_fields=["at"]
    )


def seen_lately() -> QuerySet[LastSeen, Any]:
    """The ids of those who would be online, if they are not suspended or deleted. A house bot always is.

    It leaves the accounts' table to its caller, since a join here makes Postgres read all of it.
    """
    hiding = Preferences.objects.filter(account=OuterRef("account"), show_online=False)
    seen = LastSeen.objects.filter(~Exists(hiding), at__gt=Now() - ONLINE_FOR).values("account")
    return seen.union(Account.objects.filter(house__gt="").values("id"), all=True)


def online_among(account_ids: Collection[str]) -> set[str]:
    active = Account.objects.filter(id__in=account_ids, suspended_at=None, deleted_at=None)
    return set(active.filter(id__in=seen_lately()).values_list("id", flat=True))
