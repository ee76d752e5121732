"""A player's skill, from the measure that each ended game leaves on its seat."""

from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, NamedTuple, TypedDict

from django.db.models import QuerySet

from ai.skill.estimates import MODELS, Estimate, Measure, Model, Part, estimate, nearest_level
from core.shapes import Between, open_enum
from games.engine.rules import Level, RulesetName
from games.models import Seat
from games.models.games import TO_MEASURE

LATEST_GAMES = 500
MOST_STRETCHES, SHORTEST_STRETCH = 20, 3


class Shots(TypedDict):
    shots: Annotated[float | None, "The mean that they need against a random fleet. Null with no games."]
    interval: Annotated[list[float] | None, "Where the truth lies, at 95%.", Between(2, 2)]


class SkillPart(Shots):
    level: Annotated[str | None, "The computer's nearest.", open_enum([level.value for level in Level])]


class SkillStretch(Shots):
    games: int
    until: Annotated[datetime, "When the last of them ended."]


class Skill(SkillPart):
    ruleset: RulesetName
    games: Annotated[int, f"Those behind it: up to the latest {LATEST_GAMES} in which they chose 10 shots."]
    pending: Annotated[int, f"Other games, up to {LATEST_GAMES}, that are still to be measured."]
    searching: Annotated[SkillPart, "The part of `shots` that is due to their search for ships."]
    finishing: Annotated[SkillPart, "The rest, which is due to how they follow up a hit."]
    over_time: Annotated[
        list[SkillStretch], f"The same games in up to {MOST_STRETCHES} stretches, oldest first."
    ]


class Measured(NamedTuple):
    ended_at: datetime
    measure: Measure


def measured(seats: QuerySet[Seat]) -> list[Measured]:
    """The latest, oldest first."""
    rows = seats.filter(measure__len__gt=0).order_by("-ended_at").values_list("ended_at", "measure")
    return [
        Measured(at, Measure.from_flat(figures)) for at, figures in rows[:LATEST_GAMES] if at and figures
    ][::-1]


def skill(seats: QuerySet[Seat], ruleset: str) -> Skill:
    """`seats` are one player's results, in that ruleset."""
    # In this order, so that a game which is measured meanwhile is not missing from both.
    pending = seats.filter(TO_MEASURE)[:LATEST_GAMES].count()
    games, model = measured(seats), MODELS[ruleset]
    return {
        "ruleset": ruleset,
        **_part(games, model, "all"),
        "games": len(games),
        "pending": pending,
        "searching": _part(games, model, "searching"),
        "finishing": _part(games, model, "finishing"),
        "over_time": [
            {**as_shots(estimate_from(each, model)), "games": len(each), "until": each[-1].ended_at}
            for each in _stretches(games)
        ],
    }


def estimate_from(games: Sequence[Measured], model: Model, part: Part = "all") -> Estimate | None:
    return estimate([game.measure for game in games], model, part) if games else None


def as_shots(found: Estimate | None) -> Shots:
    if found is None:
        return {"shots": None, "interval": None}
    shots, reach, _ = found
    return {"shots": round(shots, 2), "interval": [round(shots - reach, 2), round(shots + reach, 2)]}


def _part(games: Sequence[Measured], model: Model, part: Part) -> SkillPart:
    found = estimate_from(games, model, part)
    return {**as_shots(found), "level": found and nearest_level(found.shots, model, part)}


def _stretches(games: Sequence[Measured]) -> list[Sequence[Measured]]:
    count = min(len(games) // SHORTEST_STRETCH, MOST_STRETCHES) or len(games[:1])
    return [games[len(games) * index // count : len(games) * (index + 1) // count] for index in range(count)]
