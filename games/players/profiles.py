"""Accounts as their owners and as strangers see them."""

from datetime import datetime
from typing import Annotated, NotRequired, TypedDict, cast

from django.db.models import Count, Q
from django.utils import timezone

from accounts.actions import is_released
from accounts.models import Account, Block, Kind
from accounts.online import online_among
from accounts.privacy import Named
from accounts.relations import follows
from core.shapes import open_enum
from games.lobby.arranged import UpcomingGame, upcoming_games
from games.ratings.queries import RatingJson, ratings_of_each
from games.ratings.season_tables import Trophy, trophies_of
from games.records.statistics import results_of, seen_as


class Identity(Named):
    id: str
    username: Annotated[str | None, "Null for a guest."]
    kind: Annotated[str, open_enum(Kind.values)]
    house: Annotated[bool, "Whether it is one of the service's own bots."]
    created_at: datetime
    ratings: Annotated[dict[str, RatingJson], "By ruleset."]
    managed_by: NotRequired[Annotated[str, "Only for a managed account: its club's id."]]


class AccountJson(Identity):
    last_event: Annotated[int, "The latest in `GET /me/events`."]
    upcoming_games: Annotated[list[UpcomingGame], "The next 50 that staff have arranged, soonest first."]
    released: NotRequired[Annotated[bool, "Only for a managed account: whether you may make it your own."]]


class WinsAndLosses(TypedDict):
    """Of finished public games, rated or not. Your own has your private games too."""

    wins: int
    losses: int


class Profile(Identity):
    record: WinsAndLosses
    trophies: Annotated[list[Trophy], "Their places among the first three of ended seasons, latest first."]
    online: Annotated[bool, "False too for someone who hides it."]
    following: Annotated[bool, "Whether you follow them."]
    blocked: Annotated[bool, "Whether you have blocked them."]


def own_account(account: Account) -> AccountJson:
    more = {"last_event": account.last_event, "upcoming_games": upcoming_games(account.id)}
    own = cast(AccountJson, {**identity(account), **more})
    if account.managed_by_id:
        own["released"] = is_released(account.id)
    return own


def record(account_id: str, viewer_id: str | None) -> WinsAndLosses:
    counts = results_of(account_id, viewer_id).aggregate(
        wins=Count("won", filter=Q(won=True)), losses=Count("won", filter=Q(won=False))
    )
    return {"wins": counts["wins"], "losses": counts["losses"]}


def profile(account: Account, viewer_id: str | None) -> Profile:
    return {
        **identity(account),
        "record": record(account.id, seen_as(account, viewer_id)),
        "trophies": trophies_of(account.id),
        "online": bool(online_among([account.id])),
        "following": viewer_id is not None and follows(viewer_id, account.id),
        "blocked": viewer_id is not None and Block.objects.filter(account=viewer_id, other=account).exists(),
    }


def identity(account: Account) -> Identity:
    """For a viewer who sees the account."""
    shown: Identity = {
        "id": account.id,
        "username": account.username,
        "kind": account.kind,
        "house": bool(account.house),
        "created_at": account.created_at,
        "ratings": ratings_of_each([account.id], timezone.now())[account.id],
    }
    if account.managed_by_id:
        shown["name"], shown["managed_by"] = account.display_name or "", account.managed_by_id
    return shown
