"""A player's ticket for ranked play. The account's lock orders these against pairing."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any, NamedTuple

from django.db import transaction

from accounts.actions import lock_active
from accounts.models import Account, Kind
from core.problems import Problem
from core.sql import database_time
from core.wakeups import wake
from games.engine.rules import DEFAULT_RULESET
from games.models import Ticket
from games.queries import tickets
from games.queries.logs import account_topic
from games.queries.ratings import rating_of, strength


class Standing(NamedTuple):
    """The ticket as its owner sees it, and the account's last event at that moment."""

    ticket: dict[str, Any]
    last_event: int


def join(account_id: str, ruleset: str | None) -> Standing:
    """With no ruleset, a waiting ticket stays where it is."""
    with _locked(account_id) as (account, ticket, now):
        status = tickets.status_of(ticket, now)
        if status != tickets.MATCHED:
            ticket = ticket or Ticket(account=account, kind=account.kind)
            if status == tickets.IDLE or ruleset not in (None, ticket.ruleset):
                ticket.ruleset, ticket.waiting_since = ruleset or DEFAULT_RULESET, now
                ticket.rating = strength(rating_of(account_id, ticket.ruleset), now).rating
            ticket.seen_at = now
            ticket.save()
        return Standing(tickets.shown(ticket, now), account.last_event)


def look(account_id: str, *, renew: bool) -> Standing:
    with _locked(account_id) as (account, ticket, now):
        if renew and tickets.status_of(ticket, now) == tickets.WAITING:
            Ticket.objects.filter(account=account).update(seen_at=now)
        return Standing(tickets.shown(ticket, now), account.last_event)


def cancel(account_id: str) -> Standing:
    with _locked(account_id) as (account, ticket, now):
        if ticket and ticket.waiting_since:
            ticket.waiting_since = None
            ticket.save()
            wake(account_topic(account_id))
        return Standing(tickets.shown(ticket, now), account.last_event)


@contextmanager
def _locked(account_id: str) -> Iterator[tuple[Account, Ticket | None, datetime]]:
    with transaction.atomic():
        account = lock_active(account_id)
        if account.kind == Kind.GUEST:
            raise Problem("account_required")
        yield account, tickets.ticket_of(account_id), database_time()
