from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from accounts.models import Account, Kind
from core import old_rows
from core.background import Queue, periodic
from core.sql import database_time
from games.models import Report, Seat

IDLE_GUESTS_ARE_KEPT = timedelta(days=7)


@periodic("games.players.clear_idle_guests", every=old_rows.EVERY_SECONDS, queue=Queue.UPKEEP)
def clear_idle_guests() -> None:
    guests = Account.objects.filter(kind=Kind.GUEST, created_at__lt=database_time() - IDLE_GUESTS_ARE_KEPT)
    never_played = guests.exclude(Exists(Seat.objects.filter(account=OuterRef("pk"))))
    never_played = never_played.exclude(Exists(Report.objects.filter(account=OuterRef("pk"))))
    while _delete_a_batch(never_played):
        pass


@transaction.atomic
def _delete_a_batch(never_played: QuerySet[Account]) -> bool:
    free = never_played.select_for_update(skip_locked=True)
    locked = list(free.values_list("id", flat=True)[: old_rows.BATCH])
    # Asked again under the lock, since one of them may have just sat down.
    never_played.filter(id__in=locked).delete()
    return bool(locked)
