"""Accounts as their owners and as strangers see them."""

from datetime import datetime
from typing import Annotated, TypedDict

from django.db.models import Count, Q
from django.utils import timezone

from accounts.models import Account, Kind
from core.shapes import open_enum
from games.models import Seat
from games.ratings.queries import RatingJson, ratings_of


class Identity(TypedDict):
    id: str
    username: Annotated[str | None, "Null for a guest."]
    kind: Annotated[str, open_enum(Kind.values)]
    house: Annotated[bool, "Whether it is one of the service's own bots."]
    created_at: datetime
    ratings: Annotated[dict[str, RatingJson], "By ruleset."]


class AccountJson(Identity):
    last_event: Annotated[int, "The latest in `GET /me/events`."]


class WinsAndLosses(TypedDict):
    """Of all finished games, rated or not."""

    wins: int
    losses: int


class Profile(Identity):
    record: WinsAndLosses


def own_account(account: Account) -> AccountJson:
    return {**_account(account), "last_event": account.last_event}


def profile(account: Account) -> Profile:
    record = Seat.objects.filter(account=account).aggregate(
        wins=Count("won", filter=Q(won=True)), losses=Count("won", filter=Q(won=False))
    )
    return {**_account(account), "record": {"wins": record["wins"], "losses": record["losses"]}}


def _account(account: Account) -> Identity:
    return {
        "id": account.id,
        "username": account.username,
        "kind": account.kind,
        "house": bool(account.house),
        "created_at": account.created_at,
        "ratings": ratings_of(account.id, timezone.now()),
    }
