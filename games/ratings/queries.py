"""Ratings as they stand, leaderboards and histories."""

from datetime import datetime, timedelta
from typing import Any

from django.db.models import QuerySet

from core import sql
from games.engine.rules import RULESETS
from games.models import Rating, RatingChange
from games.ratings.glicko import Strength, rested

RATED_GAMES_A_PAIR = 10
PAIR_WINDOW = timedelta(hours=24)

_RATED_SINCE = """
    SELECT count(*) FROM games_ratingchange
    WHERE account_id = %s AND opponent_id = %s AND NOT reversal AND created_at > %s
"""


def strength(rating: Rating | None, now: datetime) -> Strength:
    if rating is None:
        return Strength()
    days_away = (now - rating.rated_at) / timedelta(days=1)
    return rested(Strength(rating.rating, rating.deviation, rating.volatility), days_away)


def rating_of(account_id: str, ruleset: str) -> Rating | None:
    return Rating.objects.filter(account=account_id, ruleset=ruleset).first()


def shown(rating: Rating | None, now: datetime) -> dict[str, Any]:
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


def ratings_of(account_id: str, now: datetime) -> dict[str, Any]:
    held = {rating.ruleset: rating for rating in Rating.objects.filter(account=account_id)}
    return {ruleset: shown(held.get(ruleset), now) for ruleset in RULESETS}


def leaderboard(ruleset: str, kind: str, now: datetime, *, provisional: bool) -> QuerySet[Rating]:
    ratings = Rating.objects.filter(listed=True, ruleset=ruleset, kind=kind).select_related("account")
    return (ratings if provisional else ratings.filter(settled_until__gt=now)).order_by(
        "-rating", "-account_id"
    )


def standing(rating: Rating, rank: int, now: datetime) -> dict[str, Any]:
    return {"rank": rank, "username": rating.account.username, **shown(rating, now)}


def history(account_id: str, ruleset: str | None) -> QuerySet[RatingChange]:
    changes = RatingChange.objects.filter(account=account_id).order_by("-number")
    return changes.filter(ruleset=ruleset) if ruleset else changes


def shown_change(change: RatingChange) -> dict[str, Any]:
    return {
        "game": change.game_id,
        "ruleset": change.ruleset,
        "before": change.before,
        "after": change.after,
        "deviation": change.deviation,
        "reason": "annulled" if change.reversal else "game",
        "at": change.created_at,
    }


def pair_is_capped(one: str, other: str, now: datetime) -> bool:
    [(rated,)] = sql.run(_RATED_SINCE, [one, other, now - PAIR_WINDOW])
    return bool(rated >= RATED_GAMES_A_PAIR)
