"""A tournament's short history of corrections, and telling those whom one concerns."""

from collections.abc import Iterable
from functools import partial
from typing import Annotated, Any, Literal, NamedTuple

from django.db import transaction

from accounts.notifications import ACCOUNT_EVENTS, notify
from core.shapes import Stamped, open_enum, stamp
from core.sql import database_time
from games.models import HistoryEntry, Tournament
from games.models.tournaments import Change, Role

ENTRIES_KEPT = 200

TournamentId = Annotated[str, "The tournament's id."]
ChangeName = Annotated[str, open_enum(Change.values)]


class Actor(NamedTuple):
    """Who makes a change. `Role.STAFF` is for a staff action, which has checked their permission."""

    account_id: str | None
    role: Role = Role.ORGANISER


SERVICE = Actor(None, Role.SERVICE)


@ACCOUNT_EVENTS
class TournamentChanged(Stamped):
    """A tournament that you entered or organise, or your place or match in it, has been changed."""

    type: Literal["tournament_changed"]
    tournament: TournamentId
    change: ChangeName


def record(tournament: Tournament, change: Change, actor: Actor, told: Iterable[str], **details: Any) -> None:
    """For a tournament that is locked. `details` are fields of `HistoryEntry`."""
    now = database_time()
    HistoryEntry.objects.create(
        tournament=tournament,
        at=now,
        change=change,
        role=actor.role,
        by_id=actor.account_id,
        round=tournament.round,
        **details,
    )
    HistoryEntry.objects.filter(id__in=tournament.history.order_by("-id")[ENTRIES_KEPT:]).delete()
    tournament.revision += 1
    tournament.due_at = now
    tell(tournament, change, told)


def tell(tournament: Tournament, change: Change, account_ids: Iterable[str]) -> None:
    if account_ids := list(account_ids):
        at = stamp(database_time())
        notify(
            account_ids,
            TournamentChanged(
                type="tournament_changed", at=at, tournament=tournament.id, change=change.value
            ),
        )


def tell_afterwards(tournament: Tournament, change: Change, account_ids: Iterable[str]) -> None:
    """Once the transaction is over. Telling locks accounts, and it may yet have games or others to lock."""
    if told := list(account_ids):
        transaction.on_commit(partial(transaction.atomic(tell), tournament, change, told))
