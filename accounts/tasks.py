from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

from django.contrib.sessions.models import Session
from django.db.models import Exists, OuterRef, QuerySet

from accounts.models import AccountEvent, LastSeen, Membership, Token
from accounts.online import ONLINE_FOR
from core.old_rows import old_rows

EVENTS_ARE_KEPT = timedelta(days=30)


@old_rows("accounts.clear_old_rows")
def clear_old_rows(now: datetime) -> Iterator[QuerySet[Any]]:
    yield Token.objects.filter(expires_at__lt=now)
    yield Session.objects.filter(expire_date__lt=now)
    # A club's leaders see when each member was last here.
    in_a_club = Exists(Membership.objects.filter(account=OuterRef("account")))
    yield LastSeen.objects.filter(~in_a_club, at__lt=now - ONLINE_FOR)
    # Oldest first, so that what is kept of a log never has a gap.
    yield AccountEvent.objects.filter(created_at__lt=now - EVENTS_ARE_KEPT).order_by("created_at")
