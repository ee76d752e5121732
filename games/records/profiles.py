"""Accounts as their owners and as strangers see them."""

from typing import Any

from django.db.models import Count, Q
from django.utils import timezone

from accounts.models import Account
from games.models import Seat
from games.ratings.queries import ratings_of


def own_account(account: Account) -> dict[str, Any]:
    return {**_account(account), "last_event": account.last_event}


def profile(account: Account) -> dict[str, Any]:
    record = Seat.objects.filter(account=account).aggregate(
        wins=Count("won", filter=Q(won=True)), losses=Count("won", filter=Q(won=False))
    )
    return {**_account(account), "record": record}


def _account(account: Account) -> dict[str, Any]:
    return {
        "id": account.id,
        "username": account.username,
        "kind": account.kind,
        "created_at": account.created_at,
        "ratings": ratings_of(account.id, timezone.now()),
    }
