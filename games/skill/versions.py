"""The versions of a bot: each one's results and skill, and whether it is better than the one before."""

from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, Any, TypedDict

from django.db.models import Count, Max, Min, Q, QuerySet

from ai.skill.estimates import MODELS, Estimate, difference
from core.shapes import Between, open_enum
from games.models import Seat
from games.models.games import TO_MEASURE
from games.records.statistics import SUMS, Totals, totals
from games.skill.queries import Shots, as_shots, estimate_from, measured


class VersionSkill(Shots):
    games: Annotated[int, "Those behind it."]
    pending: Annotated[int, "Games that are still to be measured."]


class VersionChange(TypedDict):
    previous: Annotated[str, "The version before."]
    verdict: Annotated[
        str,
        "`unclear` while the interval holds 0, or either has no skill yet. More games may tell.",
        open_enum(["better", "worse", "unclear"]),
    ]
    shots: Annotated[float | None, "How many more this one needs. Below 0 is better."]
    interval: Annotated[list[float] | None, "Where the true difference lies, at 95%.", Between(2, 2)]


class Version(Totals):
    version: str
    first_game_at: Annotated[datetime, "When its first game ended. This puts versions in order."]
    last_game_at: datetime
    skill: VersionSkill
    change: Annotated[VersionChange | None, "Null for the earliest."]


def newest_first(seats: QuerySet[Seat]) -> list[dict[str, Any]]:
    """The sums of each version among one player's results."""
    labelled: QuerySet[Any] = seats.filter(~Q(version=""), version__isnull=False).values("version")
    more = {"first": Min("ended_at"), "last": Max("ended_at"), "pending": Count("won", filter=TO_MEASURE)}
    return list(labelled.annotate(**SUMS, **more).order_by("-first", "version"))


def present_versions(
    rows: Sequence[dict[str, Any]], count: int, seats: QuerySet[Seat], ruleset: str
) -> list[Version]:
    """The first `count` of these rows of `newest_first`. The row after them is needed for a comparison."""
    rows, model = rows[: count + 1], MODELS.get(ruleset)
    games = [measured(seats.filter(version=row["version"])) if model else [] for row in rows]
    skills = [estimate_from(each, model) if model else None for each in games]
    return [
        {
            "version": row["version"],
            "first_game_at": row["first"],
            "last_game_at": row["last"],
            **totals([row]),
            "skill": {**as_shots(skills[n]), "games": len(games[n]), "pending": row["pending"]},
            "change": _change(skills[n], skills[n + 1], rows[n + 1]["version"]) if rows[n + 1 :] else None,
        }
        for n, row in enumerate(rows[:count])
    ]


def _change(skill: Estimate | None, before: Estimate | None, previous: str) -> VersionChange:
    gap, verdict = difference(skill, before) if skill and before else None, "unclear"
    if gap and abs(gap.shots) > gap.reach:
        verdict = "better" if gap.shots < 0 else "worse"
    return {"previous": previous, "verdict": verdict, **as_shots(gap)}
