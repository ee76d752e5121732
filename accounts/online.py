"""Who is online: those who made a request lately, or have a stream open, and do not hide it."""

from collections.abc import Collection
from datetime import timedelta
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.functions import Now

from accounts.models import Account, LastSeen, Preferences
from core import sql
from core.streams.last_seen import NOTED_EVERY

ONLINE_FOR = timedelta(seconds=3 * NOTED_EVERY)

# There may be thousands. They are written in one order, so that two processes cannot deadlock.
_NOTE_SEEN = """
    INSERT INTO accounts_lastseen (account_id, at)
    SELECT id, statement_timestamp() FROM jsonb_array_elements_text(%s::text::jsonb) id ORDER BY id
    ON CONFLICT (account_id) DO UPDATE SET at = excluded.at
"""


def note_seen(account_ids: Collection[str]) -> None:
    sql.run(_NOTE_SEEN, [sql.as_json(list(account_ids))])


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
