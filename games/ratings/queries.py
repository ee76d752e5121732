"""Ratings as they stand, leaderboards and histories."""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Annotated, NotRequired, TypedDict, cast

from django.db.models import QuerySet

from core.shapes import open_enum
from games.engine.rules import RANKED, RankedName
from games.models import Rating, RatingChange
from games.ratings.glicko import Strength, rested


class RatingJson(TypedDict):
    rating: int
    deviation: Annotated[int, "How unsure the rating is. It grows with time away."]
    provisional: bool
    games: Annotated[int, "Rated games."]
    wins: int
    losses: int


class Standing(RatingJson):
    rank: int
    username: str
    house: Annotated[bool, "Whether it is one of the service's own bots, whose ratings never move."]
    score: NotRequired[
        Annotated[int, "Only in a season: `rating` less twice `deviation`, which gives the rank."]
    ]


class RatingChangeJson(TypedDict):
    game: str
    ruleset: RankedName
    before: int
    after: int
    deviation: Annotated[int, "After the change."]
    reason: Annotated[
        str,
        "A correction may have two: one takes the old change back, and one rates the new result.",
        open_enum(["game", "annulled", "corrected"]),
    ]
    at: datetime


def strength(rating: Rating | None, now: datetime) -> Strength:
    if rating is None:
        return Strength()
    days_away = (now - rating.rated_at) / timedelta(days=1)
    return rested(Strength(rating.rating, rating.deviation, rating.volatility), days_away)


def rating_of(account_id: str, ruleset: str) -> Rating | None:
    return Rating.objects.filter(account=account_id, ruleset=ruleset).first()


def ratings_of(account_ids: Collection[str]) -> dict[tuple[str, str], Rating]:
    """By account and ruleset."""
    return {(each.account_id, each.ruleset): each for each in Rating.objects.filter(account__in=account_ids)}


def present_rating(rating: Rating | None, now: datetime) -> RatingJson:
    current = strength(rating, now)
    wins, losses = (rating.wins, rating.losses) if rating else (0, 0)
    return {
        "rating": round(current.rating),
        "deviation": round(current.deviation),
        "provisional": not (rating and rating.settled_until and rating.settled_until > now),
        "games": wins + losses,
        "wins": wins,
        "losses": losses,
    }


def ratings_of_each(account_ids: Collection[str], now: datetime) -> dict[str, dict[str, RatingJson]]:
    held = {(each.account_id, each.ruleset): each for each in Rating.objects.filter(account__in=account_ids)}
    return {
        account_id: {ruleset: present_rating(held.get((account_id, ruleset)), now) for ruleset in RANKED}
        for account_id in account_ids
    }


def leaderboard(ruleset: str, kind: str, now: datetime, *, provisional: bool) -> QuerySet[Rating]:
    ratings = Rating.objects.filter(listed=True, ruleset=ruleset, kind=kind).select_related("account")
    return (ratings if provisional else ratings.filter(settled_until__gt=now)).order_by(
        "-rating", "-account_id"
    )


def present_standing(rating: Rating, rank: int, now: datetime) -> Standing:
    account = rating.account
    place = {"rank": rank, "username": str(account), "house": bool(account.house)}
    return cast(Standing, {**place, **present_rating(rating, now)})


def history(account_id: str, ruleset: str | None) -> QuerySet[RatingChange]:
    changes = RatingChange.objects.filter(account=account_id).order_by("-number")
    return changes.filter(ruleset=ruleset) if ruleset else changes


def present_change(change: RatingChange) -> RatingChangeJson:
    return {
        "game": change.game_id,
        "ruleset": change.ruleset,
        "before": change.before,
        "after": change.after,
        "deviation": change.deviation,
        "reason": "corrected" if change.correction else "annulled" if change.reversal else "game",
        "at": change.created_at,
    }
