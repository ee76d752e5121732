"""Erasing what can no longer be restored."""

from datetime import datetime

from django.db import transaction
from django.db.models import Q, QuerySet

from accounts.actions import lock_accounts
from accounts.models import Club, Membership
from core import old_rows
from core.background import Queue, periodic
from core.sql import database_time
from games.clubs.authority import UNDOABLE_FOR, lock_clubs
from games.play.closed_accounts import end_games_of
from games.players.your_data import erase


@periodic("games.clubs.erase_the_removed", every=old_rows.EVERY_SECONDS, queue=Queue.UPKEEP)
def erase_the_removed() -> None:
    before = database_time() - UNDOABLE_FOR
    closed = Club.objects.filter(closed_at__lt=before, erased=False)
    due = Membership.objects.filter(Q(removed_at__lt=before) | Q(club__in=list(closed)))
    # Leaders go first, so that nobody reopens a club that is half erased.
    for member in due.order_by("-leader", "id")[: old_rows.BATCH]:
        if _drop(member, before):
            end_games_of(member.account_id)
    # Its row stays, since its tournaments must stay hidden.
    _empty(closed).update(name="", description="", code="", erased=True)


def _empty(clubs: QuerySet[Club]) -> QuerySet[Club]:
    return clubs.exclude(id__in=Membership.objects.values("club"))


@transaction.atomic
def _drop(member: Membership, before: datetime) -> bool:
    """Whether that deleted an account. It looks again under the locks, in case of a restore just now."""
    account = lock_accounts([member.account_id])[member.account_id]
    lock_clubs(member.club_id)
    still_due = Q(removed_at__lt=before) | Q(club__closed_at__lt=before)
    dropped, _ = Membership.objects.filter(still_due, id=member.id).delete()
    if not (dropped and account.managed_by_id):
        return False
    erase(account)
    return True
