"""It works a batch at a time so that no lock is held for long."""

from datetime import timedelta
from typing import Any

from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from oauth2_provider.models import Grant

from accounts.mail.letters import CONFIRMATIONS_COUNT_FOR
from accounts.models import Account, AccountEvent, Delivery, Kind, LastSeen, Mail, Purpose, Token
from accounts.online import ONLINE_FOR
from core.background import Queue, periodic
from core.rate_limits import LIMITS
from core.sql import database_time
from games.lobby.idempotency import KEYS_ARE_KEPT
from games.models import Challenge, IdempotencyKey, Outage, Rating, Report, Seat, SubmittedForm

IDLE_GUESTS_ARE_KEPT = timedelta(days=7)
ACCOUNT_EVENTS_ARE_KEPT = timedelta(days=30)
DELIVERIES_ARE_KEPT = timedelta(days=7)
# Longer than any slow game waits.
OUTAGES_ARE_KEPT = timedelta(days=30)
BATCH = 500


@periodic("games.clear_old_rows", every=900, queue=Queue.UPKEEP)
def clear_old_rows() -> None:
    now = database_time()
    _delete(Token.objects.filter(expires_at__lt=now))
    _delete(Grant.objects.filter(expires__lt=now))
    _delete(Session.objects.filter(expire_date__lt=now))
    _delete(IdempotencyKey.objects.filter(created_at__lt=now - KEYS_ARE_KEPT))
    _delete(Challenge.objects.filter(created_at__lt=now - timedelta(seconds=LIMITS["challenges"].seconds)))
    _delete(SubmittedForm.objects.filter(created_at__lt=now - KEYS_ARE_KEPT))
    _delete(LastSeen.objects.filter(at__lt=now - ONLINE_FOR))
    _delete(Mail.objects.filter(created_at__lt=now - CONFIRMATIONS_COUNT_FOR).exclude(purpose=Purpose.ERASE))
    _delete(Delivery.objects.filter(created_at__lt=now - DELIVERIES_ARE_KEPT))
    _delete(Outage.objects.filter(ended_at__lt=now - OUTAGES_ARE_KEPT))
    # Oldest first, so that what is kept of a log never has a gap.
    _delete(AccountEvent.objects.filter(created_at__lt=now - ACCOUNT_EVENTS_ARE_KEPT).order_by("created_at"))

    guests = Account.objects.filter(kind=Kind.GUEST, created_at__lt=now - IDLE_GUESTS_ARE_KEPT)
    never_played = guests.exclude(Exists(Seat.objects.filter(account=OuterRef("pk"))))
    never_played = never_played.exclude(Exists(Report.objects.filter(account=OuterRef("pk"))))
    while _delete_guests(never_played):
        pass
    # One row at a time, since the end of a game locks two.
    unsettled = Rating.objects.filter(listed=True, settled_until__lt=now)
    for rating_id in unsettled.values_list("id", flat=True):
        unsettled.filter(id=rating_id).update(settled_until=None)


def _delete(rows: QuerySet[Any]) -> None:
    while batch := list(rows.values_list("pk", flat=True)[:BATCH]):
        rows.model.objects.filter(pk__in=batch).delete()


@transaction.atomic
def _delete_guests(never_played: QuerySet[Account]) -> bool:
    locked = list(never_played.select_for_update(skip_locked=True).values_list("id", flat=True)[:BATCH])
    # Asked again under the lock, since one of them may have just sat down.
    never_played.filter(id__in=locked).delete()
    return bool(locked)
